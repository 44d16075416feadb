"""What every reader of trajectories gives."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from lamina._types import NumPyArray


@dataclass(frozen=True)
class Frame:
    positions: NumPyArray
    #: For each particle, the place of its type in the trajectory's `type_names`.
    types: NumPyArray
    #: The cell vectors as columns. In two dimensions the third is 0.
    cell: NumPyArray | None


class Trajectory(Protocol):
    #: The number of whole frames.
    length: int
    is_cut_off: bool
    type_names: list[str]

    def frame(self, index: int) -> Frame: ...


def places_of(names: list[str], known: list[str]) -> NumPyArray:
    if unknown := sorted(set(names) - set(known)):
        raise ValueError(
            f"the type {unknown[0]} is unknown: the first frame has {', '.join(known)}"
        )
    return np.array([known.index(name) for name in names], np.int32)
