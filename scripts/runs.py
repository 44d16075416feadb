"""Read the JSON files that lamina_bench writes."""

import json
import re
import statistics
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BASELINES = ROOT / "perf_tests" / "baselines"
COPY = "copy/array/"
CONTEXT = ("date", "device", "backend", "ranks", "commit")
FIELDS = ("name", "run_name", "run_type", "real_time", "cpu_time", "time_unit", "bytes_per_second")


def plain_name(run_name: str) -> str:
    return re.sub(r"/(manual_time|iterations:\d+)", "", run_name)


@dataclass
class Run:
    """Medians over the repetitions, by benchmark name, in the order of the run."""

    context: dict[str, str]
    microseconds: dict[str, float]
    bytes_per_second: dict[str, float]

    @property
    def copy_bandwidth(self) -> float:
        return next(rate for name, rate in self.bytes_per_second.items() if name.startswith(COPY))

    def share_of_copy(self, name: str) -> str:
        rate = self.bytes_per_second.get(name)
        return f"{rate / self.copy_bandwidth:.0%}" if rate else "-"


def save_compactly(source: Path, target: Path, **more_context: str) -> None:
    """Keep what comparisons need, one repetition to a line, and nothing that names the machine."""
    document = json.loads(source.read_text())
    context = {key: document["context"][key] for key in CONTEXT} | more_context
    entries = [
        json.dumps(
            {
                key: float(f"{entry[key]:.5g}") if isinstance(entry[key], float) else entry[key]
                for key in FIELDS
                if key in entry
            }
        )
        for entry in document["benchmarks"]
        if entry["run_type"] == "iteration"
    ]
    lines = ",\n".join(entries)
    target.write_text(f'{{"context": {json.dumps(context)}, "benchmarks": [\n{lines}\n]}}\n')


def load(path: Path) -> Run:
    document = json.loads(path.read_text(encoding="utf-8-sig"))
    values: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for entry in document["benchmarks"]:
        if entry["run_type"] == "iteration" and not entry.get("error_occurred"):
            for field in entry.keys() & {"real_time", "bytes_per_second"}:
                values[field][plain_name(entry["run_name"])].append(entry[field])
    times, rates = (
        {name: statistics.median(samples) for name, samples in values[field].items()}
        for field in ("real_time", "bytes_per_second")
    )
    return Run(document["context"], times, rates)
