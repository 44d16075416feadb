"""Run by test_process.py, with Lamina's "own" MPI or with collectives "borrowed" from mpi4py."""

import sys

import numpy as np
import pytest
from mpi4py import MPI
from numpy.testing import assert_allclose, assert_array_equal

import lamina
from lamina import fourier, gauge, lb

comm = MPI.COMM_WORLD
if sys.argv[1] == "borrowed":
    lamina._core.mpi_vendor = "another"

positions = np.random.default_rng(1).uniform(size=(101, 3))
own = positions[comm.rank :: comm.size]
assert_allclose(lamina.sum(own, comm=comm), positions.sum())
modes = {"box": fourier.Box(1, 1, 1), "miller": [[1, 2, 3]]}
assert_allclose(fourier.modes(own, **modes, comm=comm), fourier.modes(positions, **modes))
# A bad argument on one rank is an error on all.
with pytest.raises((TypeError, ValueError)):
    fourier.Plan(**modes, comm=comm).modes("text" if comm.rank == 1 else own)

if lamina._core.mpi_vendor == MPI.get_vendor()[0]:
    whole, part = (
        lb.Fluid((8, 6, 4), viscosity=0.1, shear=lb.linear(0.05), comm=c) for c in (None, comm)
    )
    whole.step(9)
    part.step(9)
    block = tuple(slice(first, first + count) for first, count in zip(*part.block, strict=True))
    assert_array_equal(part.velocity(), whole.velocity()[block])

    fields = [gauge.Links(gauge.Lattice((4, 4, 4, 8), comm=c)) for c in (None, comm)]
    for links in fields:
        gauge.hot_start(links, 5)
    assert_allclose(*map(gauge.plaquette, fields))

print("agreed")
