"""lamina-measure, on a coarse ensemble whose scales fit into a small lattice."""

import csv
import re
from pathlib import Path

import numpy as np
import pytest

from lamina import _commands, gauge

pytest.importorskip("matplotlib")
pytest.importorskip("tqdm")

NAMES = ["cfg.5.nersc", "cfg.20.ildg", "cfg.100.openqcd", "cfg.110.milc"]


@pytest.fixture(autouse=True)
def ensemble(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    links = gauge.Links(gauge.Lattice((6, 6, 6, 6)))
    for sweep in range(20 + len(NAMES)):
        gauge.heat_bath(links, 5.5, 1, sweep)
        gauge.overrelaxation(links)
        if sweep >= 20:
            gauge.write(NAMES[sweep - 20], links)


def results(text):
    return {name: float(value) for name, value in re.findall(r"^(\S+) +(-?\d\.\d+)", text, re.M)}


def test_the_results_are_those_of_a_fine_flow(capsys):
    assert _commands.measure([*sorted(NAMES), "--quiet"]) == 0
    found = results(capsys.readouterr().out)
    members = [gauge.read(name) for name in NAMES]
    assert found["plaquette"] == pytest.approx(np.mean([gauge.plaquette(m) for m in members]))
    flow = gauge.Flow(members[0].lattice)
    times, curve = 0.02 * np.arange(1, 51), []
    for time in times:
        for links in members:
            flow.step(links, 0.02)
        curve.append(time**2 * np.mean([gauge.clover(links).energy_density for links in members]))
    assert found["t0/a^2"] == pytest.approx(np.interp(0.3, curve, times), rel=1e-3)
    slopes = times * np.gradient(curve, times)
    assert found["w0/a"] ** 2 == pytest.approx(np.interp(0.3, slopes[:-1], times[:-1]), rel=5e-3)
    with open("ensemble.csv", newline="") as table:
        assert [row["file"] for row in csv.DictReader(table)] == NAMES
    assert Path("ensemble.png").read_bytes().startswith(b"\x89PNG")


def test_it_goes_on_past_bad_files_and_says_when_the_flow_is_too_short(capsys):
    Path("cut.nersc").write_bytes(Path(NAMES[0]).read_bytes()[:9000])
    gauge.write("small.nersc", gauge.Links(gauge.Lattice((2, 2, 2, 2))))
    arguments = [*NAMES[:2], "cut.nersc", "small.nersc", "absent", "--flow-time", "0.2"]
    assert _commands.measure(arguments) == 1
    out, err = capsys.readouterr()
    assert "2 of 5 files" in out and "t0" not in out
    for words in [
        "cut.nersc.*cut off",
        "small.nersc: its lattice",
        "absent",
        "short for t0 and w0",
    ]:
        assert re.search(words, err)

    before = Path("ensemble.csv").read_text()
    assert _commands.measure(NAMES) == 1
    assert "--overwrite" in capsys.readouterr().err
    assert Path("ensemble.csv").read_text() == before


def test_a_copy_and_a_file_of_another_coupling_do_not_count(capsys):
    for number, (name, beta) in enumerate([(0, "5.5"), (0, "5.5"), (1, "6"), (2, "5.5")]):
        gauge.write(f"kept.{number}", gauge.read(NAMES[name]), metadata={"HMC_BETA": beta})
    _commands.measure([*map(str, Path().glob("kept.*")), "--flow-time", "0.1"])
    out, err = capsys.readouterr()
    assert "2 of 4 files" in out
    assert "kept.1: it repeats kept.0" in err and "kept.2: its HMC_BETA is 6" in err
