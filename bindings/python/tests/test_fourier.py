import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from lamina import fourier

BOX = fourier.Box(7, 8, 9, xy=0.3, xz=-0.2, yz=0.1)
MILLER = np.array([[1, 0, 0], [2, -3, 1], [0, 0, 4]])
Q = 2 * np.pi * MILLER @ np.linalg.inv(BOX.cell)
TOLERANCE = {"float32": 1e-3, "float64": 1e-11}


def particles(random, dtype="float64", count=301):
    return random.uniform(-9, 9, (count, 3)).astype(dtype), random.normal(size=count).astype(dtype)


def exact_modes(positions, weights):
    return weights @ np.exp(1j * positions @ Q.T)


def exact_forces(positions, weights):
    return weights[:, None] * np.sin(positions @ Q.T) @ Q / len(positions)


@pytest.mark.parametrize("dtype", TOLERANCE)
@pytest.mark.parametrize("vectors", [{"miller": MILLER}, {"wave_vectors": Q}])
def test_one_call_forms_are_numpys(library, random, dtype, vectors):
    positions, weights = particles(random, dtype)
    given = {"box": BOX, "weights": library.put(weights), **vectors}
    rho = library.get(fourier.modes(library.put(positions), **given))
    assert rho.real.dtype == dtype
    assert_allclose(rho, exact_modes(positions, weights), atol=TOLERANCE[dtype])
    s = fourier.order_parameter(library.put(positions), **given)
    assert_allclose(float(s), rho.real.sum() / len(positions), atol=TOLERANCE[dtype] / 100)
    forces = library.get(fourier.forces(library.put(positions), **given))
    assert_allclose(forces, exact_forces(positions, weights), atol=TOLERANCE[dtype] / 100)


@pytest.mark.parametrize("dtype", ["int16", "int32", "uint32", "int64"])
def test_types_pick_amplitudes(library, random, dtype):
    positions, _ = particles(random)
    types, amplitudes = random.integers(0, 3, len(positions)).astype(dtype), [1, -0.5, 2]
    rho = fourier.modes(
        library.put(positions), BOX, miller=MILLER, types=library.put(types), amplitudes=amplitudes
    )
    assert_allclose(library.get(rho), exact_modes(positions, np.take(amplitudes, types)))


def test_out_is_written_or_added_to(library, random):
    positions, weights = particles(random)
    plan = fourier.Plan(BOX, miller=MILLER)
    out = library.put(np.ones_like(positions)) if library.is_writable else np.ones_like(positions)
    assert plan.forces(library.put(positions), 2, weights=weights, out=out, accumulate=True) is out
    written = library.get(out) if library.is_writable else out
    assert_allclose(written, 1 + 2 * exact_forces(positions, weights))
    with pytest.raises(TypeError, match="accumulate"):
        plan.forces(positions, accumulate=True)


def test_an_umbrella_gives_s_its_energy_and_its_forces(library, random):
    positions, weights = particles(random)
    plan = fourier.Plan(BOX, wave_vectors=Q)
    step = plan.biased_step(
        library.put(positions), fourier.HarmonicUmbrella(10, 0.5), weights=weights, virial=True
    )
    s = exact_modes(positions, weights).real.sum() / len(positions)
    forces = 10 * (s - 0.5) * exact_forces(positions, weights)
    assert_allclose([step.s, step.energy], [s, 5 * (s - 0.5) ** 2])
    assert_allclose(library.get(step.forces), forces, atol=1e-13)
    assert_allclose(library.get(step.virial), forces.T @ positions, atol=1e-11)


def test_mode_forces_are_the_gradient(library, random):
    positions, _ = particles(random, count=5)
    plan = fourier.Plan(BOX, miller=MILLER)

    def energy_and_derivatives(at):
        return fourier.squared_modes(plan.modes(library.put(at)), 0.5)

    forces = plan.mode_forces(library.put(positions), energy_and_derivatives(positions)[1])
    move = 1e-6 * random.normal(size=positions.shape)
    ahead, behind = (float(energy_and_derivatives(positions + d)[0]) for d in (move, -move))
    assert_allclose(np.sum(library.get(forces) * move), (behind - ahead) / 2, rtol=1e-6)


def test_metadynamics_resumes_without_a_seam(random, tmp_path):
    options = {"s_min": -1, "s_max": 1, "sigma": 0.1, "height": 0.5, "stride": 2}
    first, second = fourier.Metadynamics(**options), fourier.Metadynamics(**options)
    plan = fourier.Plan(BOX, miller=MILLER)
    visited = [plan.biased_step(particles(random)[0], first).s for _ in range(6)]
    assert_allclose(first.hills()[:, 1], visited[1::2])
    second.restore(first.save())
    positions, _ = particles(random)
    assert_array_equal(*(plan.biased_step(positions, bias).forces for bias in (first, second)))
    s, free_energy = second.free_energy()
    assert abs(s[free_energy.argmin()]) < 0.2
    second.write_hills(tmp_path / "HILLS")
    assert_allclose(np.loadtxt(tmp_path / "HILLS")[:, 1], visited[1::2])


def test_waves_follow_a_flip_and_a_restart(random):
    positions, _ = particles(random)
    plan = fourier.Plan(fourier.Box(8, 8, 8, 0.5), miller=MILLER)
    before = plan.modes(positions)
    plan.follow_box(fourier.Box(8, 8, 8, -0.5))
    restarted = fourier.Plan(pickle.loads(pickle.dumps(plan.box)), miller=MILLER)
    restarted.restore_box(pickle.loads(pickle.dumps(plan.box_state())))
    assert_allclose(restarted.modes(positions), before, atol=1e-11)


def test_structure_factor_and_partials(library, random):
    positions, _ = particles(random)
    types = random.integers(0, 2, len(positions))
    miller = fourier.half_space(BOX, 3)
    structure = fourier.StructureFactor(
        BOX, miller=miller, shell_edges=[0, 0.1, 3], partial_types=2
    )
    structure.add_frame(library.put(positions), types=library.put(types), amplitudes=[1, 1])
    waves = np.exp(1j * positions @ structure.wave_vectors.T)
    a, b = waves[types == 0].sum(axis=0), waves[types == 1].sum(axis=0)
    total = structure.total()
    assert_allclose(total.values, abs(a + b) ** 2 / len(positions), atol=1e-10)
    assert_allclose(total.means, [np.nan, total.values.mean()])
    assert total.counts.tolist() == [0, len(miller)]
    assert_allclose(
        structure.partial(0, 1).values, (a.conj() * b).real / len(positions), atol=1e-10
    )


def test_empty_input_is_valid():
    assert_array_equal(fourier.modes(np.empty((0, 3)), BOX, miller=MILLER), np.zeros(3))
    assert fourier.modes([[1, 2, 3]], BOX, miller=[]).shape == (0,)


@pytest.mark.parametrize(
    ("error", "words", "call"),
    [
        (ValueError, "lx", lambda: fourier.Box(-1, 1, 1)),
        (TypeError, "either miller or", lambda: fourier.Plan(BOX)),
        (TypeError, "float32 or float64", lambda: fourier.Plan(BOX, miller=MILLER, dtype=int)),
        (ValueError, "per_volume", lambda: fourier.Plan(BOX, miller=MILLER, normalization="V")),
        (ValueError, "positions", lambda: fourier.modes(np.ones((4, 2)), BOX, miller=MILLER)),
        (ValueError, "weights", lambda: fourier.modes(Q, BOX, miller=MILLER, weights=[1, 2])),
    ],
)
def test_bad_input_is_named(error, words, call):
    with pytest.raises(error, match=words):
        call()
