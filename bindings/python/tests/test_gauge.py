import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from lamina import gauge

LATTICE = gauge.Lattice((4, 2, 4, 6))


def hot(seed=1, **options):
    links = gauge.Links(LATTICE, **options)
    gauge.hot_start(links, seed)
    return links


def numpy_plaquette(links):
    u = links.export_sites().reshape(*LATTICE.extents[::-1], 4, 3, 3)

    def two_steps(mu, nu):
        return u[..., mu, :, :] @ np.roll(u[..., nu, :, :], -1, axis=3 - mu)

    planes = itertools.combinations(range(4), 2)
    return np.mean([two_steps(a, b) * two_steps(b, a).conj() for a, b in planes]).real * 3


def test_observables_are_numpys():
    links = hot()
    plaquette = numpy_plaquette(links)
    assert_allclose(gauge.plaquette(links), plaquette)
    assert_allclose(
        (gauge.plaquettes(links).spatial + gauge.plaquettes(links).temporal) / 2, plaquette
    )
    action = gauge.action_value(links, gauge.wilson(), 5.5)
    assert_allclose(action, 5.5 * 6 * LATTICE.volume * (1 - plaquette))
    traces = np.trace(links.export_sites(), axis1=2, axis2=3)
    assert_allclose(gauge.link_trace(links), traces.real.mean() / 3)
    assert gauge.polyakov_loop(gauge.Links(LATTICE)) == 1


@pytest.mark.parametrize("form", ["sites", "milc"])
def test_links_go_out_and_come_back(library, form):
    links, copy = hot(), gauge.Links(LATTICE)
    getattr(copy, f"import_{form}")(library.put(getattr(links, f"export_{form}")()))
    assert_array_equal(copy.export_sites(), links.export_sites())
    assert copy.is_unitary


def test_any_order_of_sites(random):
    links = hot()
    shuffled = random.permutation(LATTICE.volume)
    coordinates = np.array(np.unravel_index(shuffled, LATTICE.extents, order="F")).T
    order = gauge.SiteOrder(LATTICE.extents, coordinates)
    assert_array_equal(links.export_milc(order=order), links.export_sites()[shuffled])


def test_molecular_dynamics_conserves_energy():
    links, momenta, action = hot(), gauge.Momenta(LATTICE), gauge.iwasaki()
    gauge.refresh_momenta(momenta, seed=3, trajectory=0)
    before = gauge.action_value(links, action, 2), gauge.kinetic_energy(momenta)
    gauge.Hmc(LATTICE, action, beta=2, steps=40).integrate(links, momenta, 0.3)
    after = gauge.action_value(links, action, 2), gauge.kinetic_energy(momenta)
    assert abs(sum(after) - sum(before)) < 1e-3 * abs(after[0] - before[0])


def test_hmc_and_the_flow_smooth_a_hot_start():
    links = hot(dtype="float32")
    hmc = gauge.Hmc(LATTICE, gauge.wilson(), beta=6, dtype="float32")
    assert all(hmc.trajectory(links, number, accept="always").accepted for number in range(10))
    assert 0.45 < gauge.plaquette(links) < 0.65
    gauge.Flow(LATTICE, dtype="float32").step(links, 0.05, steps=10)
    assert gauge.plaquette(links) > 0.9


def test_precisions_do_not_mix():
    with pytest.raises(TypeError, match="dtype"):
        gauge.update_links(hot(), gauge.Momenta(LATTICE, dtype="float32"), 0.1)


@pytest.mark.parametrize("name", ["nersc", "ildg", "milc"])
def test_files_go_out_and_come_back(tmp_path, name):
    links, path = hot(), tmp_path / f"configuration.{name}"
    gauge.write(path, links)
    info = gauge.inspect(path)
    assert (info.format, info.extents) == (name, LATTICE.extents)
    assert_allclose(gauge.read(str(path)).export_sites(), links.export_sites(), atol=1e-6)
    path.write_bytes(path.read_bytes()[:-999])
    with pytest.raises(OSError, match="configuration"):
        gauge.read(path)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(OSError, match="nowhere"):
        gauge.read(tmp_path / "nowhere")


def test_smearing_returns_new_links_and_loops_come_as_an_array():
    links = hot()
    rough = gauge.plaquette(links)
    for smeared, kind in [
        (gauge.stout(links, 0.15, steps=2), gauge.Stout(0.15)),
        (gauge.ape(links, 0.45, steps=2, spatial=True), gauge.Ape(0.45, spatial=True)),
        (gauge.hyp(links, steps=2), gauge.Hyp((0.75, 0.6, 0.3))),
    ]:
        assert numpy_plaquette(smeared) > rough + 0.1
        again = hot()
        gauge.Smearer(LATTICE, kind).apply(again, again, 2)
        assert_array_equal(again.export_sites(), smeared.export_sites())
    assert gauge.plaquette(links) == rough
    loops = gauge.wilson_loops(smeared, 2, 3)
    assert loops.shape == (2, 3)
    assert loops[0, 0] == pytest.approx(gauge.plaquettes(smeared).temporal)
    with pytest.raises(ValueError, match="alpha"):
        gauge.ape(links, 3)


def test_a_heat_bath_thermalises_and_the_flow_is_recorded(tmp_path):
    links = gauge.Links(gauge.Lattice((4, 4, 4, 4)), dtype="float32")
    plaquettes = []
    for sweep in range(200):
        gauge.heat_bath(links, beta=6, seed=1, sweep=sweep)
        gauge.overrelaxation(links, 2)
        plaquettes.append(gauge.plaquette(links))
    mean = gauge.estimate(np.array(plaquettes[50:]))
    assert mean.value == pytest.approx(0.59685, abs=4 * mean.error)

    records = gauge.Flow(links.lattice, dtype="float32").advance(links, 0.5, interval=0.25)
    assert [record.time for record in records] == [0, 0.25, 0.5]
    charges = [part.topological_charge for part in gauge.clover_slices(links)]
    assert sum(charges) == pytest.approx(records[-1].clover.topological_charge)
    assert gauge.write(tmp_path / "a.openqcd", links).format == "openqcd"
