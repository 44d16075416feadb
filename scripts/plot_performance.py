"""Rewrite the chart and the tables of timings in docs/ from the runs saved under perf_tests."""

import csv
import re
from dataclasses import dataclass

import matplotlib.pyplot as plt
import runs

FIGURES = runs.ROOT / "perf_tests" / "figures"
DOCS = runs.ROOT / "docs"
MODULES = {
    "fourier": "Fourier",
    "lb": "Lattice Boltzmann",
    "gauge": "Gauge",
    "reduce": "Reductions",
}
FURTHER = re.compile(
    r"fourier/(biased_step|forces_and_virial)/f../N:3000017/K:13"
    r"|fourier/one_call/\w+/f32/N:1009/K:3|fourier/dense_plan/.*"
    r"|lb/step_thermal/f../L:256"
    r"|gauge/force/f../reals:18/L:(8|24x24x24x48|48x48x48x12)/paths:\d+"
    r"|gauge/(trajectory|flow_step|plaquette|update_links)/f../L:32(/paths:\d+)?"
)
STEP = "lb/step/f32/L:256"
FORCE = "gauge/force/f32/reals:18/L:32/paths:48"
LINK_BYTES_PER_MICROSECOND = 25e3
MESSAGE_MICROSECONDS = 5


@dataclass
class Peer:
    benchmark: str
    name: str
    microseconds: float
    goal: float


def read_peers(module: str) -> list[Peer]:
    with (FIGURES / "peers.csv").open() as table:
        rows = list(csv.reader(table))[1:]
    peers = [
        Peer(benchmark, name, float(time), float(goal)) for benchmark, name, time, goal in rows
    ]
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
        baseline = (
            "copy/" + name.replace("/step", "") if name.startswith("lb/") else f"plain/{name}"
        )
        if baseline in run.microseconds:
            other = run.microseconds[baseline]
            kind = baseline.split("/")[0]
            rows.append([f"`{name}`", figure(time), kind, figure(other), f"{other / time:.2f}×"])
    return table(["Benchmark", "µs", "Baseline", "Baseline µs", "Speed-up"], rows)


def loopback_table(run: runs.Run) -> str:
    rows = []
    for name, time in run.microseconds.items():
        if "_loopback" in name:
            plain = run.microseconds[re.sub(r"_loopback(_[xyz])?", "", name)]
            rows.append([f"`{name}`", figure(time), f"{time / plain - 1:+.1%}"])
    return table(["Benchmark", "µs", "Over the plain call"], rows)


def ranks_table(one_rank: runs.Run, two_ranks: runs.Run) -> str:
    rows = [
        [f"`{name}`", figure(time), f"{one_rank.microseconds[name] / time:.0%}"]
        for name, time in two_ranks.microseconds.items()
    ]
    return table(["Benchmark", "µs on two ranks", "Of one rank's speed"], rows)


def scaling_row(
    job: str, axes: int, time: float, packing: float, volume: float, messages: int, interior: float
) -> list[str]:
    transfer = volume / LINK_BYTES_PER_MICROSECOND + messages * MESSAGE_MICROSECONDS
    total = time + packing + max(0.0, transfer - interior * time)
    row = [job, str(8**axes), str(axes), f"{volume / 1e6:.1f}", str(messages), figure(transfer)]
    return [*row, f"{interior:.2f}", f"{time / total:.0%}"]


def scaling_table(run: runs.Run) -> str:
    """The model of docs/mpi.md, for eight ranks along each of the last one, two or three axes."""
    times = run.microseconds
    rows = []
    for axes, messages in enumerate((2, 8, 18), start=1):
        loopbacks = [STEP.replace("step", f"step_loopback_{axis}") for axis in "zyx"[:axes]]
        packing = sum(times[name] - times[STEP] for name in loopbacks)
        interior = (254 / 256) ** axes * (0.5 if axes == 3 else 1)
        volume = axes * 256**2 * 10 * 4
        rows.append(scaling_row("fluid", axes, times[STEP], packing, volume, messages, interior))
    for axes, messages in enumerate((2, 8, 26), start=1):
        halo = 36**axes * 32 ** (4 - axes) - 32**4
        one_axis = times[FORCE.replace("force", "force_loopback")] - times[FORCE]
        packing = one_axis * halo / (4 * 32**3)
        interior = (28 / 32) ** axes
        rows.append(
            scaling_row("force", axes, times[FORCE], packing, halo * 192, messages, interior)
        )
    return table(["Job", "GPUs", "Axes cut", "MB", "Messages", "c, µs", "i", "Efficiency"], rows)


def draw_chart(run: runs.Run) -> None:
    counts = [len(read_peers(module)) for module in MODULES]
    chart = plt.figure(figsize=(13, 9.5), layout="constrained")
    panels = chart.subplot_mosaic(
        [["fourier", module] for module in ("lb", "gauge", "reduce")], height_ratios=counts[1:]
    )
    for (module, title), colour in zip(MODULES.items(), ("C0", "C1", "C2", "C4"), strict=True):
        peers, panel = read_peers(module), panels[module]
        labels = [peer.benchmark.split("/", 1)[1].replace("/", " ") for peer in peers]
        gains = [peer.microseconds / run.microseconds[peer.benchmark] for peer in peers]
        panel.bar_label(panel.barh(labels, gains, color=colour), fmt="%.1f×", padding=2, size=8)
        if module == "fourier":
            panel.set_xscale("log")
        panel.axvline(1, color="black", linewidth=0.8)
        panel.set_ylim(len(peers) - 0.4, -0.6)
        panel.margins(x=0.1)
        panel.tick_params(labelsize=8)
        panel.set_title(title, loc="left", size=10)
    chart.suptitle(f"Speed-up over the peer code, on one {run.context['device']}")
    chart.savefig(DOCS / "img" / "speedups.png", dpi=90)


def main() -> None:
    gpu = runs.load(runs.BASELINES / "h100.json")
    tables = {module: peer_table(gpu, module) for module in MODULES}
    host = runs.load(FIGURES / "host.json")
    tables |= {
        "further": further_table(gpu),
        "host": host_table(host),
        "loopback": loopback_table(gpu),
        "ranks": ranks_table(host, runs.load(FIGURES / "host_two_ranks.json")),
        "scaling": scaling_table(gpu),
    }
    for page in (DOCS / "performance.md", DOCS / "mpi.md"):
        page.write_text(
            re.sub(
                r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)",
                lambda match: f"{match[1]}\n{tables[match[2]]}\n\n{match[3]}",
                page.read_text(),
                flags=re.DOTALL,
            )
        )
    draw_chart(gpu)


if __name__ == "__main__":
    main()
