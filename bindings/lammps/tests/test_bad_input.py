"""Each mistake ends in an error of LAMMPS that names it."""

from engine import FIX, LIQUID, Case

ONE_MODE = "amplitude 1 1 mode 1 0 0"
HILLS = f"{ONE_MODE} metadynamics -1 1 0.1 1 10"

ARGUMENTS = {
    "": "at least one 'mode'",
    "mode 1 0 0 umbrella 1 0": "an 'amplitude' that is not 0",
    ONE_MODE: "needs 'umbrella' or 'metadynamics'",
    "amplitude 3 1": "out of bounds",
    "amplitude C 1": "Invalid range string: C",
    "mode 1 0": "'mode' lacks its index l",
    "mode 1.5 0 0": "the index h of 'mode' must be an integer, not '1.5'",
    "phase 1": "'phase' must follow a 'mode'",
    "norm mass": "atoms, volume or none, not 'mass'",
    "spring 1": "unknown keyword 'spring'",
    f"{ONE_MODE} umbrella -1 0": "must not be negative",
    f"{ONE_MODE} umbrella 1 nan": "the center of 'umbrella' must be a number",
    f"{ONE_MODE} umbrella 1 v_absent": "variable absent does not exist",
    f"{ONE_MODE} umbrella 1 0 hills file": "'hills' must follow 'metadynamics'",
    f"{HILLS} umbrella 1 0": "only one 'umbrella' or 'metadynamics'",
    f"{HILLS} tempered 0 1": "the bias factor of 'tempered' must be above 1",
    f"{HILLS} nodes 3": "at most sigma apart",
    f"{HILLS} hills same fes same": "the same file",
    f"{ONE_MODE} metadynamics 1 -1 0.1 1 10": "above s_min",
    f"{ONE_MODE} metadynamics -1 1 0.1 1 0": "the stride of 'metadynamics' must be above 0",
}
COMMANDS = {
    f"{FIX} umbrella 1 0\nrun_style respa 2 2": "respa is not supported",
    f"{FIX} umbrella 1 0\nchange_box all boundary p p s": "shrink-wrapped",
    f"{FIX} umbrella 1 0\nfix_modify b freeze yes": "only metadynamics can be frozen",
    f"variable c atom x\n{FIX} umbrella 1 v_c": "must be equal-style",
    f"variable k equal 1-step\n{FIX} umbrella v_k 0": "has become negative",
}


class BadInput(Case):
    def test_arguments(self) -> None:
        for arguments, message in ARGUMENTS.items():
            with self.subTest(arguments):
                self.assert_refused(
                    f"{LIQUID}fix b all lamina/lamellar {arguments}\nrun 0", message
                )

    def test_commands(self) -> None:
        for commands, message in COMMANDS.items():
            with self.subTest(commands):
                self.assert_refused(f"{LIQUID}{commands}\nrun 2", message)

    def test_mode_out_of_the_plane(self) -> None:
        plane = "dimension 2\nregion cell block 0 5 0 5 -1 1\ncreate_box 2 cell\n"
        self.assert_refused(f"{plane}{FIX} umbrella 1 0", "must be 0 in a 2d simulation")
