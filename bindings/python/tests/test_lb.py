import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from lamina import lb

SIZE = (6, 8, 5)


def stirred(random, **parameters):
    fluid = lb.Fluid(SIZE, viscosity=0.1, **parameters)
    fluid.initialize(1.0, (0.02 * random.normal(size=(*SIZE, 3))).astype(fluid.dtype))
    return fluid


def test_shear_gives_couette_flow():
    fluid = lb.Fluid(SIZE, viscosity=0.1, shear=lb.linear(0.05))
    fluid.step(600)
    u = fluid.velocity()
    assert (type(u), u.shape, u.dtype) == (np.ndarray, (*SIZE, 3), np.float64)
    assert_allclose(u[2, :, 3, 0], 0.05 * ((np.arange(8) + 0.5) / 8 - 0.5), atol=1e-9)
    assert_allclose(fluid.plane_averages().velocity, u.mean(axis=(0, 2)), atol=1e-14)
    assert_allclose(fluid.stress()[..., 0, 1], 0.1 * 0.05 / 8, rtol=1e-3)
    assert_allclose(fluid.totals().mass, np.prod(SIZE))


def test_fields_are_moments_of_the_populations(library, random):
    fluid = stirred(random)
    pdfs = lb.weights() * random.uniform(0.9, 1.1, (*SIZE, 19))
    fluid.set_populations(library.put(pdfs))
    assert_allclose(fluid.populations(), pdfs)
    streamed = np.stack(
        [np.roll(pdfs[..., i], c, (0, 1, 2)) for i, c in enumerate(lb.lattice_velocities())], -1
    )
    assert_allclose(fluid.density(), streamed.sum(axis=-1))
    if library.is_writable:
        u = library.get(fluid.velocity(out=library.put(np.empty((*SIZE, 3)))))
        assert_allclose(u, streamed @ lb.lattice_velocities() / fluid.density()[..., None])


def test_a_function_serves_as_a_protocol():
    ours = lb.Fluid(SIZE, viscosity=0.1, shear=lb.linear(0.05))
    theirs = lb.Fluid(SIZE, viscosity=0.1, shear=lambda time: (0.05 * time, 0.05))
    ours.step(7)
    theirs.step(7)
    assert_array_equal(ours.velocity(), theirs.velocity())


def test_a_protocols_exception_comes_through():
    def protocol(time):
        return 0.0, 0.01 / (3 - min(time, 3))

    fluid = lb.Fluid(SIZE, viscosity=0.1, shear=protocol)
    with pytest.raises(ZeroDivisionError):
        fluid.step(10)
    with pytest.raises(TypeError, match="displacement, velocity"):
        lb.Fluid(SIZE, viscosity=0.1, shear=lambda time: 0.01 * time).step()


@pytest.mark.parametrize(("dtype", "storage"), [("float64", "full"), ("float32", "half")])
def test_a_checkpoint_resumes_bit_for_bit(random, dtype, storage):
    parameters = {"shear": lb.oscillatory(1, 0.02), "kT": 1e-5, "dtype": dtype, "storage": storage}
    first, second = stirred(random, **parameters), stirred(random, **parameters)
    first.step(5)
    second.import_state(*pickle.loads(pickle.dumps(first.export_state())))
    first.step(4)
    second.step(4)
    assert_array_equal(first.populations(), second.populations())


def test_forces_add_momentum():
    fluid = lb.Fluid(SIZE, viscosity=0.1, force=(1e-4, 0, 0))
    fluid.set_force_field(np.broadcast_to([0, 0, 2e-4], (*SIZE, 3)))
    before = fluid.totals().momentum
    fluid.step(10)
    assert_allclose((fluid.totals().momentum - before) / np.prod(SIZE), [1e-3, 0, 2e-3], atol=1e-15)


def test_ghosts_are_periodic_images(random):
    interior = random.normal(size=(*SIZE, 2))
    layers = [(1, 1)] * 3 + [(0, 0)]
    field = np.pad(interior, layers)
    lb.fill_ghosts(field)
    assert_array_equal(field, np.pad(interior, layers, "wrap"))


