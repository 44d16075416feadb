#!/usr/bin/env python3
"""Draws what in.diblock wrote: the melt before and after, and s in between."""

import argparse
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

BLUE, ORANGE, GREY = "#1f6fb2", "#e8892b", "#8a8a8a"


def read_rows(path: Path, header_lines: int) -> list[list[float]]:
    lines = path.read_text().splitlines()[header_lines:]
    return [[float(word) for word in line.split()] for line in lines]


def draw_melt(axes: Axes, path: Path, title: str) -> None:
    _, kinds, _, y, z = zip(*sorted(read_rows(path, 9), key=lambda bead: bead[2]), strict=True)
    colors = [BLUE if kind == 1 else ORANGE for kind in kinds]
    axes.scatter(z, y, c=colors, s=30, edgecolors="white", linewidths=0.2)
    axes.margins(0)
    axes.set(title=title, xlabel="z", ylabel="y", aspect="equal")


def draw_order_parameter(axes: Axes, path: Path) -> None:
    steps, s = zip(*read_rows(path, 2), strict=True)
    axes.plot(steps, s, color=BLUE)
    axes.axvline(steps[-1] / 2, color=GREY, linestyle="--", label="umbrella off")
    axes.set(title="Order parameter", xlabel="step", ylabel="s", box_aspect=2 / 3)
    axes.legend(frameon=False, loc="lower right")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where in.diblock ran")
    parser.add_argument("picture", type=Path)
    arguments = parser.parse_args()
    figure, (before, trace, after) = plt.subplots(1, 3, figsize=(12, 3), layout="constrained")
    draw_melt(before, arguments.folder / "diblock.before", "Before")
    draw_order_parameter(trace, arguments.folder / "diblock.s")
    draw_melt(after, arguments.folder / "diblock.after", "After")
    figure.savefig(arguments.picture, dpi=80)


if __name__ == "__main__":
    main()
