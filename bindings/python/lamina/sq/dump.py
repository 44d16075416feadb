"""LAMMPS's text dumps. MDAnalysis takes neither times, nor named types, nor a changing count."""

import itertools
from pathlib import Path
from typing import BinaryIO

import numpy as np
from MDAnalysis.lib.util import anyopen

from lamina._types import NumPyArray
from lamina.sq.frame import Frame, places_of

#: From the words after each "ITEM:" to the words of the lines that follow it.
Header = dict[str, list[str]]

_POSITIONS = [[axis + suffix for axis in "xyz"] for suffix in ("", "s", "u", "su")]
_TYPES = ("typelabel", "type", "element")


def is_dump(path: Path) -> bool:
    """People give dumps any name."""
    with anyopen(str(path), "rb") as file:
        return bool(file.read(8).removeprefix(b"\xef\xbb\xbf").startswith(b"ITEM:"))


def _read_header(file: BinaryIO) -> Header:
    """Return an empty one at the end of the file."""
    header: Header = {}
    words: list[str] = []
    for line in file:
        text = line.decode("utf-8-sig").strip()
        if text.startswith("ITEM:"):
            words = header[text.removeprefix("ITEM:").strip()] = []
        elif text and not header:
            raise ValueError(f"expected an ITEM, but found '{text[:60]}'")
        else:
            words += text.split()
        if text.startswith("ITEM: ATOMS"):
            return header
    if header:
        raise EOFError
    return header


def _item(header: Header, name: str) -> tuple[list[str], list[str]]:
    """Return the words after its name, and those below it. Both are empty if it is missing."""
    for title, words in header.items():
        if title.startswith(name):
            return title.removeprefix(name).split(), words
    return [], []


def _count_in(header: Header) -> int:
    if not header.get("NUMBER OF ATOMS"):
        raise ValueError("a frame has no NUMBER OF ATOMS")
    return int(header["NUMBER OF ATOMS"][0])


def _cell_in(header: Header) -> NumPyArray | None:
    kind, words = _item(header, "BOX BOUNDS")
    if not words:
        return None
    rows = np.array(words, float).reshape(3, -1)
    if "abc" in kind:
        return rows[:, :3].T
    xy, xz, yz = rows[:, 2] if "xy" in kind else (0, 0, 0)
    # The bounds enclose the tilted cell.
    lx, ly, lz = rows[:, 1] - rows[:, 0] - [abs(xy) + abs(xz), abs(yz), 0]
    return np.array([[lx, xy, xz], [0, ly, yz], [0, 0, lz]])


class DumpTrajectory:
    def __init__(self, path: Path) -> None:
        self._file: BinaryIO = anyopen(str(path), "rb")
        self._starts: list[int] = []
        self.is_cut_off = False
        try:
            self._find_frames()
        except EOFError:  # a compressed file raises this too
            self.is_cut_off = True
        except ValueError as error:
            raise ValueError(
                f"{path} is damaged after {len(self._starts)} frames: {error}"
            ) from error
        self.length = len(self._starts)
        self.type_names: list[str] = np.unique(self._read(0)[1]).tolist() if self.length else []

    def _find_frames(self) -> None:
        start = 0
        while header := _read_header(self._file):
            count = _count_in(header)
            if count > 0 and not next(itertools.islice(self._file, count - 1, None), b"").endswith(
                b"\n"
            ):
                raise EOFError
            self._starts.append(start)
            start = self._file.tell()

    def _read(self, index: int) -> tuple[NumPyArray, NumPyArray, NumPyArray | None]:
        self._file.seek(self._starts[index])
        header = _read_header(self._file)
        cell, columns = _cell_in(header), _item(header, "ATOMS")[0]
        axes = next((names for names in _POSITIONS if set(names[:2]) <= set(columns)), None)
        if axes is None:
            raise ValueError(f"the columns {' '.join(columns)} hold no positions")
        lines = [line.decode() for line in itertools.islice(self._file, _count_in(header))]
        positions = np.zeros((len(lines), 3))
        types = np.full(len(lines), "all")
        if lines:
            given = [columns.index(name) for name in axes if name in columns]
            positions[:, : len(given)] = np.loadtxt(lines, usecols=given, ndmin=2)
            if named := [columns.index(name) for name in _TYPES if name in columns]:
                types = np.loadtxt(lines, str, usecols=named[0], ndmin=1, comments=None)
        if cell is not None and "s" in axes[0]:
            positions = positions @ cell.T
        if cell is not None and axes[2] not in columns:
            cell[:, 2] = 0
        return positions, types, cell

    def frame(self, index: int) -> Frame:
        positions, names, cell = self._read(index)
        distinct, each = np.unique(names, return_inverse=True)
        return Frame(positions, places_of(distinct.tolist(), self.type_names)[each], cell)