def test_errors_have_pythons_classes():
    with pytest.raises(ValueError, match="viscosity"):
        lb.Fluid(SIZE, viscosity=-1)
    with pytest.raises(MemoryError):
        lb.Fluid((1280, 1280, 1280), viscosity=0.1)
    fluid = lb.Fluid(SIZE, viscosity=0.1)
    with pytest.raises(FloatingPointError):
        fluid.set_populations(np.full((*SIZE, 19), np.nan))
        fluid.totals()


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int64, float])
def test_walls_come_from_any_mask(library, dtype):
    fluid = lb.Fluid((4, 6, 3), viscosity=0.25, force=(1e-6, 0, 0))
    mask = np.zeros(fluid.size, dtype)
    mask[:, 0] = 1
    fluid.set_walls(library.put(mask), velocity=(0, 0, 0.01))
    fluid.step(600)
    assert_array_equal(fluid.walls(), mask)
    assert_array_equal(fluid.plane_averages().fluid_nodes, [0, 12, 12, 12, 12, 12])
    assert_allclose(fluid.velocity()[..., 2], 0.01, rtol=1e-3)
    assert_allclose(fluid.wall_forces().total, [[60e-6, 0, 0]], atol=1e-8)
    with pytest.raises(TypeError):
        fluid.wall_forces()[1]
    fluid.clear_walls()
    assert fluid.totals().fluid_nodes == 72


def test_shapes_mark_their_nodes():
    fluid = lb.Fluid((9, 8, 7), viscosity=0.1)
    x, y, z = np.indices(fluid.size) + 0.5
    labels, velocity = fluid.walls(), np.zeros((*fluid.size, 3))
    pipe = ~lb.cylinder((0, 4, 3.5), "x", 3)
    fluid.mark(labels, lb.sphere((0.2, 4, 3), 2), 7)
    fluid.mark(labels, pipe)
    fluid.mark_velocity(velocity, pipe, angular_velocity=(0.01, 0, 0))
    in_ball = np.minimum(abs(x - 0.2), abs(x - 9.2)) ** 2 + (y - 4) ** 2 + (z - 3) ** 2 <= 4
    in_pipe = np.hypot(y - 4, z - 3.5) > 3
    assert_array_equal(labels, np.where(in_pipe, 1, 7 * in_ball))
    assert_allclose(velocity[..., 2], in_pipe * 0.01 * (y - 4))


def test_points_keep_their_precision_and_library(library):
    fluid = lb.Fluid((4, 8, 4), viscosity=0.1, shear=lb.linear(0.04), dtype="float32")
    fluid.initialize_steady_shear()
    assert_allclose(fluid.velocity_at([[1, 22, 1]]), [[0.09, 0, 0]], atol=1e-7)
    place = library.put(np.array([[1.0, 6.0, 1.0]]))
    fluid.spread_forces(place, 0 * place)
    drags = library.get(fluid.coupled_step(place, 0 * place, masses=np.inf, friction=np.float32(2)))
    assert drags.dtype == np.float64
    assert_allclose(drags, [[2 * 0.01 / (1 + 1 / 8), 0, 0]], atol=1e-7)
    with pytest.raises(ValueError, match="position is not finite"):
        fluid.coupled_step(np.nan * place, place, masses=1, friction=1)
        fluid.totals()


def test_a_saved_fluid_goes_on(random, tmp_path):
    first = stirred(random, shear=lb.linear(0.02), dtype="float32")
    first.set_kT(1e-5)
    first.set_viscosity(0.3)
    first.save(tmp_path / "fluid.lb")
    second = lb.Fluid.load(tmp_path / "fluid.lb")
    assert (second.viscosity, second.kT, second.dtype) == (0.3, 1e-5, np.float32)
    first.step(4)
    second.step(4)
    assert_array_equal(first.populations(), second.populations())
    first.write_vtk(tmp_path / "fluid.vti")
    with pytest.raises(OSError, match="not a fluid's checkpoint"):
        lb.Fluid.load(tmp_path / "fluid.vti")
