"""Measures one configuration after the other."""

import math
from pathlib import Path
from typing import NamedTuple

from lamina import gauge

#: The flow time between two records.
INTERVAL = 0.1
_COUPLINGS = ("HMC_ACTION", "HMC_BETA", "HMC_U0")


class Duplicate(Exception):
    """A configuration that is in the ensemble already."""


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
        self._seen: dict[tuple[float, complex], Path] = {}
        self._stated: dict[str, str] = {}
        self._flow: gauge.Flow | None = None

    def add(self, path: Path) -> None:
        """Measure a file, unless it has been measured under another name."""
        links = gauge.read(path, dtype=self._dtype)
        self._require_member(links, gauge.inspect(path).metadata)
        plaquette, polyakov_loop = gauge.plaquette(links), gauge.polyakov_loop(links)
        if (plaquette, polyakov_loop) in self._seen:
            raise Duplicate(f"it repeats {self._seen[plaquette, polyakov_loop]}")
        if self._flow is None:
            self._flow = gauge.Flow(links.lattice, dtype=self._dtype)
            self.anisotropy = links.anisotropy
        self.flow_time = self.flow_time or self._time_for_scales(self._flow, links)
        records = self._advance(self._flow, links, self.flow_time)
        self.members.append(Measured(path, plaquette, polyakov_loop, records))
        self._seen[plaquette, polyakov_loop] = path

    def _require_member(self, links: gauge.Links, metadata: dict[str, str]) -> None:
        if links.distance_from_su3() > 1e-4:
            raise OSError("its links are not SU(3) matrices")
        stated = {"lattice": str(links.lattice.extents), "anisotropy": str(links.anisotropy)}
        stated |= {key: metadata[key] for key in _COUPLINGS if key in metadata}
        for name, value in stated.items():
            if self._stated.get(name, value) != value:
                raise OSError(f"its {name} is {value}, not {self._stated[name]}")
        self._stated |= stated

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
