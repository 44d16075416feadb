"""Make a small quenched ensemble with the heat bath, and find its scale from the gradient flow."""

import matplotlib.pyplot as plt
import numpy as np

from lamina import gauge

BETA, THERMALIZATION, CONFIGURATIONS, SEPARATION = 5.6923, 100, 30, 10

lattice = gauge.Lattice((8, 8, 8, 8))
links = gauge.Links(lattice, dtype="float32")
flowed = gauge.Links(lattice, dtype="float32")
flow = gauge.Flow(lattice, dtype="float32")

plaquettes, flows = [], []
for sweep in range(THERMALIZATION + CONFIGURATIONS * SEPARATION):
    gauge.heat_bath(links, beta=BETA, seed=1, sweep=sweep)
    gauge.overrelaxation(links, sweeps=4)
    plaquettes.append(gauge.plaquette(links))
    if sweep >= THERMALIZATION and sweep % SEPARATION == 0:
        flowed.copy_from(links)
        flows.append(flow.advance(flowed, 1.3, interval=0.1))

plaquette = gauge.estimate(plaquettes[THERMALIZATION:])
t0 = gauge.flow_scales(flows).t0
assert t0 is not None, "flow for longer"
print(f"plaquette {plaquette.value:.5f} ± {plaquette.error:.5f}, tau = {plaquette.tau:.1f}")
print(f"t0 / a^2  {t0.value:.3f} ± {t0.error:.3f}")

times = np.array([record.time for record in flows[0]])
curves = times**2 * np.array([[record.clover.energy_density for record in each] for each in flows])
figure, (left, right) = plt.subplots(1, 2, figsize=(9, 3.3), layout="constrained")
left.plot(plaquettes, linewidth=0.7)
left.axvline(THERMALIZATION, color="0.4", linestyle="--")
left.set(xlabel="sweep", ylabel="plaquette", ylim=(0.535, 0.58))
right.plot(times, curves.T, color="0.85", linewidth=0.7)
right.plot(times, curves.mean(axis=0))
right.plot([0, t0.value, t0.value], [0.3, 0.3, 0], color="0.4", linestyle="--")
right.set(xlabel="t / a²", ylabel="t² E")
figure.savefig("quenched_scale.png", dpi=110)
