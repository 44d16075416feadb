"""The summary, the tables and the plot."""

import csv
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from lamina import gauge
from lamina._types import NumPyArray
from lamina.measure.ensemble import Measured


def summary(members: list[Measured], scales: gauge.FlowScales | None) -> dict[str, gauge.Estimate]:
    series = {
        "plaquette": [member.plaquette for member in members],
        "Re Polyakov": [member.polyakov_loop.real for member in members],
        "Im Polyakov": [member.polyakov_loop.imag for member in members],
        "|Polyakov|": [abs(member.polyakov_loop) for member in members],
        "Q": [member.charge for member in members],
        "Q^2": [member.charge**2 for member in members],
    }
    results = {name: gauge.estimate(values) for name, values in series.items()}
    found = {"t0/a^2": scales.t0, "w0/a": scales.w0} if scales else {}
    return results | {name: scale for name, scale in found.items() if scale}


def line_of(name: str, result: gauge.Estimate) -> str:
    if np.isnan(result.error):
        return f"{name:12}{result.value:14.9f}"
    doubt = "" if result.is_reliable else "; too few files to trust the error"
    spread = f"+- {result.error:.9f}  (autocorrelation time {result.tau:.1f}{doubt})"
    return f"{name:12}{result.value:14.9f} {spread}"


def flow_curve(members: list[Measured]) -> NumPyArray:
    """Return rows of t, the mean of t^2 E, and its error."""
    rows = []
    for records in zip(*(member.flow for member in members), strict=True):
        mean = gauge.estimate([record.time**2 * record.clover.energy_density for record in records])
        rows.append((records[0].time, mean.value, mean.error))
    return np.array(rows)


def write_members(path: Path, members: list[Measured]) -> None:
    with path.open("w", newline="", encoding="utf-8", errors="surrogateescape") as file:
        table = csv.writer(file)
        table.writerow(["file", "plaquette", "polyakov_re", "polyakov_im", "Q"])
        for member in members:
            loop = member.polyakov_loop
            table.writerow([member.path, member.plaquette, loop.real, loop.imag, member.charge])


def write_curve(path: Path, curve: NumPyArray) -> None:
    np.savetxt(path, curve, fmt="%.10g", delimiter=",", header="t,t2E,error", comments="")


def write_plot(path: Path, curve: NumPyArray, t0: gauge.Estimate | None, count: int) -> None:
    time, mean, error = curve.T
    with matplotlib.rc_context({"text.parse_math": False}):
        figure = Figure(figsize=(7, 4), layout="constrained")
        axes = figure.subplots()
        axes.plot(time, mean, label=f"mean of {count} configuration{'s' * (count > 1)}")
        axes.fill_between(time, mean - error, mean + error, alpha=0.3)
        axes.axhline(0.3, color="0.5", linewidth=0.8)
        if t0:
            spread = "" if np.isnan(t0.error) else f" ± {t0.error:.4f}"
            axes.plot(t0.value, 0.3, "o", label=f"t₀/a² = {t0.value:.4f}{spread}")
        axes.set(xlabel="flow time t/a²", ylabel="t² ⟨E⟩", xlim=(0, None), ylim=(0, None))
        axes.grid(alpha=0.3)
        axes.legend(loc="lower right")
        figure.savefig(path, dpi=130)
