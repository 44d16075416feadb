"""Find the structure factor S(q) of a trajectory, and its partials.

S is the mean of |rho(q)|^2 / N over the frames, and over every wave vector of each frame's box in a
shell of |q|. Lengths are the file's for GSD files and LAMMPS dumps, and angstroms otherwise.
"""

import argparse
import math
import sys
from pathlib import Path

import numpy as np
from tqdm import tqdm

from lamina._options import positive_integer, positive_number
from lamina._outputs import check_outputs, replacing
from lamina._types import NumPyArray
from lamina.sq.average import Curves, ShellAverage
from lamina.sq.frame import Frame, Trajectory
from lamina.sq.readers import open_trajectory
from lamina.sq.report import write_plot, write_table

_MOST_TYPES_FOR_PARTIALS = 8


def type_and_weight(text: str) -> tuple[str, float]:
    name, weight = text.rsplit("=", 1)
    if not math.isfinite(float(weight)):
        raise ValueError(text)
    return name, float(weight)


def parser() -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(prog="lamina-sq", description=__doc__)
    add = options.add_argument
    add("trajectory", type=Path, help="a GSD file, a LAMMPS dump, or any that MDAnalysis reads")
    add("--q-max", type=positive_number, required=True, metavar="Q", help="the largest |q|")
    add("--shells", type=positive_integer, default=100, metavar="N", help="default: 100")
    add("--topology", type=Path, metavar="FILE", help="for a trajectory that holds no types")
    add("--format", help="MDAnalysis's name for it, if the file's name does not tell")
    add(
        "--types",
        nargs="+",
        action="extend",
        metavar="TYPE",
        help="count only the particles of these types",
    )
    add(
        "--weights",
        nargs="+",
        action="extend",
        type=type_and_weight,
        default=[],
        metavar="TYPE=B",
        help="scattering lengths; the default is 1",
    )
    add("--plane", action="store_true", help="take only wave vectors in the xy plane")
    add(
        "--vectors",
        type=Path,
        metavar="FILE",
        help="take these wave vectors, with qx qy qz on each line, in place of the box's own",
    )
    add("--start", type=int, metavar="I", help="the first frame, counted from 0")
    add("--stop", type=int, metavar="I", help="the frame to stop before")
    add("--step", type=positive_integer, metavar="N", help="take every Nth frame")
    add("--output", metavar="NAME", help="write NAME.csv and NAME.png; default: TRAJECTORY-sq")
    add("--overwrite", action="store_true", help="replace those files if they exist")
    add("--quiet", action="store_true", help="show no progress bar")
    return options


def _say(message: str) -> None:
    print(f"lamina-sq: {message}", file=sys.stderr)


def _chosen_types(known: list[str], options: argparse.Namespace) -> list[str]:
    for name in [*(options.types or []), *dict(options.weights)]:
        if name not in known:
            raise ValueError(f"the type {name} is unknown: the file has {', '.join(known)}")
    return list(dict.fromkeys(options.types or known))


def _checked_cell(frame: Frame) -> NumPyArray:
    if frame.cell is None or not frame.cell[0, 0] * frame.cell[1, 1] > 0:
        raise ValueError("it has no box, and S(q) needs a periodic one")
    if not np.isfinite(frame.positions).all():
        raise ValueError("a position is not finite")
    return frame.cell


def _read_vectors(path: Path) -> NumPyArray:
    try:
        lines = path.read_text(encoding="utf-8-sig").replace(",", " ").splitlines()
        vectors = np.loadtxt(lines, ndmin=2) if any(map(str.strip, lines)) else np.empty((0, 0))
    except ValueError as error:
        raise ValueError(f"{path} must be UTF-8 text with only numbers: {error}") from error
    if vectors.shape[1] != 3 or not np.isfinite(vectors).all():
        raise ValueError(f"{path} must have three finite numbers on each line")
    return vectors


def _average(trajectory: Trajectory, names: list[str], options: argparse.Namespace) -> Curves:
    indices = range(trajectory.length)[options.start : options.stop : options.step]
    if not indices:
        raise ValueError(f"none of the file's {trajectory.length} whole frames is chosen")
    has_partials = len(names) > 1 and bool(options.types or len(names) <= _MOST_TYPES_FOR_PARTIALS)
    if len(names) > 1 and not has_partials:
        _say(f"there are {len(names)} types: for partials, name those that you want with --types")
    weights = [dict(options.weights).get(name, 1.0) for name in names]
    vectors = _read_vectors(options.vectors) if options.vectors else None
    if vectors is not None and options.plane:
        vectors = vectors[vectors[:, 2] == 0]
    average = ShellAverage(options.q_max, options.shells, weights, has_partials, vectors)
    places = np.array([names.index(n) if n in names else -1 for n in trajectory.type_names], "i4")
    kept_axes = [1, 1, 0 if options.plane else 1]
    for index in tqdm(indices, unit="frame", disable=options.quiet):
        try:
            frame = trajectory.frame(index)
            cell = _checked_cell(frame) * kept_axes
            types = places[frame.types]
            chosen = types >= 0 if options.types else slice(None)
            average.add(frame.positions[chosen], types[chosen], cell)
        except (OSError, ValueError) as error:
            raise ValueError(f"frame {index} of {options.trajectory}: {error}") from error
    return average.curves()


def run(options: argparse.Namespace) -> None:
    name = (options.output or f"{options.trajectory.stem}-sq").removesuffix(".csv")
    table, plot = Path(f"{name}.csv"), Path(f"{name}.png")
    check_outputs([table, plot], overwrite=options.overwrite)
    trajectory = open_trajectory(options.trajectory, options.topology, options.format)
    if trajectory.is_cut_off:
        _say(f"the last frame is cut off, which leaves {trajectory.length} whole frames")
    names = _chosen_types(trajectory.type_names, options)
    curves = _average(trajectory, names, options)
    if len(curves.q) == 0:
        raise ValueError(f"no frame has particles and a wave vector below --q-max {options.q_max}")
    with replacing(table) as draft:
        write_table(draft, curves, names)
    with replacing(plot) as draft:
        write_plot(draft, curves, names, options.trajectory.name)
    print(f"wrote {table} and {plot}")
