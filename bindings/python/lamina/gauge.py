"""SU(3) gauge fields: actions and their force, HMC, the gradient flow, and configuration files."""

from lamina._core.gauge import *  # noqa: F403
