"""Reads trajectories, a frame at a time."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gsd.hoomd
import MDAnalysis
import numpy as np
from MDAnalysis.lib.util import anyopen

from lamina._types import NumPyArray

_DUMP_HEADER_LINES = 9


@dataclass(frozen=True)
class Frame:
    positions: NumPyArray
    #: For each particle, the place of its type in the trajectory's `type_names`.
    types: NumPyArray
    #: The cell vectors as columns. In two dimensions the third is 0.
    cell: NumPyArray | None


def _places(names: list[str], known: list[str]) -> NumPyArray:
    if unknown := sorted(set(names) - set(known)):
        raise ValueError(
            f"the type {unknown[0]} is unknown: the first frame has {', '.join(known)}"
        )
    return np.array([known.index(name) for name in names], np.int32)


class GsdTrajectory:
    """MDAnalysis would take HOOMD's tilt ratios for cosines."""

    is_cut_off = False

    def __init__(self, path: Path) -> None:
        try:
            self._file = gsd.hoomd.open(path)
        except RuntimeError as error:
            raise ValueError(f"{path} is cut off or damaged: {error}") from error
        self.length = len(self._file)
        self.type_names: list[str] = list(self._file[0].particles.types) if self.length else []

    def frame(self, index: int) -> Frame:
        frame = self._file[index]
        particles = frame.particles
        if np.any(particles.typeid >= len(particles.types)):
            raise ValueError(f"the type id {particles.typeid.max()} is unknown: it has no name")
        lx, ly, lz, xy, xz, yz = np.array(frame.configuration.box, float)
        lz *= frame.configuration.dimensions == 3
        cell = np.array([[lx, xy * ly, xz * lz], [0, ly, yz * lz], [0, 0, lz]])
        # gsd makes up a unit box for a file that has none.
        has_box = any(self._file.file.chunk_exists(i, "configuration/box") for i in (0, index))
        types = _places(particles.types, self.type_names)[particles.typeid]
        return Frame(particles.position, types, cell if has_box else None)


class MdaTrajectory:
    def __init__(self, path: Path, topology: Path | None, file_format: str | None) -> None:
        is_dump = _is_lammps_dump(path)
        options: dict[str, Any] = {"format": "LAMMPSDUMP" if is_dump else file_format}
        if topology is None:
            options["topology_format"] = options["format"]
        files = [str(file) for file in (topology, path) if file is not None]
        atoms = self._open(files, options)
        names = atoms.types if hasattr(atoms, "types") else getattr(atoms, "names", None)
        distinct, self._types = np.unique(
            np.full(len(atoms), "all") if names is None else names.astype(str), return_inverse=True
        )
        self.type_names: list[str] = distinct.tolist()
        # Types change from frame to frame under fix atom/swap, or in reactions.
        if is_dump and all(name.isdigit() for name in self.type_names):
            self._reader = MDAnalysis.coordinates.LAMMPS.DumpReader(
                str(path), additional_columns=["type"]
            )
        self.length = len(self._reader)
        self.is_cut_off = False
        if is_dump:
            self.length, self.is_cut_off = _whole_frames_in_dump(path, len(atoms))
        elif self._reader.format == "DCD":
            self.is_cut_off = _ends_inside_a_frame(path, self._reader._file)
        if self.length > 1 and not self._can_read(self.length - 1):
            self.length, self.is_cut_off = self.length - 1, True

    def _open(self, files: list[str], options: dict[str, Any]) -> MDAnalysis.AtomGroup:
        try:
            universe = MDAnalysis.Universe(*files, to_guess=(), **options)
            self._reader = universe.trajectory
        except Exception as error:  # each of its readers has errors of its own
            reason = str(error).strip().partition("\n")[0]
            raise ValueError(
                f"MDAnalysis cannot read {' with '.join(files)}, which may be cut off in its first "
                f"frame, or need --format or --topology: {reason}"
            ) from error
        return universe.atoms

    def _can_read(self, index: int) -> bool:
        try:
            self.frame(index)
        except OSError:
            return False
        return True

    def frame(self, index: int) -> Frame:
        try:
            step = self._reader[index]
        except Exception as error:
            raise OSError(f"it is cut off or damaged: {error}") from error
        types = self._types
        if "type" in step.data:
            numbers, each = np.unique(step.data["type"].astype(int), return_inverse=True)
            types = _places([str(number) for number in numbers], self.type_names)[each]
        cell = None if step.dimensions is None else step.triclinic_dimensions.T.astype(float)
        return Frame(step.positions, types, cell)


Trajectory = GsdTrajectory | MdaTrajectory


def _blocks(path: Path) -> Iterator[bytes]:
    with anyopen(str(path), "rb") as file:
        yield from iter(lambda: file.read(1 << 20), b"")


def _is_lammps_dump(path: Path) -> bool:
    """People give dumps any name."""
    return next(_blocks(path), b"").startswith(b"ITEM: TIMESTEP")


def _whole_frames_in_dump(path: Path, atoms: int) -> tuple[int, bool]:
    """Return their number, and whether more follows. MDAnalysis would take half a last line."""
    lines, tail = 0, b""
    for block in _blocks(path):
        lines += block.count(b"\n")
        tail = tail[-256:] + block[-256:]
    blank_lines = max(tail[len(tail.rstrip()) :].count(b"\n") - 1, 0)
    frames, more_lines = divmod(lines - blank_lines, atoms + _DUMP_HEADER_LINES)
    return frames, more_lines > 0 or bool(tail.rpartition(b"\n")[2].strip())


def _ends_inside_a_frame(path: Path, dcd: Any) -> bool:  # noqa: ANN401
    return bool((path.stat().st_size - dcd._header_size - dcd._firstframesize) % dcd._framesize)


def open_trajectory(path: Path, topology: Path | None, file_format: str | None) -> Trajectory:
    # MDAnalysis warns of missing masses and time steps, which do not matter here.
    warnings.filterwarnings("ignore", module="MDAnalysis")
    if path.stat().st_size == 0:
        raise ValueError(f"{path} is empty")
    if (file_format or path.suffix[1:]).lower() == "gsd":
        return GsdTrajectory(path)
    return MdaTrajectory(path, topology, file_format)
