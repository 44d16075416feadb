"""A few ideal particles under a thermostat, whose free energy in s is known."""

import functools
import math

PARTICLES = 8
TEMPERATURE = 1.5


def deck(options: str, steps: int, seed: int = 1) -> str:
    return f"""
region cell block 0 10 0 10 0 10
create_box 1 cell
create_atoms 1 random {PARTICLES} {seed} NULL
mass 1 1
atom_modify sort 0 0
neighbor 2 nsq
timestep 0.15
fix motion all nve
fix heat all langevin {TEMPERATURE} {TEMPERATURE} 3 {seed}
fix b all lamina/lamellar amplitude 1 1 mode 1 0 0 metadynamics -1 1 0.05 0.05 10 {options}
run {steps}
"""


@functools.cache
def mean_cosine(t: float) -> float:
    """Return J0(t), the mean of cos(t cos θ)."""
    points = 200
    return sum(math.cos(t * math.cos(math.pi * (i + 0.5) / points)) for i in range(points)) / points


def exact_free_energy(s: float) -> float:
    """Return it in kT above that of s = 0, from the Fourier series of the density on [-1, 1]."""

    def density(at: float) -> float:
        return 0.5 + sum(
            mean_cosine(math.pi * k / PARTICLES) ** PARTICLES * math.cos(math.pi * k * at)
            for k in range(1, 400)
        )

    return -math.log(density(s) / density(0)) if density(s) > 0 else math.inf
