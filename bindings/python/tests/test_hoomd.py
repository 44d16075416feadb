import numpy as np
import pytest
from numpy.testing import assert_allclose

from lamina import fourier

hoomd = pytest.importorskip(
    "hoomd", reason="there is no HOOMD-blue: run scripts/setup/python hoomd"
)

from lamina.hoomd import LamellarBias  # noqa: E402

AMPLITUDES = {"A": 1, "B": -1}


def melt(*biases, chains=150, side=7.0):
    """Soft chains of four A and four B beads, at first mixed."""
    random = np.random.default_rng(3)
    walks = random.normal(0, 0.4, (chains, 8, 3)).cumsum(axis=1)
    walks += random.uniform(0, side, (chains, 1, 3))
    snapshot = hoomd.Snapshot()
    snapshot.configuration.box = [side, side, side, 0, 0, 0]
    snapshot.particles.N, snapshot.particles.types = 8 * chains, ["A", "B"]
    snapshot.particles.position[:] = walks.reshape(-1, 3) % side - side / 2
    snapshot.particles.typeid[:] = np.tile([0] * 4 + [1] * 4, chains)
    snapshot.bonds.N, snapshot.bonds.types = 7 * chains, ["bond"]
    snapshot.bonds.group[:] = [(i, i + 1) for i in range(8 * chains) if i % 8 != 7]

    repulsion = hoomd.md.pair.DPDConservative(hoomd.md.nlist.Cell(0.3, exclusions=()), 1.0)
    repulsion.params.default = {"A": 25}
    repulsion.params["A", "B"] = {"A": 30}
    bonds = hoomd.md.bond.Harmonic()
    bonds.params["bond"] = {"k": 4, "r0": 0}
    simulation = hoomd.Simulation(hoomd.device.CPU(), seed=1)
    simulation.create_state_from_snapshot(snapshot)
    simulation.operations.integrator = hoomd.md.Integrator(
        0.02,
        methods=[hoomd.md.methods.Langevin(hoomd.filter.All(), 1)],
        forces=[repulsion, bonds, *biases],
    )
    return simulation


def test_the_bias_orders_a_melt_and_conserves_energy():
    umbrella = fourier.HarmonicUmbrella(stiffness=2e4, center=0.62)
    bias = LamellarBias(AMPLITUDES, [[0, 0, 2]], umbrella)
    simulation = melt(bias)
    thermo = hoomd.md.compute.ThermodynamicQuantities(hoomd.filter.All())
    simulation.operations.computes.append(thermo)
    simulation.run(0)
    assert abs(bias.s) < 0.15
    simulation.run(1000)
    particles = simulation.state.get_snapshot().particles
    waves = np.cos(2 * np.pi * 2 * particles.position[:, 2] / 7) * (1 - 2.0 * particles.typeid)
    assert_allclose([bias.s, bias.energy], [waves.mean(), umbrella.energy(waves.mean())])
    assert np.mean(waves > 0) > 0.85

    integrator = simulation.operations.integrator
    integrator.methods, integrator.dt = [hoomd.md.methods.ConstantVolume(hoomd.filter.All())], 0.002
    umbrella.center = 0.35
    energies = []
    for _ in range(20):
        simulation.run(15)
        energies.append([bias.energy, thermo.potential_energy + thermo.kinetic_energy])
    of_bias, of_all = np.ptp(energies, axis=0)
    assert of_bias > 100
    assert of_all < 2e-3 * of_bias


def test_the_virial_is_that_of_a_strain():
    bias = LamellarBias(
        AMPLITUDES, [[1, 0, 2]], fourier.HarmonicUmbrella(100, 1), normalization="per_volume"
    )
    simulation = melt(bias)
    simulation.always_compute_pressure = True
    simulation.run(0)
    virial = bias.virials.sum(axis=0)

    def energy_at(strain):
        hoomd.update.BoxResize.update(simulation.state, hoomd.Box(7 * (1 + strain), 7, 7))
        bias.set_forces(0)
        return bias.energy

    slope = (energy_at(1e-5) - energy_at(-1e-5)) / 2e-5
    assert_allclose(virial, -slope * np.array([1, 0, 0, 1, 0, 1]), rtol=1e-6, atol=1e-12)


def test_metadynamics_counts_each_step_once_and_s_is_logged():
    hills = fourier.Metadynamics(s_min=-1, s_max=1, sigma=0.05, height=1, stride=5)
    bias = LamellarBias(AMPLITUDES, [[0, 0, 2]], hills)
    simulation = melt(bias, chains=20)
    simulation.operations.tuners[0].trigger = 3  # after sorting, HOOMD asks for forces again
    logger = hoomd.logging.Logger(categories=["scalar"])
    logger.add(bias, quantities=["s"], user_name="order")
    for steps in (0, 7, 0, 13):
        simulation.run(steps)
    assert hills.steps == 20
    assert hills.hills()[-1, 1] == logger.log()["lamina"]["hoomd"]["order"]["s"][0]


def test_a_script_may_set_any_box():
    bias = LamellarBias(AMPLITUDES, [[0, 0, 2]], fourier.HarmonicUmbrella(0))
    simulation = melt(bias, chains=20)
    simulation.operations.integrator.methods = []
    simulation.run(1)
    before = bias.s
    hoomd.update.BoxResize.update(simulation.state, hoomd.Box.cube(12))
    simulation.run(1)
    assert_allclose(bias.s, before)


def test_an_unknown_type_is_named():
    simulation = melt(LamellarBias({"C": 1}, [[0, 0, 1]], fourier.HarmonicUmbrella(1)), chains=20)
    with pytest.raises(ValueError, match="'C'"):
        simulation.run(0)
