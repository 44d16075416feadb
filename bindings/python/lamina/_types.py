"""The names in the signatures, and the results that have several parts."""

from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

#: An array of NumPy, CuPy, PyTorch or JAX, or any other with DLPack or the CUDA array interface.
Array: TypeAlias = Any
#: The same, a number, or nested lists.
ArrayLike: TypeAlias = Any
#: True for a new array, or the array to write to.
Wanted: TypeAlias = Any
#: An mpi4py communicator, or None for this process alone.
Comm: TypeAlias = Any
NumPyArray: TypeAlias = NDArray[Any]
DType: TypeAlias = DTypeLike


class Forces(NamedTuple):
    """Forces (N, 3), with the virial (3, 3) and those of the particles (N, 3, 3) if asked for."""

    forces: Array
    virial: Array | None
    particle_virials: Array | None


class Spectrum(NamedTuple):
    """S for each vector; then for each shell its mean |q|, its mean S and its number of vectors.

    The means of an empty shell are NaN.
    """

    values: NumPyArray
    q: NumPyArray
    means: NumPyArray
    counts: NumPyArray


class Totals(NamedTuple):
    """The mass, the momentum (3,) and the mean viscous stress (3, 3) of the fluid nodes."""

    mass: float
    momentum: NumPyArray
    stress: NumPyArray
    fluid_nodes: int


class PlaneAverages(NamedTuple):
    """The density (planes,), velocity (planes, 3) and viscous stress (planes, 3, 3)."""

    density: NumPyArray
    velocity: NumPyArray
    stress: NumPyArray
    fluid_nodes: NumPyArray

    @classmethod
    def from_rows(cls, rows: NumPyArray) -> "PlaneAverages":
        density, velocity, stress, nodes = np.split(rows, [1, 4, 13], axis=1)
        return cls(density[:, 0], velocity, stress.reshape(-1, 3, 3), nodes[:, 0].astype(np.int64))


# No tuple, whose index would be taken for a label.
@dataclass(frozen=True)
class WallForces:
    """Each (bodies, 3), starting with label 1."""

    from_fluid: NumPyArray
    from_particles: NumPyArray

    @property
    def total(self) -> NumPyArray:
        total: NumPyArray = self.from_fluid + self.from_particles
        return total

    @classmethod
    def from_rows(cls, rows: NumPyArray) -> "WallForces":
        return cls(rows[:, 0], rows[:, 1])
