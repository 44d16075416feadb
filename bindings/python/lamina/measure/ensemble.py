"""Measures one configuration after the other."""

import math
from pathlib import Path
from typing import NamedTuple

from lamina import gauge

#: The flow time between two records.
INTERVAL = 0.1


class Measured(NamedTuple):
    path: Path
    plaquette: float
    polyakov_loop: complex
    flow: list[gauge.FlowRecord]

    @property
    def charge(self) -> float:
        return self.flow[-1].clover.topological_charge


class Ensemble:
    """The first good file decides the lattice, and the flow time if none is given."""

    def __init__(self, flow_time: float | None, tolerance: float, dtype: str) -> None:
        self.members: list[Measured] = []
        self.flow_time = flow_time
        self.anisotropy = 1.0
        self._tolerance = tolerance
        self._dtype = dtype
        self._plan: tuple[gauge.Lattice, gauge.Flow] | None = None

    def read(self, path: Path) -> gauge.Links:
        links = gauge.read(path, dtype=self._dtype)
        if links.distance_from_su3() > 1e-4:
            raise OSError("its links are not SU(3) matrices")
        if self._plan and links.lattice.extents != self._plan[0].extents:
            raise OSError(f"its lattice is {links.lattice.extents}, not {self._plan[0].extents}")
        if self._plan and links.anisotropy != self.anisotropy:
            raise OSError(f"its anisotropy is {links.anisotropy}, not {self.anisotropy}")
        return links

    def add(self, path: Path, links: gauge.Links) -> None:
        if self._plan is None:
            self._plan = links.lattice, gauge.Flow(links.lattice, dtype=self._dtype)
            self.anisotropy = links.anisotropy
        flow = self._plan[1]
        self.flow_time = self.flow_time or self._time_for_scales(flow, links)
        plaquette, polyakov_loop = gauge.plaquette(links), gauge.polyakov_loop(links)
        records = self._advance(flow, links, self.flow_time)
        self.members.append(Measured(path, plaquette, polyakov_loop, records))

    def _advance(self, flow: gauge.Flow, links: gauge.Links, time: float) -> list[gauge.FlowRecord]:
        interval = min(INTERVAL, time / 10)
        return flow.advance(links, time, tolerance=self._tolerance, interval=interval)

    def _time_for_scales(self, flow: gauge.Flow, links: gauge.Links) -> float:
        """Go well past this configuration's scales, unless the smoothing would fill the lattice."""
        longest = max(min(links.lattice.extents[:3]) ** 2 / 32, 1.0)
        trial = gauge.Links(links.lattice, dtype=self._dtype)
        time = 1.0
        while True:
            trial.copy_from(links)
            scales = gauge.flow_scales([self._advance(flow, trial, time)])
            if scales.t0 and scales.w0:
                wanted = 1.4 * max(scales.t0.value, scales.w0.value**2)
                return math.ceil(min(wanted, longest) / INTERVAL) * INTERVAL
            if time >= longest:
                return time
            time = min(2 * time, longest)
