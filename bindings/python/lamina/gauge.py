"""SU(3) gauge fields: actions and forces, HMC, the heat bath, smearing, the flow, and files."""

from lamina._core.gauge import *  # noqa: F403
