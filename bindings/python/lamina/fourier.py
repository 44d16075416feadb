"""Fourier modes of particles, the lamellar order parameter with its forces, and S(q).

The functions serve a first try. In a loop, make a Plan once.
"""

from lamina._core.fourier import *  # noqa: F403
from lamina._core.fourier import Box, Plan
from lamina._types import Array, ArrayLike, Comm, Wanted
from lamina._types import Forces as Forces
from lamina._types import Spectrum as Spectrum


def _plan_for(
    positions: ArrayLike,
    box: Box,
    miller: ArrayLike,
    wave_vectors: ArrayLike,
    phases: ArrayLike,
    normalization: str,
    comm: Comm,
) -> Plan:
    is_single = str(getattr(positions, "dtype", "")).endswith("float32")
    return Plan(
        box,
        miller=miller,
        wave_vectors=wave_vectors,
        phases=phases,
        normalization=normalization,
        dtype="float32" if is_single else "float64",
        comm=comm,
    )


def modes(
    positions: ArrayLike,
    box: Box,
    *,
    miller: ArrayLike = None,
    wave_vectors: ArrayLike = None,
    phases: ArrayLike = None,
    weights: ArrayLike = None,
    types: ArrayLike = None,
    amplitudes: ArrayLike = None,
    out: Array = None,
    comm: Comm = None,
) -> Array:
    """rho_k = sum_j a_j exp(i (q_k . r_j + phase_k)), in the precision of the positions."""
    plan = _plan_for(positions, box, miller, wave_vectors, phases, "none", comm)
    return plan.modes(positions, weights=weights, types=types, amplitudes=amplitudes, out=out)


def order_parameter(
    positions: ArrayLike,
    box: Box,
    *,
    miller: ArrayLike = None,
    wave_vectors: ArrayLike = None,
    phases: ArrayLike = None,
    normalization: str = "per_particle",
    weights: ArrayLike = None,
    types: ArrayLike = None,
    amplitudes: ArrayLike = None,
    comm: Comm = None,
) -> Array:
    """s = c sum_k Re rho_k, where c is 1 / N unless `normalization` says otherwise."""
    plan = _plan_for(positions, box, miller, wave_vectors, phases, normalization, comm)
    return plan.order_parameter(positions, weights=weights, types=types, amplitudes=amplitudes)


def forces(
    positions: ArrayLike,
    box: Box,
    bias: ArrayLike = 1.0,
    *,
    miller: ArrayLike = None,
    wave_vectors: ArrayLike = None,
    phases: ArrayLike = None,
    normalization: str = "per_particle",
    weights: ArrayLike = None,
    types: ArrayLike = None,
    amplitudes: ArrayLike = None,
    out: Array = None,
    virial: Wanted = False,
    comm: Comm = None,
) -> Array:
    """F_j = -bias ds/dr_j. With `virial` the result is a Forces."""
    plan = _plan_for(positions, box, miller, wave_vectors, phases, normalization, comm)
    return plan.forces(
        positions, bias, weights=weights, types=types, amplitudes=amplitudes, out=out, virial=virial
    )
