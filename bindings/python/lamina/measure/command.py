"""Measure the plaquette, the Polyakov loop, the charge Q and the scales t0 and w0 of an ensemble.

The files are NERSC, ILDG, MILC or openQCD configurations of one Markov chain. They are taken in the
order of the numbers in their names, and the errors include the autocorrelation along it. Q is that
at the end of the Wilson flow.
"""

import argparse
import re
import sys
from pathlib import Path

from tqdm import tqdm

from lamina import gauge
from lamina._options import positive_number
from lamina._outputs import check_outputs, replacing
from lamina.measure import report
from lamina.measure.ensemble import Duplicate, Ensemble


def parser() -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(prog="lamina-measure", description=__doc__)
    add = options.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="configurations")
    add(
        "--flow-time",
        type=positive_number,
        metavar="T",
        help="in lattice units; by default well past the scales of the first file",
    )
    add("--tolerance", type=positive_number, default=1e-3, help="of a flow step; default: 0.001")
    add("--precision", choices=["double", "float"], default="double", help="default: double")
    add(
        "--output",
        default="ensemble",
        metavar="NAME",
        help="write NAME.csv, NAME-flow.csv and NAME.png; default: ensemble",
    )
    add("--overwrite", action="store_true", help="replace those files if they exist")
    add("--quiet", action="store_true", help="show no progress bar")
    return options


def _say(message: str) -> None:
    tqdm.write(f"lamina-measure: {message}", file=sys.stderr)


def _in_chain_order(paths: list[Path]) -> list[Path]:
    """Take each file once, with cfg.20 before cfg.100."""
    files = {path.resolve(): path for path in paths}.values()
    return sorted(files, key=lambda p: re.sub(r"[0-9]+", lambda n: n[0].zfill(20), str(p)))


def _scales(ensemble: Ensemble) -> gauge.FlowScales | None:
    if ensemble.anisotropy != 1:
        _say("t0 and w0 are left out, since the links are anisotropic")
        return None
    scales = gauge.flow_scales([member.flow for member in ensemble.members])
    missing = [name for name, scale in [("t0", scales.t0), ("w0", scales.w0)] if scale is None]
    if missing:
        _say(
            f"the flow to t = {ensemble.flow_time:g} is too short for {' and '.join(missing)}: "
            "raise --flow-time, if the lattice is large enough"
        )
    return scales


def _measure(ensemble: Ensemble, paths: list[Path], quiet: bool) -> int:
    """Return the number of bad files."""
    bad_files = 0
    for path in tqdm(paths, unit="file", disable=quiet):
        try:
            ensemble.add(path)
        except (Duplicate, OSError, ValueError, FloatingPointError, MemoryError) as error:
            _say(f"leaving out {path}: {error}")
            bad_files += not isinstance(error, Duplicate)
    return bad_files


def _report(ensemble: Ensemble, files: int, outputs: list[Path]) -> None:
    members, scales = ensemble.members, _scales(ensemble)
    print(f"{len(members)} of {files} files, flowed to t = {ensemble.flow_time:g}")
    for observable, result in report.summary(members, scales).items():
        print(report.line_of(observable, result))
    table, curve_table, plot = outputs
    curve = report.flow_curve(members)
    with replacing(table) as draft:
        report.write_members(draft, members)
    with replacing(curve_table) as draft:
        report.write_curve(draft, curve)
    with replacing(plot) as draft:
        report.write_plot(draft, curve, scales.t0 if scales else None, len(members))
    print(f"wrote {table}, {curve_table} and {plot}")


def run(options: argparse.Namespace) -> None:
    name = options.output.removesuffix(".csv")
    outputs = [Path(name + end) for end in (".csv", "-flow.csv", ".png")]
    check_outputs(outputs, overwrite=options.overwrite)
    dtype = "float64" if options.precision == "double" else "float32"
    ensemble = Ensemble(options.flow_time, options.tolerance, dtype)
    paths = _in_chain_order(options.files)
    try:
        bad_files = _measure(ensemble, paths, options.quiet)
    except KeyboardInterrupt:
        if ensemble.members:
            _report(ensemble, len(paths), outputs)
        raise
    if not ensemble.members:
        raise OSError("no file could be measured")
    _report(ensemble, len(paths), outputs)
    if bad_files:
        raise OSError(f"{bad_files} of the files could not be measured")
