"""Write a trajectory of ideal chains, and compare its S(q) with the exact one."""

import gsd.hoomd
import matplotlib.pyplot as plt
import numpy as np

from lamina import fourier

CHAINS, BEADS, FRAMES, SIDE = 1000, 32, 20, 40.0

random = np.random.default_rng(1)
with gsd.hoomd.open("chains.gsd", "x") as trajectory:
    for _ in range(FRAMES):
        bonds = random.normal(0, 3**-0.5, (CHAINS, BEADS, 3))
        beads = random.uniform(0, SIDE, (CHAINS, 1, 3)) + bonds.cumsum(axis=1)
        frame = gsd.hoomd.Frame()
        frame.configuration.box = [SIDE, SIDE, SIDE, 0, 0, 0]
        frame.particles.N = CHAINS * BEADS
        frame.particles.position = beads.reshape(-1, 3) % SIDE - SIDE / 2
        trajectory.append(frame)

with gsd.hoomd.open("chains.gsd") as trajectory:
    box = fourier.Box(*trajectory[0].configuration.box)
    structure = fourier.StructureFactor(
        box,
        miller=fourier.half_space(box, q_max=6),
        shell_edges=fourier.equal_shells(0, 6, 40),
        dtype="float32",
    )
    for frame in trajectory:
        structure.set_box(fourier.Box(*frame.configuration.box))
        structure.add_frame(frame.particles.position)

spectrum = structure.total()
is_filled = spectrum.counts > 0
q, measured = spectrum.q[is_filled], spectrum.means[is_filled]

apart = np.abs(np.subtract.outer(range(BEADS), range(BEADS)))
exact = np.array([np.exp(-(k**2) * apart / 6).sum() / BEADS for k in q])
print(f"{len(spectrum.values)} wave vectors, {structure.frames} frames")
print(f"median deviation {np.median(np.abs(measured / exact - 1)):.2%}")

figure, axes = plt.subplots(figsize=(6, 3.6), layout="constrained")
axes.semilogy(q, exact, color="0.4", label="exact")
axes.semilogy(q, measured, "o", markersize=4, label="Lamina")
axes.set(xlabel="q", ylabel="S(q)")
axes.legend(frameon=False)
figure.savefig("structure_factor.png", dpi=110)
