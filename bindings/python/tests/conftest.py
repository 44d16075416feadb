"""The array libraries that the tests run with, and the reference cases."""

import contextlib
import json
import os
from pathlib import Path

import numpy as np
import pytest

import lamina

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


class Library:
    """Moves arrays to and from one library."""

    def __init__(self, name, put, get, array_class):
        self.name, self.put, self._get, self._class = name, put, get, array_class
        self.is_writable = name != "jax"

    def get(self, array):
        assert isinstance(array, self._class), f"a {type(array)} is not an array of {self.name}"
        return self._get(array)


@contextlib.contextmanager
def numpy_library():
    yield Library("numpy", np.array, np.array, np.ndarray)


@contextlib.contextmanager
def cupy_library():
    cupy = pytest.importorskip("cupy")
    with cupy.cuda.Stream(non_blocking=True):
        yield Library("cupy", cupy.array, cupy.asnumpy, cupy.ndarray)


@contextlib.contextmanager
def torch_library():
    torch = pytest.importorskip("torch")
    with torch.cuda.stream(torch.cuda.Stream()):
        yield Library(
            "torch",
            lambda array: torch.from_numpy(np.array(array)).cuda(),
            lambda tensor: tensor.cpu().numpy(),
            torch.Tensor,
        )


@contextlib.contextmanager
def jax_library():
    jax = pytest.importorskip("jax")
    jax.config.update("jax_enable_x64", True)
    yield Library("jax", jax.numpy.array, np.array, jax.Array)


ON_GPU = [cupy_library, torch_library, jax_library] if lamina.backend == "Cuda" else []


@pytest.fixture(params=[numpy_library, *ON_GPU])
def library(request):
    """Those on a GPU work on a stream that does not wait for the default one."""
    with request.param() as chosen:
        yield chosen


@pytest.fixture
def random():
    return np.random.default_rng(2027)


@pytest.fixture
def cases():
    """Return a function from a kind to its cases, each with its folder."""
    if not os.environ.get("LAMINA_CASES"):
        pytest.skip("LAMINA_CASES is not set")

    def as_array(entry):
        is_array = entry.keys() == {"shape", "data"}
        return np.reshape(entry["data"], entry["shape"]) if is_array else entry

    def of_kind(kind):
        every = [
            json.loads(path.read_text(), object_hook=as_array) | {"folder": path.parent}
            for path in sorted(Path(os.environ["LAMINA_CASES"]).rglob("*.json"))
        ]
        found = [case for case in every if case["kind"] == kind]
        assert every, "LAMINA_CASES holds no case"
        if not found:
            pytest.skip(f"there is no case of the kind {kind}")
        return found

    return of_kind
