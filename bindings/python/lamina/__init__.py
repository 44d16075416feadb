"""Simulation kernels for CPUs and GPUs: Fourier modes, lattice Boltzmann and SU(3) gauge fields."""

from lamina import _cpu  # noqa: F401  (it must have its say before the kernels load)

# isort: split
from lamina import fourier, gauge, lb
from lamina._core import (
    backend,
    dot,
    from_fixed_point,
    scale,
    sum,
    sum_columns,
    synchronize,
    to_fixed_point,
)
from lamina._core import version as __version__

__all__ = [
    "__version__",
    "backend",
    "dot",
    "fourier",
    "from_fixed_point",
    "gauge",
    "lb",
    "scale",
    "sum",
    "sum_columns",
    "synchronize",
    "to_fixed_point",
]

# help() lists a compiled class only if its module names it.
for _module in fourier, gauge, lb:
    vars(_module)["__all__"] = [
        name
        for name, member in vars(_module).items()
        if not name.startswith("_") and getattr(member, "__module__", "").startswith("lamina")
    ]
