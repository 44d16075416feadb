"""Several ranks, over the MPI of LAMMPS and not that of Lamina."""

import os

import test_restart
from engine import FIX, LIQUID, PAIRS, WAVES, Case, dump, show

STATE = show("f_b[1]", "f_b", "etotal", "press")


class Ranks(Case):
    def check_agreement(self, commands: str) -> None:
        # Atoms that are created on several ranks get other IDs.
        self.run_deck(f"{LIQUID}group some id 11:50\nwrite_restart start")
        deck = (
            f"processors * 1 1\nread_restart start\n{PAIRS}fix motion all nve\n{commands}\n"
            f"run 100{STATE}{dump('atoms', 'fx fy fz')}"
        )
        results = []
        for count in [1, 2]:
            (state,) = self.run_deck(deck, count)
            self.assertIn(f"on {count} procs", self.output)
            self.assertGreater(state[1], 0.01)
            results.append(state + [f for atom in self.dumped_atoms("atoms") for f in atom])
        self.assert_close(*results, 1e-8)

    def test_umbrella_with_a_virial(self) -> None:
        self.check_agreement(f"{FIX} norm volume umbrella 2000 0.3")

    def test_metadynamics_of_a_group(self) -> None:
        self.check_agreement(f"fix b some lamina/lamellar {WAVES} metadynamics -1 1 0.05 0.5 10")
        self.assert_close(self.numbers("b.hills"), self.numbers("bck.0.b.hills"), 1e-9)

    def test_ranks_with_no_atoms(self) -> None:
        for group in ["all", "some"]:
            self.check_agreement(
                "change_box all x final -20 7 units box\n"
                "compute stress all stress/atom NULL fix\n"
                "dump stresses all custom 100 stresses c_stress[1]\n"
                f"fix b {group} lamina/lamellar {WAVES} umbrella 20 -0.3"
            )
            self.assertRegex(self.output, r"Nlocal: .* 0 min")

    def test_restart_on_another_number_of_ranks(self) -> None:
        for first, second in [(1, 2), (2, 1)]:
            (whole,) = self.run_deck(test_restart.WHOLE_RUN, first)
            self.assert_close(self.run_deck(test_restart.resume(150), second)[0], whole, 1e-9)

    def test_an_error_on_the_first_rank_stops_all(self) -> None:
        for option in ["hills", "fes"]:
            deck = f"{LIQUID}{FIX} metadynamics -1 1 0.1 1 10 {option} nowhere/file\nrun 1"
            self.assert_refused(deck, "nowhere/file", ranks=2)

    def test_partitions_have_their_own_bias_and_files(self) -> None:
        (self.folder / "in").write_text(
            f"plugin load {os.environ['LAMINA_PLUGIN']}\nvariable stride world 5 10\n"
            f"{LIQUID}{FIX} metadynamics -1 1 0.1 1 ${{stride}}\nrun 20\n"
        )
        result = self.launch(["-partition", "2x1", "-in", "in"], ranks=2)
        self.assertEqual(result.returncode, 0, result.stdout)
        self.assertEqual([len(self.hill_times(f"b.{i}.hills")) for i in range(2)], [4, 2])
