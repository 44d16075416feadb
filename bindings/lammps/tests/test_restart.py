"""Restart files."""

import struct

from engine import FIX, LIQUID, PAIRS, WAVES, Case, show

METADYNAMICS = "metadynamics -1 1 0.05 0.5 10 tempered 8 1"
BIAS = f"{FIX} {METADYNAMICS}\n"
STATE = show("f_b[1]", "f_b", "etotal")
# Flips the box, and writes restart files on the step of a hill and between two hills.
WHOLE_RUN = f"""{LIQUID}{PAIRS}{BIAS}
fix shear all deform 1 xy erate 2 remap x
run 100
unfix shear
fix motion all nve
restart 25 saved
run 100{STATE}
"""


def resume(step: int, bias: str = BIAS) -> str:
    return f"read_restart saved.{step}\n{PAIRS}{bias}\nfix motion all nve\nrun 200 upto{STATE}"


class Restart(Case):
    def setUp(self) -> None:
        super().setUp()
        (self.whole,) = self.run_deck(WHOLE_RUN)

    def test_continues_the_uninterrupted_run(self) -> None:
        expected = {name: self.numbers(name) for name in ["b.hills", "b.fes"]}
        self.assertEqual(len(self.hill_times()), 20)
        for step in [125, 150]:
            self.assert_close(self.run_deck(resume(step))[0], self.whole, 1e-9)
            for name, numbers in expected.items():
                self.assert_close(self.numbers(name), numbers, 1e-9)

    def test_keeps_the_flips_which_a_new_fix_lacks(self) -> None:
        ((kept, fresh),) = self.run_deck(
            f"read_restart saved.200\n{FIX} umbrella 0 0\n"
            f"fix c all lamina/lamellar {WAVES} umbrella 0 0\nrun 0" + show("f_b[1]", "f_c[1]")
        )
        self.assertAlmostEqual(kept, self.whole[0], delta=1e-12)
        self.assertGreater(abs(fresh - kept), 1e-3)
        self.assertIn("an umbrella does not keep the hills", self.output)

    def test_replaces_its_own_files_but_not_those_of_a_later_step(self) -> None:
        self.run_deck(f"read_restart saved.200\n{BIAS}run 10")
        self.assertEqual(list(self.folder.glob("bck.*")), [])
        later = self.numbers("b.hills")
        self.run_deck(resume(125))
        self.assertEqual(self.numbers("bck.0.b.hills"), later)

    def test_refuses_hills_of_another_bias(self) -> None:
        self.assert_refused(resume(150, BIAS.replace("0.05", "0.06")), "sigma")
        self.assert_refused(resume(150, BIAS.replace("phase 0.4", "")), "other modes, phases")
        other_group = "group some id 1:9\n" + BIAS.replace(" all ", " some ")
        self.assert_refused(resume(150, other_group), "another group")

    def test_refuses_a_later_version(self) -> None:
        path = self.folder / "saved.150"
        content = bytearray(path.read_bytes())
        style = b"lamina/lamellar\0"
        struct.pack_into("Q", content, content.index(style) + len(style) + struct.calcsize("i"), 2)
        path.write_bytes(content)
        self.assert_refused(resume(150), "has version 2")
