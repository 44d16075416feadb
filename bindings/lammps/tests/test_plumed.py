"""`plumed sum_hills` reads our hills."""

import os
import subprocess

from engine import Case
from ideal_gas import TEMPERATURE, deck


class Plumed(Case):
    def check_same_curve(self, options: str, steps: int) -> None:
        self.run_deck(deck(options, steps))
        s, ours = zip(*self.rows("b.fes"), strict=True)
        arguments = f"--hills b.hills --outfile summed --min -1 --max 1 --bin {len(s) - 1}"
        subprocess.run(
            [os.environ["LAMINA_PLUMED"], "sum_hills", "--mintozero", *arguments.split()],
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
            check=True,
        )
        their_s, theirs, _ = zip(*self.rows("summed"), strict=True)
        gap = max(abs(value - ours[i]) for i, value in enumerate(theirs)) / TEMPERATURE
        print(f"largest difference: {gap:.4f} kT of {max(ours) / TEMPERATURE:.1f}")
        self.assert_close(their_s, s, 1e-8)
        self.assertGreater(max(ours), 5 * TEMPERATURE)
        # PLUMED cuts its hills off, and Lamina does not.
        self.assertLess(gap, 0.02)

    def test_well_tempered(self) -> None:
        self.check_same_curve(f"tempered 5 {TEMPERATURE}", 50_000)

    def test_standard(self) -> None:
        self.check_same_curve("", 20_000)
