"""Short forms of the diblock decks."""

import os
import shutil
from pathlib import Path

from engine import Case

PERIOD = 6


class Melt(Case):
    def run_deck(self, deck: str, *options: str) -> None:
        shutil.copytree(Path(__file__).parent.parent / "diblock", self.folder, dirs_exist_ok=True)
        variables = ["plugin", os.environ["LAMINA_PLUGIN"], *options]
        arguments = ["-in", deck]
        for i in range(0, len(variables), 2):
            arguments += ["-var", *variables[i : i + 2]]
        result = self.launch(arguments)
        self.assertEqual(result.returncode, 0, result.stdout)

    def run_melt(self, *options: str) -> None:
        self.run_deck("in.diblock", "width", "5", "periods", "2", "steps", "1000", *options)

    def share_in_own_layer(self, name: str) -> float:
        """A belongs within a quarter period of z = 0, and B in the rest."""
        atoms = self.dumped_atoms(name)
        at_home = [((z / PERIOD + 0.25) % 1 < 0.5) == (kind == 1) for _, kind, _, _, z in atoms]
        return sum(at_home) / len(atoms)

    def test_orders_and_stays_ordered(self) -> None:
        self.run_melt()
        before, after = map(self.share_in_own_layer, ["diblock.before", "diblock.after"])
        s = self.rows("diblock.s")[-1][1]
        print(f"beads in their own layer: {before:.2f}, then {after:.2f}; s = {s:.2f}")
        self.assertLess(before, 0.6)
        self.assertGreater(after, 0.8)
        self.assertGreater(s, 0.45)

    def test_does_not_order_without_the_umbrella(self) -> None:
        self.run_melt("stiffness", "0")
        self.assertLess(self.share_in_own_layer("diblock.after"), 0.7)

    def test_metadynamics_finds_lamellae_only_where_the_blocks_repel(self) -> None:
        reach = {}
        for repulsion in "3.0", "4.2":
            self.run_deck("in.metadynamics", "repulsion", repulsion, "steps", "12000")
            curve = self.rows(f"melt-{repulsion}.fes")
            unvisited = max(energy for _, energy in curve)
            reach[repulsion] = max(abs(s) for s, energy in curve if energy < unvisited - 0.5)
        self.assertLess(reach["3.0"], 0.4)
        self.assertGreater(reach["4.2"], 0.5)
