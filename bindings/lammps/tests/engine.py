"""Runs LAMMPS in a folder of the test's own. CMakeLists.txt names the programs."""

import math
import os
import re
import subprocess
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path

Rows = list[list[float]]

# 108 atoms of two kinds, off their sites, in a tilted box whose corner is not the origin.
LIQUID = """
lattice fcc 0.8
region cell prism -1 2 0.5 3.5 -2 1 1 0 0
create_box 2 cell
create_atoms 1 box
set group all type/fraction 2 0.5 11
displace_atoms all random 0.05 0.05 0.05 12
mass * 1
velocity all create 1 13 loop geom
"""
PAIRS = """
pair_style lj/smooth/linear 2.0
pair_coeff * * 1 1
neigh_modify every 1 delay 0
"""
WAVES = "amplitude 1 1 amplitude 2 -0.7 mode 1 0 0 phase 0.4 mode 1 -2 1"
FIX = f"fix b all lamina/lamellar {WAVES}"
THERMO = "thermo_style custom step pe etotal pxx pyy pzz pxy f_b f_b[1]\nthermo_modify norm no\n"


def show(*formulas: str) -> str:
    """Return a command that adds a row to what Case.run_deck returns."""
    return '\nprint "row: ' + " ".join(f"$({formula}:%.17g)" for formula in formulas) + '"\n'


def read_rows(path: Path) -> Rows:
    """Return the lines of a file that hold only numbers."""
    lines = path.read_text().splitlines()
    return [[float(word) for word in line.split()] for line in lines if re.match(r" *-?\d", line)]


class Case(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def launch(self, arguments: Sequence[str], ranks: int = 1) -> subprocess.CompletedProcess[str]:
        launcher = [os.environ["LAMINA_MPIEXEC"], "-n", str(ranks)] if ranks > 1 else []
        return subprocess.run(
            [*launcher, os.environ["LAMINA_LMP"], "-log", "none", "-nocite", *arguments],
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=500,
            check=False,
        )

    def try_deck(self, deck: str, ranks: int = 1) -> subprocess.CompletedProcess[str]:
        (self.folder / "in").write_text(f"plugin load {os.environ['LAMINA_PLUGIN']}\n{deck}\n")
        return self.launch(["-in", "in"], ranks)

    def run_deck(self, deck: str, ranks: int = 1) -> Rows:
        result = self.try_deck(deck, ranks)
        self.assertEqual(result.returncode, 0, result.stdout)
        self.output = result.stdout
        rows = re.findall(r"^row: (.*)", result.stdout, re.MULTILINE)
        return [[float(word) for word in row.split()] for row in rows]

    def assert_refused(self, deck: str, message: str, ranks: int = 1) -> None:
        result = self.try_deck(deck, ranks)
        self.assertEqual(result.returncode, 1, result.stdout)
        self.assertRegex(result.stdout, "ERROR: .*" + re.escape(message))

    def assert_close(self, found: Sequence[float], expected: Sequence[float], limit: float) -> None:
        self.assertEqual(len(found), len(expected))
        self.assertGreater(len(found), 0)
        for index, value in enumerate(found):
            self.assertTrue(math.isfinite(value))
            self.assertAlmostEqual(value, expected[index], delta=limit, msg=f"at {index}")

    def rows(self, name: str) -> Rows:
        return read_rows(self.folder / name)

    def numbers(self, name: str) -> list[float]:
        return [value for row in self.rows(name) for value in row]

    def hill_times(self, name: str = "b.hills") -> list[float]:
        """A hill's mirror images share its time."""
        return sorted({row[0] for row in self.rows(name)})

    def dumped_atoms(self, name: str) -> Rows:
        lines = (self.folder / name).read_text().split("ITEM: ATOMS")[-1].splitlines()[1:]
        return [[float(word) for word in line.split()] for line in lines]


def dump(name: str, columns: str) -> str:
    return f"\nwrite_dump all custom {name} {columns} modify sort id format float %.17g\n"
