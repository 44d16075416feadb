#!/usr/bin/env python3
"""Run the couette example in steady and oscillatory shear, and draw its profiles."""

import argparse
import csv
import itertools
import subprocess
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

RUNS = {
    "Start-up of steady shear": ["--steps", "1000", "--reports", "5"],
    "Oscillatory shear, period 1000": ["--period", "1000", "--steps", "1000", "--reports", "5"],
}


def profiles(program: Path, options: list[str]) -> list[dict[str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [program, "--size", "16", "64", "2", "--output", folder, *options], check=True
        )
        return list(csv.DictReader(Path(folder, "profiles.csv").read_text().splitlines()))


def draw(axes: Axes, table: list[dict[str, str]]) -> None:
    for step, group in itertools.groupby(table, key=lambda row: row["step"]):
        rows = list(group)
        height, velocity, analytic = (
            [float(row[column]) for row in rows] for column in ("height", "velocity", "analytic")
        )
        axes.plot(analytic, height, color="0.3", linewidth=0.8)
        axes.plot(velocity, height, "o", markersize=2.5, label=f"step {step}")
    axes.set_xlabel("flow velocity (points: Lamina, lines: analytic)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="such as build/host/examples/couette")
    parser.add_argument("picture", type=Path, help="such as docs/img/couette.png")
    args = parser.parse_args()

    figure = plt.figure(figsize=(9, 3.8), layout="constrained")
    for column, (title, options) in enumerate(RUNS.items(), start=1):
        axes = figure.add_subplot(1, len(RUNS), column, title=title, ylabel="height")
        draw(axes, profiles(args.program.resolve(), options))
    figure.axes[0].legend(frameon=False)
    figure.savefig(args.picture, dpi=110)


if __name__ == "__main__":
    main()
