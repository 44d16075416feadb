#!/usr/bin/env python3
"""Run the channel example, and draw the middle plane of the VTK file that it writes."""

import argparse
import subprocess
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pyvista


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="such as build/host/examples/channel")
    parser.add_argument("picture", type=Path, help="such as docs/img/channel.png")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([args.program.resolve(), "--output", folder], check=True)
        image = pyvista.read(Path(folder, "channel.vti"))

    nx, ny, nz = np.subtract(image.dimensions, 1)
    velocity = image["velocity"].reshape(nz, ny, nx, 3)[nz // 2]
    is_solid = image["label"].reshape(nz, ny, nx)[nz // 2] > 0
    along, across = (np.ma.array(velocity[..., a], mask=is_solid) for a in (0, 1))
    x, y = np.arange(nx) + 0.5, np.arange(ny) + 0.5
    figure, axes = plt.subplots(figsize=(9, 3), layout="constrained")
    axes.set(facecolor="0.6", aspect="equal", xlabel="x", ylabel="y")
    figure.colorbar(axes.pcolormesh(x, y, np.hypot(along, across)), label="speed", shrink=0.85)
    axes.streamplot(x, y, along, across, color="white", linewidth=0.5, density=(1, 0.8))
    figure.savefig(args.picture, dpi=110)


if __name__ == "__main__":
    main()
