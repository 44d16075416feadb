"""Time dense modes on the host beside finufft, at the same measured error and threads.

Both have their plans built, and take new points in each call. finufft gets its quickest tolerance
and oversampling with an error within 20% of Lamina's, or of its own least if that is larger.
"""

import itertools
import os
import time
from collections.abc import Callable
from typing import Any

import finufft
import numpy as np

from lamina import fourier

THREADS = int(os.environ.setdefault("OMP_NUM_THREADS", str(len(os.sched_getaffinity(0)))))
Modes = Callable[[], Any]


def milliseconds(call: Modes) -> float:
    times: list[float] = []
    while len(times) < 5 or sum(times) < 0.5:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return 1e3 * float(np.median(times))


def by_finufft(positions: Any, weights: Any, index: int, **options: Any) -> Modes:  # noqa: ANN401
    strengths = weights + 0j
    plan = finufft.Plan(1, (2 * index + 1,) * 3, dtype=strengths.dtype, nthreads=THREADS, **options)
    columns = np.ascontiguousarray(positions.T)

    def call() -> Any:  # noqa: ANN401
        plan.setpts(*columns)
        cube = plan.execute(strengths).reshape(-1)
        return cube[len(cube) // 2 + 1 :]  # in the order of half_grid

    return call


def compare(count: int, index: int, dtype: str) -> None:
    random = np.random.default_rng(1)
    positions = random.uniform(-np.pi, np.pi, (count, 3)).astype(dtype)
    weights = random.choice([-1, 1], count).astype(dtype)
    box, miller = fourier.Box(*[2 * np.pi] * 3), fourier.half_grid(index)
    sample = random.choice(len(miller), 100, replace=False)
    exact = fourier.modes(
        positions.astype(float), box, wave_vectors=miller[sample], weights=weights
    )

    def error(call: Modes) -> float:
        return float(np.linalg.norm(call()[sample] - exact) / np.linalg.norm(exact))

    plan = fourier.Plan(box, miller=miller, dtype=dtype)

    def ours() -> Any:  # noqa: ANN401
        return plan.modes(positions, weights=weights)

    our_error = error(ours)
    tolerances = 10.0 ** -np.arange(*((4, 7.1) if dtype == "float32" else (11, 15.1)), 0.5)
    trials = []
    for oversampling in (2.0, 1.5, 1.25):
        for tolerance in tolerances:
            try:
                theirs = by_finufft(
                    positions, weights, index, eps=tolerance, upsampfac=oversampling
                )
                reached = error(theirs)
            except RuntimeError:  # a tolerance that it cannot reach
                break
            trials.append((max(reached, our_error), milliseconds(theirs), reached))
            if trials[-1][0] == our_error:
                break
    least = min(trials)[0]
    their_time, their_error = min(trial[1:] for trial in trials if trial[0] <= 1.2 * least)
    our_time = milliseconds(ours)
    print(
        f"{dtype} N={count:<8} {2 * index + 1}³  Lamina {our_time:7.2f} ms {our_error:.0e}"
        f"  finufft {their_time:7.2f} ms {their_error:.0e}  {their_time / our_time:.1f}×",
        flush=True,
    )


if __name__ == "__main__":
    for dtype, count, index in itertools.product(("float32", "float64"), (10**6, 10**4), (16, 32)):
        compare(count, index, dtype)
