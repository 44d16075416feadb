"""Reads trajectories, a frame at a time."""

import itertools
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gsd.hoomd
import MDAnalysis
import numpy as np
from MDAnalysis.lib.mdamath import triclinic_vectors
from MDAnalysis.lib.util import anyopen

from lamina.sq.dump import DumpTrajectory, is_dump
from lamina.sq.frame import Frame, Trajectory, places_of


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
        types = places_of(particles.types, self.type_names)[particles.typeid]
        return Frame(particles.position, types, cell if has_box else None)


class MdaTrajectory:
    def __init__(self, path: Path, topology: Path | None, file_format: str | None) -> None:
        universe = _universe(path, topology, file_format)
        self._reader, atoms = universe.trajectory, universe.atoms
        names = atoms.types if hasattr(atoms, "types") else getattr(atoms, "names", None)
        distinct, self._types = np.unique(
            np.full(len(atoms), "all") if names is None else names.astype(str), return_inverse=True
        )
        self.type_names: list[str] = distinct.tolist()
        self._header_box = _box_in_header(path) if self._reader.format == ["PDB", "ENT"] else None
        self.length = len(self._reader)
        self.is_cut_off = self._reader.format == "DCD" and _ends_inside_a_frame(
            path, self._reader._file
        )
        if self.length > 1 and not self._can_read(self.length - 1):
            self.length, self.is_cut_off = self.length - 1, True
        if self._reader.format == "GRO" and _holds_more_lines(path, len(atoms) + 3):
            raise ValueError(f"MDAnalysis reads only the first frame of {path}: convert it to XTC")

    def _can_read(self, index: int) -> bool:
        try:
            self.frame(index)
        except OSError:
            return False
        return True

    def frame(self, index: int) -> Frame:
        try:
            step = self._reader[index]
        except Exception as error:  # each of its readers has errors of its own
            raise OSError(f"it is cut off or damaged: {error}") from error
        box = self._header_box if step.dimensions is None else step.dimensions
        return Frame(
            step.positions, self._types, None if box is None else triclinic_vectors(box, float).T
        )


def _universe(path: Path, topology: Path | None, file_format: str | None) -> MDAnalysis.Universe:
    files = [str(file) for file in (topology, path) if file is not None]
    options = {"format": file_format, "topology_format": None if topology else file_format}
    if topology and is_dump(topology):
        options["topology_format"] = "LAMMPSDUMP"
    try:
        return MDAnalysis.Universe(*files, to_guess=(), **options, **_atom_style_of(topology))
    except Exception as error:
        reason = " ".join(str(error).split())[:300]
        raise ValueError(
            f"MDAnalysis cannot read {' with '.join(files)}, which may be cut off in its first "
            f"frame, or need --format or --topology: {reason}"
        ) from error


def _lines(path: Path) -> Iterator[str]:
    with anyopen(str(path), "rb") as file:
        yield from (line.decode(errors="replace") for line in file)


def _atom_style_of(topology: Path | None) -> dict[str, str]:
    """MDAnalysis expects molecules in a LAMMPS data file."""
    if topology is None or ".data" not in topology.suffixes:
        return {}
    styles = {"atomic": "id type x y z", "charge": "id type charge x y z"}
    style = next((line.split()[-1] for line in _lines(topology) if line.startswith("Atoms")), "")
    return {"atom_style": styles[style]} if style in styles else {}


def _box_in_header(path: Path) -> list[float] | None:
    """MDAnalysis ignores it in a PDB file with several models. A unit cube stands for no box."""
    words = next((line.split() for line in _lines(path) if line.startswith("CRYST1")), [])
    box = [float(word) for word in words[1:7]]
    return box if box and box[:3] != [1, 1, 1] else None


def _holds_more_lines(path: Path, count: int) -> bool:
    return any(line.strip() for line in itertools.islice(_lines(path), count, None))


def _ends_inside_a_frame(path: Path, dcd: Any) -> bool:  # noqa: ANN401
    return bool((path.stat().st_size - dcd._header_size - dcd._firstframesize) % dcd._framesize)


def open_trajectory(path: Path, topology: Path | None, file_format: str | None) -> Trajectory:
    # MDAnalysis warns of missing masses and time steps, which do not matter here.
    warnings.filterwarnings("ignore", module="MDAnalysis")
    if path.stat().st_size == 0:
        raise ValueError(f"{path} is empty")
    if (file_format or path.suffix[1:]).lower() == "gsd":
        return GsdTrajectory(path)
    try:
        return DumpTrajectory(path) if is_dump(path) else MdaTrajectory(path, topology, file_format)
    except EOFError as error:
        raise ValueError(f"{path} is cut off in its first frame") from error
