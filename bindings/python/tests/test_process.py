"""Lamina among threads, signals and other libraries."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import lamina
from lamina import lb


def python(script):
    return subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def test_it_exits_cleanly_with_objects_alive():
    process = python("""
import lamina
fluid = lamina.lb.Fluid((4, 4, 4), viscosity=0.1, shear=lambda time: (0.0, 0.0))
cycle = [fluid, lamina.gauge.Links(lamina.gauge.Lattice((2, 2, 2, 2)))]
cycle.append(cycle)
fluid.step(3)
""")
    assert (*process.communicate(timeout=200), process.returncode) == ("", "", 0)


@pytest.mark.parametrize("steps", [10, 10**12])
def test_it_exits_cleanly_with_a_thread_in_a_call(steps):
    process = python(f"""
import threading, lamina
fluid, running = lamina.lb.Fluid((16, 16, 16), viscosity=0.1), threading.Event()
def loop():
    while True:
        running.set()
        fluid.step({steps})
threading.Thread(target=loop, daemon=True).start()
running.wait()
""")
    assert (*process.communicate(timeout=200), process.returncode) == ("", "", 0)


def test_importing_loads_no_mpi():
    process = python("import lamina; lamina.sum([1]); print(open('/proc/self/maps').read())")
    libraries = process.communicate(timeout=200)[0]
    assert "_core" in libraries
    assert "libmpi" not in libraries


@pytest.mark.parametrize(
    "endless",
    [
        "fluid.step(10**12)",
        "gauge.Flow(lattice).step(links, 1e-3, 2**31 - 1)",
        "gauge.Hmc(lattice, gauge.wilson(), beta=6, steps=10**6).trajectory(links, 0)",
    ],
)
def test_ctrl_c_stops_a_long_call(endless):
    process = python(f"""
import signal, threading
from lamina import gauge, lb
signal.signal(signal.SIGINT, signal.default_int_handler)
fluid, lattice = lb.Fluid((32, 32, 32), viscosity=0.1), gauge.Lattice((8, 8, 8, 8))
links = gauge.Links(lattice)
try:
    threading.Timer(0.3, print, ["running"], dict(flush=True)).start()
    {endless}
except KeyboardInterrupt:
    print(round(fluid.totals().mass), round(links.distance_from_su3(), 6))
""")
    try:
        # Only a call that has released the GIL lets the timer's thread print.
        assert process.stdout.readline() == "running\n"
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=100) == ("32768 0.0\n", "")
    finally:
        process.kill()


def test_threads_may_call_at_once():
    barrier = threading.Barrier(4, timeout=60)

    def work(number):
        fluid = lb.Fluid((8, 8, 8), viscosity=0.1, density=number)
        barrier.wait()
        return [(fluid.step(), lamina.sum(fluid.density()))[1] for _ in range(20)]

    with ThreadPoolExecutor(4) as pool:
        for number, masses in enumerate(pool.map(work, range(1, 5)), 1):
            np.testing.assert_allclose(masses, 512 * number)


@pytest.mark.parametrize("route", ["own", "borrowed"])
def test_two_ranks_agree_with_one(route):
    pytest.importorskip("mpi4py")
    mpiexec = os.environ.get("LAMINA_MPIEXEC", "")
    if not Path(mpiexec).is_file():
        pytest.skip("there is no mpiexec")
    script = Path(__file__).with_name("on_two_ranks.py")
    result = subprocess.run(
        [mpiexec, "-n", "2", sys.executable, "-m", "mpi4py", script, route],
        env=os.environ
        | {
            "OMP_NUM_THREADS": "1",
            "OMPI_ALLOW_RUN_AS_ROOT": "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
            "OMPI_MCA_rmaps_base_oversubscribe": "1",
            "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
        },
        capture_output=True,
        text=True,
        timeout=200,
    )
    assert (result.returncode, result.stdout.count("agreed")) == (0, 2), result.stderr
