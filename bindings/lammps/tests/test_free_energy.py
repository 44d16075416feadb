"""Well-tempered metadynamics against an exact free energy."""

from engine import Case
from ideal_gas import TEMPERATURE, deck, exact_free_energy


class FreeEnergy(Case):
    def test_ideal_particles(self) -> None:
        self.run_deck(deck(f"tempered 5 {TEMPERATURE}", steps=2_500_000))
        curve = [(found / TEMPERATURE, exact_free_energy(s)) for s, found in self.rows("b.fes")]
        errors = [abs(found - exact) for found, exact in curve if exact <= 5]
        print(f"largest error: {max(errors):.3f} kT on {len(errors)} nodes")
        self.assertGreater(len(errors), 150)
        self.assertLess(max(errors), 0.2)
