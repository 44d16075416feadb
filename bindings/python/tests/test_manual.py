"""The manual's Python runs."""

import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[3] / "docs"


def blocks_of(page):
    return re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


BLOCKS = blocks_of("python.md")


def test_the_plain_blocks():
    names = {}
    for block in BLOCKS:
        if "hoomd" not in block:
            exec(block, names)
    assert names["u"][0, -1, 0, 0] == pytest.approx(0.05 * 15 / 32)


def test_the_block_for_hoomd():
    from test_hoomd import hoomd, melt

    names = {"simulation": melt(chains=20), "logger": hoomd.logging.Logger()}
    exec("import lamina\n" + next(block for block in BLOCKS if "hoomd" in block), names)
    assert len(names["hills"].hills()) == 2


def test_the_particles_drift_towards_their_spring():
    names = {}
    exec(*blocks_of("lb_suspension.md"), names)
    assert names["positions"][:, 2].std() < 16 / 12**0.5


def test_the_small_quenched_study_finds_its_scale():
    names = {}
    exec(*blocks_of("ensembles.md"), names)
    assert 0.5 < names["gauge"].flow_scales(names["flows"]).t0.value < 1
