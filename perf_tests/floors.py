"""Time the Python calls on NumPy arrays of odd sizes, against the time to move their bytes once.

The floor counts memory alone, so a call that is bound by arithmetic lies far above it.
"""

import argparse
import re
import tempfile
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import lamina
from lamina import fourier, gauge, lb

#: A name, the bytes that the call must read and write, and the call.
Case = tuple[str, float, Callable[[], object]]

FLUIDS = {"small": (7, 5, 9), "odd": (37, 21, 53), "large": (150, 110, 131)}
LATTICES = {"small": (4, 2, 4, 6), "odd": (10, 6, 14, 6), "large": (20, 18, 14, 22)}
PARTICLES = {"small": 37, "odd": 20_011, "large": 2_000_003}

random = np.random.default_rng(1)


def seconds(call: Callable[[], object]) -> float:
    once = timeit.timeit(call, number=1)
    number = max(1, int(0.01 / once))
    return min(timeit.repeat(call, number=number, repeat=3)) / number


def fluid_cases(size: str, dtype: str, folder: Path) -> Iterator[Case]:
    shape = FLUIDS[size]
    fluid = lb.Fluid(shape, viscosity=0.1, shear=lb.linear(0.01), dtype=dtype)
    density, velocity = fluid.density(), fluid.velocity()
    stress, populations = fluid.stress(), fluid.populations()
    field = density.nbytes
    yield "step", 38 * field, fluid.step
    yield "density", 20 * field, lambda: fluid.density(out=density)
    yield "velocity", 22 * field, lambda: fluid.velocity(out=velocity)
    yield "stress", 28 * field, lambda: fluid.stress(out=stress)
    yield "populations", 38 * field, lambda: fluid.populations(out=populations)
    yield "set_populations", 38 * field, lambda: fluid.set_populations(populations)
    yield "initialize", 23 * field, lambda: fluid.initialize(density, velocity)
    yield "totals", 19 * field, fluid.totals
    yield "plane_averages", 19 * field, lambda: fluid.plane_averages("y")
    yield "collide", 38 * field, lambda: lb.collide(populations, omega=1.2, ghost_layers=0)
    yield "save", 38 * field, lambda: fluid.save(folder / size)
    yield "load", 38 * field, lambda: lb.Fluid.load(folder / size)
    yield "write_vtk", 32 * field, lambda: fluid.write_vtk(folder / "fluid.vti")

    points = random.uniform(0, shape, (density.size // 100, 3)).astype(dtype)
    rest, drags = np.zeros_like(points), np.empty_like(points)
    yield "velocity_at", 30 * points.nbytes, lambda: fluid.velocity_at(points, out=drags)
    coupled = 38 * field + 3 * points.nbytes
    options = {"masses": 1, "friction": 0.1, "out": drags}
    yield "coupled_step", coupled, lambda: fluid.coupled_step(points, rest, **options)

    labels = np.zeros(shape, np.uint8)
    body = lb.sphere([length / 2 for length in shape], min(shape) / 4)
    yield "mark", labels.nbytes, lambda: fluid.mark(labels, body)
    yield "set_walls", 3 * labels.nbytes, lambda: fluid.set_walls(labels)
    yield "walls", 2 * labels.nbytes, lambda: fluid.walls(out=labels)
    yield "step with walls", 38 * field, fluid.step
    yield "wall_forces", labels.nbytes, fluid.wall_forces


def gauge_cases(size: str, dtype: str, folder: Path) -> Iterator[Case]:
    lattice = gauge.Lattice(LATTICES[size])
    links, smeared = gauge.Links(lattice, dtype=dtype), gauge.Links(lattice, dtype=dtype)
    gauge.hot_start(links, seed=1)
    array = links.export_milc()
    field = array.nbytes * 2 / 3
    flow = gauge.Flow(lattice, dtype=dtype)
    yield "export_milc", 2.5 * field, lambda: links.export_milc(out=array)
    yield "import_milc", 3 * field, lambda: links.import_milc(array)
    yield "heat_bath", 2.5 * field, lambda: gauge.heat_bath(links, beta=6, seed=1, sweep=0)
    yield "overrelaxation", 2.5 * field, lambda: gauge.overrelaxation(links)
    yield "plaquette", field, lambda: gauge.plaquette(links)
    yield "polyakov_loop", field / 4, lambda: gauge.polyakov_loop(links)
    yield "clover_slices", field, lambda: gauge.clover_slices(links)
    yield "wilson_loops 2x2", field, lambda: gauge.wilson_loops(links, 2, 2)
    for kind in gauge.Stout(0.1), gauge.Ape(0.5), gauge.Hyp():
        smearer = gauge.Smearer(lattice, kind, dtype=dtype)
        yield type(kind).__name__, 2.5 * field, partial(smearer.apply, smeared, links)
    yield "stout in one call", 2.5 * field, lambda: gauge.stout(links, 0.1)
    yield "Flow.step", 7 * field, lambda: flow.step(smeared, 0.01)
    for name in "nersc", "openqcd":
        yield (
            f"write {name}",
            3 * field,
            partial(gauge.write, folder / (size + name), links, format=name),
        )
        yield f"read {name}", 3 * field, partial(gauge.read, folder / (size + name), dtype=dtype)


def fourier_cases(size: str, dtype: str, _folder: Path) -> Iterator[Case]:
    box = fourier.Box(11, 13, 17, xy=0.1)
    points = random.uniform(0, 11, (PARTICLES[size], 3)).astype(dtype)
    forces, types = np.empty_like(points), np.arange(len(points)) % 2
    kinds: dict[str, Any] = {"types": types, "amplitudes": np.array([1, -1], dtype)}
    plan = fourier.Plan(box, miller=[[0, 0, 3], [1, 2, 0]], dtype=dtype)
    hills = fourier.Metadynamics(s_min=-2, s_max=2, sigma=0.02, height=1, stride=100)
    read = points.nbytes + types.nbytes
    yield "Plan.modes", read, lambda: plan.modes(points, **kinds)
    yield "Plan.forces", read + forces.nbytes, lambda: plan.forces(points, 1, out=forces, **kinds)
    step = partial(plan.biased_step, points, hills, out=forces, **kinds)
    yield "Plan.biased_step", 2 * read + forces.nbytes, step
    yield "sum", points.nbytes, lambda: lamina.sum(points)
    yield "sum_columns", points.nbytes, lambda: lamina.sum_columns(points)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dtype", default="float64")
    parser.add_argument("--filter", default="", help="a regular expression for the calls")
    options = parser.parse_args()
    array = np.ones(1 << 25)
    bandwidth = 2 * array.nbytes / seconds(lambda: lamina.scale(array, 1))
    print(f"Memory moves {bandwidth / 1e9:.1f} GB/s. Microseconds, and times the floor:")
    print(f"{'':22}" + "".join(f"{size:>20}" for size in FLUIDS))
    with tempfile.TemporaryDirectory() as folder:
        for cases in fluid_cases, gauge_cases, fourier_cases:
            columns = [cases(size, options.dtype, Path(folder)) for size in FLUIDS]
            for row in zip(*columns, strict=True):
                if re.search(options.filter, row[0][0]):
                    times = [(seconds(call), moved / bandwidth) for _, moved, call in row]
                    cells = [f"{1e6 * time:11,.0f} {time / floor:7.1f}×" for time, floor in times]
                    print(f"{row[0][0]:22}" + "".join(cells), flush=True)


if __name__ == "__main__":
    main()
