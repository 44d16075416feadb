"""The manual's Python runs, and so do its tutorials."""

import pydoc
import re
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def blocks_of(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def run_page(page):
    names = {}
    for block in blocks_of(page):
        if "hoomd" not in block:
            exec(block, names)
    return names


def run_tutorial(monkeypatch, name, picture, *arguments):
    pytest.importorskip("matplotlib")
    monkeypatch.setattr(sys, "argv", [name, *arguments])
    names = runpy.run_path(str(ROOT / "examples" / "tutorials" / name))
    assert Path(picture).exists()
    return names


def test_the_readme_measures_its_viscosity(capsys):
    run_page("README.md")
    assert capsys.readouterr().out == "viscosity 0.1000\n"


@pytest.mark.parametrize(
    ("page", "holds"),
    [
        ("python.md", "abs(u[0, -1, 0, 0] - 0.05 * 15 / 32) < 1e-7"),
        ("fourier.md", "abs(rho[0] - np.exp(0.6j * np.pi * positions[:, 2]).sum()) < 1e-9"),
        ("lb.md", "abs(u[0, -1, 0, 0] - 0.05 * 15 / 32) < 1e-5"),
        ("lb_suspension.md", "positions[:, 2].std() < 16 / 12**0.5"),
        ("lb_suspension.md", "abs(on_floor[0] / (0.1 * 0.01 / 8 * 16) - 1) < 1e-6"),
        ("hmc.md", "0.5 < plaquette.value < 0.65 and energies[0] > energies[-1]"),
        ("lb_files.md", "'ImageData' in open('fluid.vti', errors='ignore').read(200)"),
        ("gauge.md", "abs(gauge.kinetic_energy(momenta) / 512 / 16 / 0.04**2 - 1) < 0.05"),
        ("ensembles.md", "1 > loops[0, 0] > loops[1, 1] > loops[2, 2] > 0"),
        ("gauge-files.md", "gauge.inspect('cold.ildg').metadata['ENSEMBLE_LABEL'] == 'demo'"),
    ],
)
def test_a_guide(page, holds):
    assert eval(holds, run_page(f"docs/{page}"))


def test_the_block_for_hoomd():
    from test_hoomd import hoomd, melt

    names = {"simulation": melt(chains=20), "logger": hoomd.logging.Logger()}
    block = next(block for block in blocks_of("docs/python.md") if "hoomd" in block)
    exec("import lamina\n" + block, names)
    assert len(names["hills"].hills()) == 2


def test_ideal_chains_have_their_exact_structure_factor(monkeypatch):
    pytest.importorskip("gsd")
    names = run_tutorial(monkeypatch, "structure_factor.py", "structure_factor.png")
    deviations = np.abs(names["measured"] / names["exact"] - 1)
    assert (deviations < 4 / np.sqrt(names["spectrum"].counts[names["is_filled"]])).all()


def test_polymers_stretch_along_the_flow(monkeypatch):
    names = run_tutorial(monkeypatch, "polymer_in_shear.py", "polymers.png", "50")
    along, across, _ = names["extents"]
    assert along > 1.5 * across


def test_the_quenched_ensemble_has_the_published_plaquette_and_a_scale(monkeypatch):
    names = run_tutorial(monkeypatch, "quenched_scale.py", "quenched_scale.png")
    plaquette = names["plaquette"]
    assert abs(plaquette.value - 0.54727) < 4 * np.hypot(plaquette.error, 0.00023)
    assert 0.85 < names["t0"].value < 1.05


def test_help_lists_the_compiled_classes():
    assert "class Fluid" in pydoc.render_doc("lamina.lb", renderer=pydoc.plaintext)
