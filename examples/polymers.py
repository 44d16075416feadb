"""Bead-spring polymers stretch and tumble in a thermal fluid under shear."""

import argparse
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray

from lamina import lb

Array = NDArray[np.float64]

SIZE = (48, 24, 12)
CHAINS, BEADS = 6, 32
KT, VISCOSITY, MASS, FRICTION = 3e-4, 0.03, 1.0, 0.2
LONGEST_BOND = 1.5
STIFFNESS = 15 * KT
STEPS_A_FRAME = 100


def spring_forces(beads: Array) -> Array:
    """Return the forces of springs that stiffen towards their longest length."""
    bonds = np.diff(beads, axis=1)
    stretch = np.sum(bonds**2, axis=2, keepdims=True) / LONGEST_BOND**2
    tension = STIFFNESS * bonds / np.maximum(1 - stretch, 0.05)
    return np.diff(tension, axis=1, prepend=0, append=0)


def simulate(shear_velocity: float, frames: int) -> Array:
    """Return the beads' positions, as (frame, chain, bead, axis)."""
    fluid = lb.Fluid(
        SIZE, viscosity=VISCOSITY, kT=KT, shear=lb.linear(shear_velocity), dtype="float32"
    )
    fluid.initialize_steady_shear()
    random = np.random.default_rng(1)
    walks = random.normal(0, 0.25, (CHAINS, BEADS, 3)).cumsum(axis=1)
    # Positions are never wrapped into the box, so a chain may straddle the shear plane.
    positions = (walks + random.uniform(0, SIZE, (CHAINS, 1, 3))).reshape(-1, 3)
    velocities = fluid.velocity_at(positions)
    history = []
    for _ in range(frames):
        for _ in range(STEPS_A_FRAME):
            forces = spring_forces(positions.reshape(CHAINS, BEADS, 3)).reshape(-1, 3)
            drags = fluid.coupled_step(
                positions, velocities, forces, masses=MASS, friction=FRICTION
            )
            velocities += (forces + drags) / MASS
            positions += velocities
        history.append(positions.reshape(CHAINS, BEADS, 3).copy())
    return np.array(history)


def draw(history: Array, picture: Path) -> None:
    spans = history[:, :, -1] - history[:, :, 0]
    # Follow the chain that turns over most clearly.
    chain = np.argmax(np.minimum(spans[..., 0].max(axis=0), -spans[..., 0].min(axis=0)))
    steps = STEPS_A_FRAME * np.arange(1, len(history) + 1)
    figure, (top, bottom) = plt.subplots(2, figsize=(9, 4.6), layout="constrained")
    shown = np.linspace(0, len(history) - 1, 10).astype(int)
    for place, beads in enumerate(history[shown, chain]):
        x, y, _ = (beads - beads.mean(axis=0)).T
        top.plot(x + 5 * place, y - 4 * (place % 3), "-", color="0.5", linewidth=1)
        top.scatter(x + 5 * place, y - 4 * (place % 3), c=range(BEADS), s=12, zorder=2)
    top.set(aspect="equal", title="One chain at the marked times, from left to right")
    top.axis("off")
    bottom.plot(steps, spans[..., 0], color="0.8", linewidth=0.7)
    bottom.plot(steps, spans[:, chain, 0], "-o", markevery=list(shown), markersize=4)
    bottom.set(xlabel="step", ylabel="end to end, along the flow")
    figure.savefig(picture, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shear-velocity", type=float, default=0.1, help="of the image above")
    parser.add_argument("--frames", type=int, default=600, help=f"of {STEPS_A_FRAME} steps")
    parser.add_argument("--picture", type=Path, help="a new file to draw in")
    options = parser.parse_args()
    if options.picture and options.picture.exists():
        parser.error(f"{options.picture} exists")

    history = simulate(options.shear_velocity, options.frames)
    late = history[len(history) // 4 :]
    extents = np.sqrt(late.var(axis=2).mean(axis=(0, 1)))
    print("radius of gyration along flow, gradient and vorticity:", extents.round(2))
    if options.picture:
        draw(history, options.picture)


if __name__ == "__main__":
    main()
