#!/usr/bin/env python3
"""Draws what in.metadynamics wrote for each repulsion: s over time, and the free energy."""

import argparse
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where in.metadynamics ran")
    parser.add_argument("picture", type=Path)
    arguments = parser.parse_args()
    figure, (trace, curve) = plt.subplots(1, 2, figsize=(9, 3.3), layout="constrained")
    for path in sorted(arguments.folder.glob("melt-*.fes")):
        label = "repulsion " + path.stem.removeprefix("melt-")
        trace.plot(*np.loadtxt(path.with_suffix(".s")).T, linewidth=0.5)
        curve.plot(*np.loadtxt(path).T, label=label)
    trace.set(xlabel="step", ylabel="s")
    curve.set(xlabel="s", ylabel="free energy / kT", ylim=(0, 15))
    curve.legend(loc="upper center", framealpha=1)
    trace.locator_params(axis="x", nbins=4)
    figure.savefig(arguments.picture, dpi=110)


if __name__ == "__main__":
    main()
