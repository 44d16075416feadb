"""Rewrite the chart and the tables of docs/performance.md from the runs saved under perf_tests."""

import csv
import re
from dataclasses import dataclass

import matplotlib.pyplot as plt
import runs

FIGURES = runs.ROOT / "perf_tests" / "figures"
PAGE = runs.ROOT / "docs" / "performance.md"
MODULES = {"fourier": "Fourier", "lb": "Lattice Boltzmann", "gauge": "Gauge", "reduce": "Reductions"}
FURTHER = re.compile(r"NOTHING_YET")


@dataclass
class Peer:
    benchmark: str
    name: str
    microseconds: float
    goal: float


def read_peers(module: str) -> list[Peer]:
    with (FIGURES / "peers.csv").open() as table:
        rows = list(csv.reader(table))[1:]
    peers = [Peer(benchmark, name, float(time), float(goal)) for benchmark, name, time, goal in rows]
    return [peer for peer in peers if peer.benchmark.startswith(f"{module}/")]


def figure(microseconds: float) -> str:
    return f"{microseconds:.1f}" if microseconds < 100 else f"{microseconds:,.0f}"


def table(header: list[str], rows: list[list[str]]) -> str:
    rule = ["---", *["---:"] * (len(header) - 1)]
    return "\n".join("| " + " | ".join(row) + " |" for row in [header, rule, *rows])


def node_updates(name: str, microseconds: float) -> str:
    cube = re.search(r"/L:(\d+)$", name)
    return f"{int(cube[1]) ** 3 / microseconds:,.0f}" if cube else "-"


def peer_table(run: runs.Run, module: str) -> str:
    header = ["Benchmark", "µs", "Goal", "Of copy", "Peer", "Peer µs", "Speed-up"]
    rows = []
    for peer in read_peers(module):
        name, time = peer.benchmark, run.microseconds[peer.benchmark]
        goal = f"{peer.goal:,g}" + ("" if time <= peer.goal else " (missed)")
        row = [f"`{name}`", figure(time), goal, run.share_of_copy(name), peer.name]
        row += [figure(peer.microseconds), f"{peer.microseconds / time:.2f}×"]
        if module == "lb":
            row += [node_updates(name, time), node_updates(name, peer.microseconds)]
        rows.append(row)
    return table(header + (["MLUPS", "Peer MLUPS"] if module == "lb" else []), rows)


def further_table(run: runs.Run) -> str:
    rows = [
        [f"`{name}`", figure(time), run.share_of_copy(name)]
        for name, time in run.microseconds.items()
        if FURTHER.fullmatch(name)
    ]
    return table(["Benchmark", "µs", "Of copy"], rows)


def host_table(run: runs.Run) -> str:
    rows = []
    for name, time in run.microseconds.items():
        baseline = "copy/" + name.replace("/step", "") if name.startswith("lb/") else f"plain/{name}"
        if baseline in run.microseconds:
            other = run.microseconds[baseline]
            kind = baseline.split("/")[0]
            rows.append([f"`{name}`", figure(time), kind, figure(other), f"{other / time:.2f}×"])
    return table(["Benchmark", "µs", "Baseline", "Baseline µs", "Speed-up"], rows)


def draw_chart(run: runs.Run) -> None:
    counts = [len(read_peers(module)) for module in MODULES]
    chart = plt.figure(figsize=(13, 7.5), layout="constrained")
    panels = chart.subplot_mosaic(
        [["fourier", module] for module in ("lb", "gauge", "reduce")], height_ratios=counts[1:]
    )
    for (module, title), colour in zip(MODULES.items(), ("C0", "C1", "C2", "C4"), strict=True):
        peers, panel = read_peers(module), panels[module]
        labels = [peer.benchmark.split("/", 1)[1].replace("/", " ") for peer in peers]
        gains = [peer.microseconds / run.microseconds[peer.benchmark] for peer in peers]
        panel.bar_label(panel.barh(labels, gains, color=colour), fmt="%.1f×", padding=2, size=8)
        panel.axvline(1, color="black", linewidth=0.8)
        panel.set_ylim(len(peers) - 0.4, -0.6)
        panel.margins(x=0.1)
        panel.tick_params(labelsize=8)
        panel.set_title(title, loc="left", size=10)
    chart.suptitle(f"Speed-up over the code that Lamina replaces, on one {run.context['device']}")
    chart.savefig(PAGE.parent / "img" / "speedups.png", dpi=90)


def main() -> None:
    gpu = runs.load(runs.BASELINES / "h100.json")
    tables = {module: peer_table(gpu, module) for module in MODULES}
    tables |= {"further": further_table(gpu), "host": host_table(runs.load(FIGURES / "host.json"))}
    PAGE.write_text(
        re.sub(
            r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)",
            lambda match: f"{match[1]}{tables[match[2]]}\n{match[3]}",
            PAGE.read_text(),
            flags=re.DOTALL,
        )
    )
    draw_chart(gpu)


if __name__ == "__main__":
    main()
