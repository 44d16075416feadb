"""The hills file and the free-energy file."""

from engine import FIX, LIQUID, Case, show

HILLS = f"{LIQUID}fix motion all nve\n{FIX} metadynamics -1 1 0.05 0.5 10"


class Files(Case):
    def names(self) -> set[str]:
        return {path.name for path in self.folder.iterdir()} - {"in"}

    def test_files_of_earlier_runs_are_moved_aside(self) -> None:
        self.run_deck(f"{HILLS}\nrun 20\nrun 10")
        self.assertEqual(self.names(), {"b.hills", "b.fes"})
        first = {name: self.numbers(name) for name in self.names()}
        self.run_deck(f"{HILLS}\nrun 20")
        self.run_deck(f"{HILLS}\nrun 10")
        for name, numbers in first.items():
            self.assertEqual(self.numbers(f"bck.0.{name}"), numbers)
        self.assertEqual(len(self.hill_times("bck.1.b.hills")), 2)
        self.assertEqual(len(self.hill_times()), 1)

    def test_names_and_none(self) -> None:
        self.run_deck(f"{HILLS} hills none fes curve nodes 101\nrun 10")
        self.assertEqual(self.names(), {"curve"})
        self.assertEqual(len(self.rows("curve")), 101)

    def test_a_run_that_fails_leaves_the_hills_of_its_last_restart_file(self) -> None:
        result = self.try_deck(
            f"{HILLS}\nrestart 30 saved\nvariable now equal step\n"
            "fix end all halt 1 v_now >= 55 error hard\nrun 100"
        )
        self.assertEqual(result.returncode, 1)
        self.assertEqual(len(self.hill_times()), 3)

    def test_a_bad_path_stops_a_run_at_its_start(self) -> None:
        (self.folder / "folder").mkdir()
        for option in ["hills nowhere/file", "fes nowhere/file", "hills folder"]:
            self.assert_refused(f"{HILLS} {option}\nrestart 1 saved\nrun 10", option.split()[1])
            self.assertNotIn("saved.1", self.names())

    def test_a_restart_file_is_finished_even_if_the_hills_file_fails(self) -> None:
        self.run_deck(
            f"shell mkdir out\n{HILLS} hills out/hills\nrun 20\nshell mv out gone\n"
            "write_restart saved"
        )
        self.assertRegex(self.output, "WARNING: .*out/hills")
        self.run_deck(f"read_restart saved\n{FIX} metadynamics -1 1 0.05 0.5 10\nrun 0")
        self.assertEqual(self.numbers("b.hills"), self.numbers("gone/hills"))

    def test_outside_the_grid_there_is_a_wall_and_no_hill(self) -> None:
        ((s, energy),) = self.run_deck(
            f"{LIQUID}{FIX} metadynamics 0.5 1 0.05 0.5 10 wall 40\nrun 10" + show("f_b[1]", "f_b")
        )
        self.assertAlmostEqual(energy, 40 * (s - 0.5) ** 2 / 2, delta=1e-12)
        self.assertEqual(self.hill_times(), [])
