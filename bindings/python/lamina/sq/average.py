"""Averages S(q) in shells, over frames whose box may change."""

import itertools
from dataclasses import dataclass

import numpy as np

from lamina import fourier
from lamina._types import NumPyArray

# Once the box has changed, a list of vectors reaches this much further, so that it lasts a while.
_MARGIN = 1.05


@dataclass(frozen=True)
class Curves:
    """The shells that hold a vector."""

    q: NumPyArray
    #: Summed over the frames.
    vectors: NumPyArray
    total: NumPyArray
    #: For each pair of types a <= b.
    partials: dict[tuple[int, int], NumPyArray]


class ShellAverage:
    """Takes the vectors given, or all of each frame's reciprocal lattice with 0 < |q| < q_max."""

    def __init__(
        self,
        q_max: float,
        shells: int,
        amplitudes: list[float],
        partials: bool,
        wave_vectors: NumPyArray | None,
    ) -> None:
        self._wave_vectors = wave_vectors
        self._q_max = q_max
        self._edges = fourier.equal_shells(0, q_max, shells)
        self._amplitudes = amplitudes
        self._partial_types = len(amplitudes) if partials else 0
        self._pairs = list(itertools.combinations_with_replacement(range(self._partial_types), 2))
        self._counts = np.zeros(shells, np.int64)
        #: Over the vectors of each shell: of |q|, of the total, and of each partial.
        self._sums = np.zeros((2 + len(self._pairs), shells))
        self._structure: fourier.StructureFactor | None = None
        self._listed_cell = np.eye(3)
        self._reach = 0.0

    def add(self, positions: NumPyArray, types: NumPyArray, cell: NumPyArray) -> None:
        if len(positions) == 0:
            return
        if not cell[:, 2].any():
            cell = cell.copy()
            cell[2, 2] = np.pi / self._q_max  # so thin that no wave leaves the plane
        box = fourier.Box.from_cell(cell.tolist())
        # No wave vector is longer in the listed cell than this, times its length in the new one.
        stretch = np.linalg.norm(np.linalg.solve(self._listed_cell.T, cell.T), 2)
        if self._structure is None or stretch > self._reach + 1e-12:
            self._reach = 1.0 if self._structure is None else _MARGIN
            self._listed_cell = cell
            self._collect()
            is_listed = self._wave_vectors is not None
            self._structure = fourier.StructureFactor(
                box,
                miller=None if is_listed else fourier.half_space(box, self._reach * self._q_max),
                wave_vectors=self._wave_vectors,
                shell_edges=self._edges,
                partial_types=self._partial_types,
                dtype=positions.dtype,
            )
        self._structure.set_box(box)
        self._structure.add_frame(positions, types=types, amplitudes=self._amplitudes)

    def _collect(self) -> None:
        if self._structure is None or self._structure.frames == 0:
            return
        total = self._structure.total()
        means = [total.q, total.means, *(self._structure.partial(*ab).means for ab in self._pairs)]
        self._sums += np.where(total.counts > 0, means, 0) * total.counts
        self._counts += total.counts
        self._structure.reset()

    def curves(self) -> Curves:
        self._collect()
        filled = self._counts > 0
        q, total, *partials = self._sums[:, filled] / self._counts[filled]
        return Curves(q, self._counts[filled], total, dict(zip(self._pairs, partials, strict=True)))
