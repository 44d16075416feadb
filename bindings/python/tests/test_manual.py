"""The manual's Python runs."""

import re
from pathlib import Path

import pytest

BLOCKS = re.findall(
    r"```python\n(.*?)```", (Path(__file__).parents[3] / "docs/python.md").read_text(), re.DOTALL
)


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
