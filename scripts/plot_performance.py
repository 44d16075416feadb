"""Rewrite the chart and the tables of timings in docs/ from the runs saved under perf_tests."""

import csv
import re
from dataclasses import dataclass

import matplotlib.pyplot as plt
import runs

FIGURES = runs.ROOT / "perf_tests" / "figures"
DOCS = runs.ROOT / "docs"
MODULES = ("fourier", "lb", "gauge", "reduce")
FURTHER = re.compile(
    r"fourier/(biased_step|forces_and_virial)/f../N:3000017/K:13"
    r"|fourier/one_call/\w+/f32/N:1009/K:3|fourier/dense_plan/.*"
    r"|lb/(step_thermal|long_run_thermal|long_run_force_field)/f../L:256"
    r"|gauge/force/f../reals:18/L:(8|24x24x24x48|48x48x48x12)/paths:\d+"
    r"|gauge/(trajectory|update_links)/f../L:32(/paths:\d+)?"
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


def read_peers(prefix: str = "") -> list[Peer]:
    with (FIGURES / "peers.csv").open() as table:
        rows = list(csv.reader(table))[1:]
    peers = [
        Peer(benchmark, name, float(time), float(goal)) for benchmark, name, time, goal in rows
    ]
    return [peer for peer in peers if peer.benchmark.startswith(prefix)]


def read_jobs() -> dict[str, Peer]:
    peers = {peer.benchmark: peer for peer in read_peers()}
    with (FIGURES / "jobs.csv").open(encoding="utf-8") as table:
        return {job: peers[benchmark] for job, benchmark in list(csv.reader(table))[1:]}


def goal_of(peer: Peer, time: float) -> str:
    return f"{peer.goal:,g}" + (" (missed)" if time > peer.goal else "")


def speed_up(other: float, time: float) -> str:
    return f"{other / time:.2f}×"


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
    headlines = read_jobs().values()
    for peer in read_peers(module):
        if peer in headlines:
            continue
        name, time = peer.benchmark, run.microseconds[peer.benchmark]
        row = [f"`{name}`", figure(time), goal_of(peer, time), run.share_of_copy(name), peer.name]
        row += [figure(peer.microseconds), speed_up(peer.microseconds, time)]
        if module == "lb":
            row += [node_updates(name, time), node_updates(name, peer.microseconds)]
        rows.append(row)
    return table(header + (["MLUPS", "Peer MLUPS"] if module == "lb" else []), rows)


def jobs_table(run: runs.Run) -> str:
    rows = []
    for job, peer in read_jobs().items():
        time = run.microseconds[peer.benchmark]
        gain = speed_up(peer.microseconds, time)
        rows.append(
            [job, figure(time), goal_of(peer, time), peer.name, figure(peer.microseconds), gain]
        )
    return table(["Job, in float", "µs", "Goal", "Strongest peer", "Its µs", "Speed-up"], rows)


def kokkos_kernels_table(run: runs.Run) -> str:
    sizes = {
        "10⁵ floats": "f32/n:100000",
        "3 × 10⁶ floats": "f32/n:3000001",
        "2²⁸ floats": "f32/n:268435456",
        "2²⁸ doubles": "f64/n:268435456",
    }
    calls = [
        f"{library}/{call}"
        for call in ("sum", "dot", "scale")
        for library in ("reduce", "kokkos_kernels")
    ]
    rows = [
        [words, *(figure(run.microseconds[f"{call}/{size}"]) for call in calls)]
        for words, size in sizes.items()
    ]
    return table(["µs", "Sum", "Its sum", "Dot", "Its dot", "Scale", "Its scale"], rows)


def further_table(run: runs.Run) -> str:
    with_peers = {peer.benchmark for peer in read_peers()}
    rows = [
        [f"`{name}`", figure(time), run.share_of_copy(name)]
        for name, time in run.microseconds.items()
        if FURTHER.fullmatch(name) and name not in with_peers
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
            rows.append([f"`{name}`", figure(time), kind, figure(other), speed_up(other, time)])
    return table(["Benchmark", "µs", "Baseline", "Baseline µs", "Speed-up"], rows)


def loopback_table(run: runs.Run) -> str:
    rows = []
    for name, time in run.microseconds.items():
        plain = run.microseconds.get(re.sub(r"_loopback(_[xyz])?", "", name))
        if "_loopback" in name and plain:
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
    gains = {
        f"{job}  ({peer.name})": peer.microseconds / run.microseconds[peer.benchmark]
        for job, peer in read_jobs().items()
    }
    chart, axes = plt.subplots(figsize=(9, 4.2), layout="constrained")
    colours = ["C0" if gain > 1.1 else "0.65" for gain in gains.values()]
    axes.bar_label(axes.barh(list(gains), list(gains.values()), color=colours), fmt=" %.2f×")
    axes.axvline(1, color="black", linewidth=0.8)
    axes.invert_yaxis()
    axes.margins(x=0.14, y=0.02)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_xlabel("Lamina's speed over that of the strongest peer, in float on one H100")
    chart.savefig(DOCS / "img" / "speedups.png", dpi=110)


def main() -> None:
    gpu = runs.load(runs.BASELINES / "h100.json")
    tables = {module: peer_table(gpu, module) for module in MODULES}
    tables |= {
        "jobs": jobs_table(gpu),
        "kokkos_kernels": kokkos_kernels_table(gpu),
        "host_kokkos_kernels": kokkos_kernels_table(runs.load(FIGURES / "kokkos_kernels.json")),
        "further": further_table(gpu),
        "host": host_table(runs.load(FIGURES / "host.json")),
        "loopback": loopback_table(gpu),
        "ranks": ranks_table(
            runs.load(FIGURES / "host_one_rank.json"), runs.load(FIGURES / "host_two_ranks.json")
        ),
        "scaling": scaling_table(gpu),
    }
    for page in (DOCS / "performance.md", DOCS / "benchmarks.md", DOCS / "mpi.md"):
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
