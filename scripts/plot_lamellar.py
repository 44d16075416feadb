#!/usr/bin/env python3
"""Draws the results of examples/lamellar: a snapshot, s(t) and S(q)."""

import argparse
import csv
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

BLUE, ORANGE, GREY = "#1f6fb2", "#e8892b", "#8a8a8a"


def read_columns(path: Path) -> dict[str, list[float]]:
    with path.open(newline="") as file:
        names, *rows = csv.reader(file)
    return {name: [float(row[i]) for row in rows] for i, name in enumerate(names)}


def draw_snapshot(axes: Axes, path: Path) -> None:
    rows = [line.split() for line in path.read_text().splitlines()[2:]]
    rows.sort(key=lambda row: float(row[3]))
    axes.scatter(
        [float(row[1]) for row in rows],
        [float(row[2]) for row in rows],
        c=[BLUE if row[0] == "A" else ORANGE for row in rows],
        s=14,
        edgecolors="white",
        linewidths=0.2,
    )
    axes.margins(0)
    axes.set(title="Last frame, seen along z", xlabel="x", ylabel="y", aspect="equal")


def draw_order_parameter(axes: Axes, path: Path) -> None:
    columns = read_columns(path)
    axes.plot(columns["time"], columns["center"], "--", color=GREY, label="umbrella centre")
    axes.plot(columns["time"], columns["s"], color=BLUE, label="measured")
    axes.set(title="Order parameter", xlabel="time", ylabel="s")
    axes.legend(frameon=False)


def draw_structure_factor(axes: Axes, path: Path) -> None:
    columns = read_columns(path)
    axes.semilogy(columns["q"], columns["before"], ".-", color=GREY, label="first frame")
    axes.semilogy(columns["q"], columns["after"], ".-", color=BLUE, label="last fifth of the run")
    axes.set(title="Structure factor, shell means", xlabel="|q|", ylabel="S")
    axes.legend(frameon=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the folder that the example wrote")
    parser.add_argument("picture", type=Path, help="the image file to write")
    arguments = parser.parse_args()

    figure, axes = plt.subplots(1, 3, figsize=(12, 3.8), layout="constrained")
    draw_snapshot(axes[0], arguments.results / "snapshot.xyz")
    draw_order_parameter(axes[1], arguments.results / "order_parameter.csv")
    draw_structure_factor(axes[2], arguments.results / "structure_factor.csv")
    figure.savefig(arguments.picture, dpi=90)


if __name__ == "__main__":
    main()
