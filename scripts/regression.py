"""Run lamina_bench, save its results, and exit with 1 if a benchmark is slower than a baseline.

A benchmark is slower if Google Benchmark's U test tells the two runs apart, its median has grown
by more than 10%, and both hold again in each of three fresh runs. A machine's speed drifts, so
the baseline's program is timed afresh beside each run, if it was built here.
"""

import argparse
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import runs

COMPARE = os.environ.get("LAMINA_COMPARE_PY") or "/usr/share/benchmark/compare.py"
RESULTS = runs.ROOT / "build" / "bench"
PROGRAMS = RESULTS / "programs"
REPETITIONS = 7
SIGNIFICANCE = 0.02
NOISE = 0.10
CONFIRMATIONS = 3


def build(tree: Path, preset: str) -> Path:
    subprocess.run([tree / "scripts" / "build", preset, "lamina_bench"], check=True)
    return tree / "build" / preset / "perf_tests" / "lamina_bench"


def git(*arguments: str) -> str:
    return subprocess.check_output(["git", "-C", runs.ROOT, *arguments], text=True).strip()


def build_commit(revision: str, preset: str) -> Path:
    commit = git("rev-parse", "--short=12", "--verify", f"{revision}^{{commit}}")
    tree = RESULTS / "trees" / commit
    if not tree.exists():
        git("clone", "--quiet", "--shared", "--no-checkout", str(runs.ROOT), str(tree))
    git("-C", str(tree), "checkout", "--quiet", "--detach", commit)
    return build(tree, preset)


def keep(program: Path) -> str:
    """Copy the program aside, under a name that later comparisons find in its results."""
    name = hashlib.sha256(program.read_bytes()).hexdigest()[:16]
    PROGRAMS.mkdir(exist_ok=True)
    shutil.copy(program, PROGRAMS / name)
    return name


def kept_program(run: runs.Run) -> Path | None:
    program = PROGRAMS / Path(run.context.get("program", "")).name
    return program if program.is_file() else None


def measure(program: Path, pattern: str, output: Path) -> runs.Run:
    options = {
        "filter": f"^{runs.COPY}|{pattern}",
        "repetitions": REPETITIONS,
        "min_time": 0.05,
        "display_aggregates_only": "true",
        "out": output,
    }
    command = [str(program), *(f"--benchmark_{key}={value}" for key, value in options.items())]
    print(f"bench: running {program}", flush=True)
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise RuntimeError(f"{program} failed:\n{result.stdout[-2000:]}{result.stderr[-2000:]}")
    return runs.load(output)


def slower(baseline: Path, contender: Path, scratch: Path) -> set[str]:
    report = scratch / "report.json"
    command = [sys.executable, COMPARE, "-d", report, "benchmarks", baseline, contender]
    subprocess.run([str(word) for word in command], check=True, capture_output=True)
    distinct = {
        runs.plain_name(entry["name"])
        for entry in json.loads(report.read_text())
        if entry["utest"].get("time_pvalue", 1) < SIGNIFICANCE
    }
    before, after = runs.load(baseline).microseconds, runs.load(contender).microseconds
    return {
        name
        for name in distinct & before.keys() & after.keys()
        if after[name] > (1 + NOISE) * before[name] and not name.startswith(("copy/", "plain/"))
    }


def confirmed_slower(
    baseline: Path, contender: Path, program: Path, baseline_program: Path | None
) -> set[str]:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        suspects = slower(baseline, contender, scratch)
        for _ in range(CONFIRMATIONS):
            if not suspects:
                break
            pattern = "|".join(f"^{re.escape(name)}/manual_time" for name in suspects)
            if baseline_program:
                baseline = scratch / "baseline.json"
                measure(baseline_program, pattern, baseline)
            measure(program, pattern, scratch / "again.json")
            suspects &= slower(baseline, scratch / "again.json", scratch)
    return suspects


def print_table(run: runs.Run, baseline: dict[str, float], flagged: set[str]) -> None:
    width = max(map(len, run.microseconds))
    print(f"\n{run.context['device']}, commit {run.context['commit']}")
    print(f"{'':<{width}} {'us':>11} {'of copy':>8} {'change':>8}")
    for name, time in run.microseconds.items():
        change = f"{time / baseline[name] - 1:+.0%}" if name in baseline else "-"
        mark = "  SLOWER" if name in flagged else ""
        print(f"{name:<{width}} {time:>11.1f} {run.share_of_copy(name):>8} {change:>8}{mark}")


def saved_baseline(device: str) -> Path | None:
    for path in sorted(runs.BASELINES.glob("*.json")):
        if runs.load(path).context["device"] == device:
            return path
    return None


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--preset", default="host", help="host (the default) or cuda")
    parser.add_argument("--filter", default=".", help="a regular expression for benchmark names")
    parser.add_argument("--save", type=Path, help="the file for the results; else in build/bench")
    against = parser.add_mutually_exclusive_group()
    against.add_argument(
        "--baseline", type=Path, help="a saved run; else this device's in perf_tests/baselines"
    )
    against.add_argument("--commit", help="build and run this commit as the baseline")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    RESULTS.mkdir(parents=True, exist_ok=True)
    baseline: Path | None = options.baseline
    baseline_program = kept_program(runs.load(baseline)) if baseline else None
    program = build(runs.ROOT, options.preset)
    if options.commit:
        baseline_program = build_commit(options.commit, options.preset)

    latest = RESULTS / "latest.json"
    run = measure(program, options.filter, latest)
    if len(run.microseconds) == 1 and not re.search(options.filter, next(iter(run.microseconds))):
        raise RuntimeError(f"no benchmark matches --filter {options.filter}")
    if baseline_program:
        baseline = RESULTS / "baseline-again.json"
        measure(baseline_program, options.filter, baseline)
    baseline = baseline or saved_baseline(run.context["device"])
    before = runs.load(baseline) if baseline else None
    flagged = confirmed_slower(baseline, latest, program, baseline_program) if baseline else set()
    print_table(run, before.microseconds if before else {}, flagged)

    saved = options.save or RESULTS / f"{run.context['commit']}-{run.context['date']}.json"
    runs.save_compactly(latest, saved, program=keep(program))
    latest.unlink()
    print(f"\nSaved {saved}.")
    if before is None:
        print("There is no baseline for this device; give one with --baseline or --commit.")
    elif before.context["device"] != run.context["device"]:
        raise RuntimeError(f"{baseline} was measured on another device: {before.context['device']}")
    else:
        compared = len(run.microseconds.keys() & before.microseconds.keys())
        print(f"{len(flagged)} of {compared} benchmarks are slower than in {baseline}.")
    return 1 if flagged else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, RuntimeError, subprocess.CalledProcessError) as error:
        print(f"bench: {error}", file=sys.stderr)
    except (ValueError, KeyError) as error:
        print(f"bench: the baseline is not a run of lamina_bench: {error!r}", file=sys.stderr)
    sys.exit(2)
