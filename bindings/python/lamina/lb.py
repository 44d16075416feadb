"""Lattice Boltzmann with Lees-Edwards shear: a whole Fluid, and kernels for your own fields."""

from lamina._core.lb import *  # noqa: F403
from lamina._types import PlaneAverages as PlaneAverages
from lamina._types import Totals as Totals
from lamina._types import WallForces as WallForces
