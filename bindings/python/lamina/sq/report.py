"""The table and the plot."""

import csv
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from lamina._types import NumPyArray
from lamina.sq.average import Curves


def _named_partials(curves: Curves, names: list[str]) -> dict[str, NumPyArray]:
    return {f"S_{names[a]}_{names[b]}": values for (a, b), values in curves.partials.items()}


def write_table(path: Path, curves: Curves, names: list[str]) -> None:
    columns = {"q": curves.q, "vectors": curves.vectors, "S": curves.total}
    columns |= _named_partials(curves, names)
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(columns)
        table.writerows(zip(*(values.tolist() for values in columns.values()), strict=True))


def write_plot(path: Path, curves: Curves, names: list[str], title: str) -> None:
    with matplotlib.rc_context({"text.parse_math": False}):
        figure = Figure(figsize=(7, 4.5), layout="constrained")
        axes = figure.subplots()
        axes.plot(curves.q, curves.total, color="black", linewidth=2, label="S")
        for label, values in _named_partials(curves, names).items():
            axes.plot(curves.q, values, linewidth=1.2, label=label)
        axes.set(xlabel="q", ylabel="S(q)", title=title, xlim=(0, None))
        axes.grid(alpha=0.3)
        axes.legend(ncols=1 + len(curves.partials) // 10)
        figure.savefig(path, dpi=150)
