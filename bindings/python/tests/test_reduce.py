import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lamina

DTYPES = ["float32", "float64", "complex64", "complex128", "int32", "int64"]


def numbers(random, shape, dtype):
    real, imaginary = random.normal(size=(2, *shape)) * 100
    return (real + 1j * imaginary if dtype.startswith("complex") else real).astype(dtype)


def widened(array):
    return array.astype(np.result_type(array.dtype.kind + "8" if array.dtype.kind != "c" else "D"))


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("count", [0, 1, 70_001])
def test_sum_and_dot_are_numpys(library, random, dtype, count):
    x, y = numbers(random, (2, count), dtype)
    total = lamina.sum(library.put(x))
    assert type(total) is type(widened(x).sum().item())
    assert_allclose(total, widened(x).sum(), rtol=1e-11)
    assert_allclose(
        lamina.dot(library.put(x), library.put(y)), np.vdot(widened(x), widened(y)), rtol=1e-5
    )


def test_sum_takes_any_shape(library, random):
    x = random.normal(size=(5, 7, 3))
    assert_allclose(lamina.sum(library.put(x)[:, 1:, ::2]), math.fsum(x[:, 1:, ::2].flat))


def test_dot_promotes_as_numpy_does(library):
    x, y = np.array([1, 2, 3], np.int32), np.array([0.5, 0.25, 2.0])
    assert lamina.dot(library.put(x), library.put(y)) == 7


@pytest.mark.parametrize("dtype", DTYPES)
def test_sum_columns(library, random, dtype):
    x = numbers(random, (1001, 5), dtype)
    sums = library.get(lamina.sum_columns(library.put(x), 4))
    assert_allclose(sums, widened(x)[:, :4].sum(axis=0), rtol=1e-11)


def test_scale_works_in_place(library):
    x = library.put(np.arange(6.0))
    if not library.is_writable:
        with pytest.raises(TypeError, match="written in place"):
            lamina.scale(x, 2)
        return
    lamina.scale(x[::2], 0.5)
    assert_array_equal(library.get(x), [0, 1, 1, 3, 2, 5])


def test_scale_does_not_truncate():
    with pytest.raises(TypeError, match="cannot hold"):
        lamina.scale(np.arange(3), 0.5)


def test_fixed_point_goes_there_and_back(library):
    x = np.array([1.5, -2.25, 0.0])
    fixed = lamina.to_fixed_point(library.put(x))
    assert_array_equal(library.get(fixed), x * 2**32)
    assert_array_equal(library.get(lamina.from_fixed_point(fixed)), x)
    with pytest.raises(ValueError, match="fixed"):
        lamina.to_fixed_point([1e30])
