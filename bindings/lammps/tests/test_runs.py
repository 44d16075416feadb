"""Dynamics, minimisation, and what one command leaves for the next."""

from engine import FIX, LIQUID, PAIRS, THERMO, Case, show

MOVING = f"{LIQUID}{PAIRS}fix motion all nve\n"
HILLS = f"{FIX} metadynamics -1 1 0.05 0.5 10"
STATE = show("f_b[1]", "f_b", "etotal")


class Runs(Case):
    def energy_ranges(self, time_step: float) -> list[float]:
        steps = round(2 / time_step)
        self.run_deck(
            f"{MOVING}{FIX} umbrella 2000 0.4\n{THERMO}"
            f"timestep {time_step}\nthermo {steps // 100}\n"
            f'fix log all print {steps // 100} "$(etotal) $(f_b)" file trace screen no\nrun {steps}'
        )
        return [max(column) - min(column) for column in zip(*self.rows("trace"), strict=True)]

    def test_umbrella_conserves_energy(self) -> None:
        coarse, _ = self.energy_ranges(0.002)
        total, bias = self.energy_ranges(0.001)
        print(f"the total energy varies by {total:.2g}, and the bias by {bias:.3g}")
        self.assertLess(total, 1e-3 * bias)
        self.assertAlmostEqual(coarse / total, 4, delta=1)

    def test_variables_are_read_in_every_step(self) -> None:
        ((s, energy, temperature),) = self.run_deck(
            f"{MOVING}variable k equal 100*c_thermo_temp\nvariable c equal ramp(0,0.4)\n"
            f"unfix motion\n{FIX} umbrella v_k v_c\nrun 10 start 0 stop 20"
            + show("f_b[1]", "f_b", "temp")
        )
        self.assertAlmostEqual(energy, 100 * temperature * (s - 0.2) ** 2 / 2, delta=1e-10)

    def test_minimisation_reaches_the_center(self) -> None:
        for style in ["cg", "fire"]:
            ((s,),) = self.run_deck(
                f"{LIQUID}{FIX} umbrella 5000 0.4\nmin_style {style}\nminimize 0 1e-8 2000 5000"
                + show("f_b[1]")
            )
            self.assertAlmostEqual(s, 0.4, delta=1e-5)

    def test_minimisation_adds_no_hill(self) -> None:
        before, after = self.run_deck(
            f"{MOVING}{HILLS}\nrun 25{show('pe')}minimize 0 0 50 500{show('pe')}run 5"
        )
        self.assertLess(after[0], before[0])
        self.assert_close(self.hill_times(), [0.05, 0.1, 0.15], 1e-12)

    def test_several_runs_are_one(self) -> None:
        (whole,) = self.run_deck(f"{MOVING}{HILLS}\nrun 100{STATE}")
        hills = self.numbers("b.hills")
        (parts,) = self.run_deck(
            f"{MOVING}{HILLS}\nrun 20\nrun 0\nrun 33 post no\nrun 17 pre no\nrun 30{STATE}"
        )
        self.assert_close(parts, whole, 1e-9)
        self.assert_close(self.numbers("b.hills"), hills, 1e-9)

    def test_frozen_steps_add_no_hill_but_feel_the_bias(self) -> None:
        empty, frozen = self.run_deck(
            f"{MOVING}{HILLS} freeze yes\nrun 30{show('f_b')}fix_modify b freeze no\nrun 20\n"
            f"fix_modify b freeze yes\nrun 10{show('f_b')}"
        )
        self.assertEqual(empty, [0])
        self.assertGreater(frozen[0], 0.1)
        self.assertEqual(len(self.hill_times()), 2)

    def test_monte_carlo_trials_add_no_hill(self) -> None:
        ((trials,),) = self.run_deck(
            f"{MOVING}{HILLS}\nfix swap all atom/swap 1 3 15 1.0 types 1 2\nrun 50"
            + show("f_swap[1]")
        )
        self.assertEqual(trials, 150)
        self.assertEqual(len(self.hill_times()), 5)

    def test_hills_take_a_time_step_that_is_set_after_the_fix(self) -> None:
        self.run_deck(f"{MOVING}{HILLS}\ntimestep 0.002\nrun 20")
        self.assert_close(self.hill_times(), [0.02, 0.04], 1e-12)

    def test_unfix_and_clear_start_afresh(self) -> None:
        first, unfixed, cleared = self.run_deck(
            f"{MOVING}{HILLS}\nrun 30{STATE}unfix b\n{HILLS}\nrun 0{STATE}"
            f"clear\n{MOVING}{HILLS}\nrun 30{STATE}"
        )
        self.assertGreater(first[1], 0.1)
        self.assert_close(unfixed[:2], [first[0], 0], 1e-12)
        self.assertEqual(cleared, first)
