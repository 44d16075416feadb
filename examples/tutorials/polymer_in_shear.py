"""Bead-spring polymers stretch and tumble in a thermal fluid under shear."""

import sys

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray

from lamina import lb

FRAMES = int(sys.argv[1]) if sys.argv[1:] else 600
STEPS_A_FRAME, CHAINS, BEADS = 100, 6, 32
SIZE, KT, MASS, FRICTION = (48, 24, 12), 3e-4, 1.0, 0.2


def spring_forces(positions: NDArray[np.float64]) -> NDArray[np.float64]:
    bonds = np.diff(positions.reshape(CHAINS, BEADS, 3), axis=1)
    stretch = np.sum(bonds**2, axis=2, keepdims=True) / 1.5**2
    tension = 15 * KT * bonds / np.maximum(1 - stretch, 0.05)
    return np.diff(tension, axis=1, prepend=0, append=0).reshape(-1, 3)


fluid = lb.Fluid(SIZE, viscosity=0.03, kT=KT, shear=lb.linear(0.1), dtype="float32")
fluid.initialize_steady_shear()

random = np.random.default_rng(1)
walks = random.normal(0, 0.25, (CHAINS, BEADS, 3)).cumsum(axis=1)
positions = (walks + random.uniform(0, SIZE, (CHAINS, 1, 3))).reshape(-1, 3)
velocities = fluid.velocity_at(positions)

history = np.empty((FRAMES, CHAINS, BEADS, 3))
for frame in history:
    for _ in range(STEPS_A_FRAME):
        forces = spring_forces(positions)
        drags = fluid.coupled_step(positions, velocities, forces, masses=MASS, friction=FRICTION)
        velocities += (forces + drags) / MASS
        positions += velocities
    frame[...] = positions.reshape(CHAINS, BEADS, 3)

extents = np.sqrt(history[FRAMES // 4 :].var(axis=2).mean(axis=(0, 1)))
print("extent along flow, gradient and vorticity:", extents.round(2))

# Follow the chain that turns over most clearly.
spans = history[:, :, -1, 0] - history[:, :, 0, 0]
chain = np.argmax(np.minimum(spans.max(axis=0), -spans.min(axis=0)))
steps = STEPS_A_FRAME * np.arange(1, FRAMES + 1)
figure, (top, bottom) = plt.subplots(2, figsize=(9, 4.6), layout="constrained")
shown = np.linspace(0, FRAMES - 1, 10).astype(int)
for place, beads in enumerate(history[shown, chain]):
    x, y, _ = (beads - beads.mean(axis=0)).T
    top.plot(x + 5 * place, y - 4 * (place % 3), "-", color="0.5", linewidth=1)
    top.scatter(x + 5 * place, y - 4 * (place % 3), c=range(BEADS), s=12, zorder=2)
top.set(aspect="equal", title="One chain at the marked times, from left to right")
top.axis("off")
bottom.plot(steps, spans, color="0.8", linewidth=0.7)
bottom.plot(steps, spans[:, chain], "-o", markevery=list(shown), markersize=4)
bottom.set(xlabel="step", ylabel="end to end, along the flow")
figure.savefig("polymers.png", dpi=110)
