"""A force for HOOMD-blue that biases the lamellar order parameter."""

from collections.abc import Mapping

import hoomd
import numpy as np

from lamina import fourier
from lamina._types import ArrayLike, Comm


def _box_of(state: hoomd.State) -> fourier.Box:
    box = state.box
    return fourier.Box(box.Lx, box.Ly, 1.0 if box.is2D else box.Lz, box.xy, box.xz, box.yz)


class LamellarBias(hoomd.md.force.Custom):  # type: ignore[misc]
    """Applies an umbrella or metadynamics to s = c sum_j sum_k a_j cos(q_k . r_j + phase_k).

    Args:
        amplitudes: a for each type's name; the other types have 0.
        miller: The Miller indices of the modes, whose waves follow the box.
        potential: A `HarmonicUmbrella` or a `Metadynamics`. You may change it between steps.
        phases: In radians, counted from the centre of the box.
        normalization: "per_particle", "per_volume" or "none", for c = 1/N, 1/V or 1.
        box_state: That of an earlier run, if its box has flipped.
        comm: The mpi4py communicator of a simulation on several ranks.
    """

    def __init__(
        self,
        amplitudes: Mapping[str, float],
        miller: ArrayLike,
        potential: fourier.HarmonicUmbrella | fourier.Metadynamics,
        *,
        phases: ArrayLike = None,
        normalization: str = "per_particle",
        box_state: fourier.BoxState | None = None,
        comm: Comm = None,
    ) -> None:
        super().__init__()
        self.potential = potential
        self._amplitudes_by_name = dict(amplitudes)
        self._modes = {"miller": miller, "phases": phases}
        self._normalization = normalization
        self._first_box_state = box_state
        self._comm = comm
        self._last_timestep: int | None = None

    def _attach_hook(self) -> None:
        state, device = self._simulation.state, self._simulation.device
        if unknown := sorted(self._amplitudes_by_name.keys() - set(state.particle_types)):
            raise ValueError(
                f"LamellarBias: {unknown} are not among the types {state.particle_types}"
            )
        if device.communicator.num_ranks != (1 if self._comm is None else self._comm.size):
            raise ValueError("LamellarBias: comm must be the simulation's mpi4py communicator")
        dtype = np.dtype(f"float{hoomd.version.floating_point_precision[0]}")
        self._amplitudes = np.array(
            [self._amplitudes_by_name.get(name, 0.0) for name in state.particle_types], dtype
        )
        self._is_on_gpu = isinstance(device, hoomd.device.GPU)
        self._plan = fourier.Plan(
            _box_of(state),
            **self._modes,
            normalization=self._normalization,
            dtype=dtype,
            comm=self._comm,
        )
        if self._first_box_state is not None:
            self._plan.restore_box(self._first_box_state)
        super()._attach_hook()

    def _detach_hook(self) -> None:
        self._first_box_state = self._plan.box_state()

    def set_forces(self, timestep: int) -> None:
        """HOOMD calls this."""
        self._follow_box()
        # HOOMD also asks at the start of a run, and again after sorting. Those are not steps.
        is_new_step = self._last_timestep not in (None, timestep)
        self._last_timestep = timestep
        potential = self.potential
        if is_new_step or not isinstance(potential, fourier.Metadynamics) or potential.frozen:
            self._apply()
            return
        potential.frozen = True
        try:
            self._apply()
        finally:
            potential.frozen = False

    def _follow_box(self) -> None:
        box = _box_of(self._state)
        try:
            self._plan.follow_box(box)
        except ValueError:  # neither a small strain nor a flip, so the script has set a new box
            self._plan.set_box(box)

    def _apply(self) -> None:
        place = "gpu" if self._is_on_gpu else "cpu"
        with (
            getattr(self._state, f"{place}_local_snapshot") as snapshot,
            getattr(self, f"{place}_local_force_arrays") as arrays,
        ):
            # Waves that stretch with the box have no virial, unless c changes with its volume.
            has_virial = self._normalization == "per_volume"
            step = self._plan.biased_step(
                snapshot.particles.position,
                self.potential,
                types=snapshot.particles.typeid,
                amplitudes=self._amplitudes,
                out=arrays.force,
                particle_virials=arrays.virial if has_virial else False,
            )
            self._s = step.s
            arrays.potential_energy[:] = step.energy / max(self._state.N_particles, 1)

    @hoomd.logging.log(requires_run=True)  # type: ignore[untyped-decorator]
    def s(self) -> float:
        """The order parameter."""
        self._cpp_obj.compute(self._simulation.timestep)
        return self._s

    @property
    def box_state(self) -> fourier.BoxState | None:
        """The flips of the box so far, for a restart. It can be pickled."""
        return self._plan.box_state() if self._attached else self._first_box_state
