"""Arrays as they come."""

import array

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lamina
from lamina import fourier

BOX = fourier.Box(4, 5, 6)


class OnlyDlpack:
    def __init__(self, inner):
        self.__dlpack__, self.__dlpack_device__ = inner.__dlpack__, inner.__dlpack_device__


def unaligned(x):
    records = np.zeros(len(x), [("flag", "u1"), ("value", x.dtype)])
    records["value"] = x
    return records["value"]


def read_only(x):
    x.flags.writeable = False
    return x


@pytest.mark.parametrize(
    "form",
    [
        list,
        tuple,
        read_only,
        unaligned,
        OnlyDlpack,
        lambda x: x[::-1],
        lambda x: x.astype(">f8"),
        lambda x: x.astype("float16"),
        lambda x: x.astype("uint8"),
        lambda x: x.astype("int16"),
        lambda x: array.array("d", x),
        lambda x: np.broadcast_to(x / 4, (4, 10)),
    ],
)
def test_any_form_of_input_serves(form):
    assert lamina.sum(form(np.arange(10.0))) == 45


@pytest.mark.parametrize("form", [unaligned, lambda x: x[::-1]])
def test_any_form_of_output_is_written(form):
    x = form(np.arange(10.0))
    expected = 3 * x
    lamina.scale(x, 3)
    assert_array_equal(x, expected)


@pytest.mark.parametrize("form", [list, read_only, lambda x: x.astype(">f8")])
def test_no_result_is_written_to_a_copy(form):
    with pytest.raises(TypeError, match="written in place"):
        lamina.scale(form(np.arange(10.0)), 2)


@pytest.mark.parametrize("given", ["text", None, [object()], {}, np.ones(2, np.longdouble)])
def test_what_is_not_numbers_is_refused(given):
    with pytest.raises(TypeError):
        lamina.sum(given)


def test_a_mask_is_not_ignored():
    with pytest.raises(TypeError, match="mask"):
        lamina.sum(np.ma.array([1.0, 2.0], mask=[True, False]))


def test_nothing_narrows_silently(library, random):
    plan = fourier.Plan(BOX, miller=[[1, 0, 0]], dtype="float32")
    positions = random.uniform(size=(10, 3))
    with pytest.raises(TypeError, match="positions = float64: would lose digits"):
        plan.modes(library.put(positions))
    with pytest.raises(TypeError, match="must be real"):
        plan.modes(library.put(positions.astype("complex64")))
    with pytest.raises(TypeError, match="must be float64"):
        fourier.Plan(BOX, miller=[[1, 0, 0]]).forces(positions, out=np.empty((10, 3), "float32"))


def test_what_loses_nothing_is_converted():
    plan = fourier.Plan(BOX, miller=np.array([[1.0, 0.0, 0.0]]), dtype="float32")
    rho = plan.modes([[1, 0.1, 0.2], [2, 0, 0]], types=[0, 1], amplitudes=np.array([1.0, -2.0]))
    assert rho.dtype == np.complex64
    assert_allclose(rho, [2 + 1j], atol=1e-6)


@pytest.mark.parametrize("miller", [[[0.5, 0, 0]], np.array([[np.nan, 0, 0]]), [[2**40, 0, 0]]])
def test_miller_indices_are_whole_and_fit(miller):
    with pytest.raises(ValueError, match="miller|vectors"):
        fourier.Plan(BOX, miller=miller)


def test_strided_arrays_give_the_same_bits(library, random):
    table = random.uniform(size=(4, 600))
    plan = fourier.Plan(BOX, miller=[[1, 2, 3], [0, 1, 0]])
    dense = plan.forces(library.put(np.ascontiguousarray(table.T[::2, :3])))
    assert_array_equal(library.get(plan.forces(library.put(table).T[::2, :3])), library.get(dense))


def test_calls_keep_the_order_of_the_callers_stream(library):
    """On a GPU the products are still running when Lamina is called, and its own work after."""
    plan = fourier.Plan(BOX, miller=[[1, 0, 0]] * 50 + [[0, 0, 0]], normalization="none")
    size = 100 if library.name == "numpy" else 4096
    ones = library.put(np.ones((size, size)))
    for step in range(1, 6):
        weights = ((ones * step) @ ones).reshape(-1)
        positions = (ones * 0).reshape(-1, 4)[:, :3]
        rho = plan.modes(positions, weights=weights[: len(positions)])
        assert_allclose(library.get(rho * 2)[-1], 2 * step * size * len(positions))


def test_pytorch_tensors_in_host_memory():
    torch = pytest.importorskip("torch")
    x = torch.arange(4.0, requires_grad=True)
    assert lamina.sum(x) == 6
    assert lamina.sum(torch.tensor([1 + 2j]).conj()) == 1 - 2j
    y = torch.ones(3)
    lamina.scale(y, 2)
    assert y.tolist() == [2, 2, 2]


def test_the_cuda_array_interface_alone_serves():
    class OnlyInterface:
        def __init__(self, interface):
            self.__cuda_array_interface__ = interface

    if lamina.backend != "Cuda":
        with pytest.raises(TypeError, match="no GPU backend"):
            lamina.sum(OnlyInterface({}))
        return
    cupy = pytest.importorskip("cupy")
    x = cupy.arange(12.0).reshape(4, 3)
    column = OnlyInterface(x[:, 1].__cuda_array_interface__)
    lamina.scale(column, 2)
    assert lamina.sum(column) == 44
    sums = lamina.sum_columns(OnlyInterface(x.__cuda_array_interface__))
    assert sums.get().tolist() == [18, 44, 26]
