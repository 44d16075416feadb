"""Time calls with a plan through Python, in each array library that is installed.

The workloads are those of `c/cpp/...` in lamina_bench, and are timed in the same way.
"""

import importlib.util
import statistics
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import lamina
from lamina import fourier, lb

Put = Callable[[Any], Any]
COUNT = 1000


def libraries() -> Iterator[tuple[str, Put]]:
    yield "numpy", np.asarray
    if lamina.backend != "Cuda":
        return
    for name in ("cupy", "torch", "jax"):
        if importlib.util.find_spec(name):
            module = importlib.import_module("jax.numpy" if name == "jax" else name)
            options = {"device": "cuda"} if name == "torch" else {}
            yield name, lambda array: module.asarray(array, **options)  # noqa: B023


def workloads(put: Put, can_write: bool) -> Iterator[tuple[str, Callable[[], object]]]:
    positions, forces = (put(np.zeros((COUNT, 3), "float32")) for _ in range(2))
    kinds = {"types": put(np.zeros(COUNT, "int32")), "amplitudes": put(np.full(1, 0.5, "float32"))}
    plan = fourier.Plan(fourier.Box(9, 9, 9), miller=[0, 0, 3], dtype="float32")
    umbrella = fourier.HarmonicUmbrella(8)
    assert abs(plan.biased_step(positions, umbrella, **kinds).energy - 1) < 1e-5
    yield "umbrella_step", lambda: plan.biased_step(positions, umbrella, **kinds)
    if can_write:
        yield (
            "umbrella_step, out=",
            lambda: plan.biased_step(positions, umbrella, **kinds, out=forces),
        )
        pdfs = put(np.full((19, 10, 10, 10), 1 / 19, "float32"))
        pdfs = pdfs.swapaxes(0, 3).swapaxes(1, 2)
        yield "collide", lambda: lb.collide(pdfs, omega=1.0)


def microseconds(call: Callable[[], object], calls: int = 2000) -> float:
    times = []
    for _ in range(7):
        start = time.perf_counter()
        for _ in range(calls):
            call()
        lamina.synchronize()
        times.append((time.perf_counter() - start) / calls * 1e6)
    return statistics.median(times)


if __name__ == "__main__":
    for library, put in libraries():
        for name, call in workloads(put, library != "jax"):
            print(f"{library:6} {name:22} {microseconds(call):8.1f} µs")
