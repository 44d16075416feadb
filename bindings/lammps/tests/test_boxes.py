"""The pressure, and boxes that are strained, flipped or replaced."""

from engine import FIX, LIQUID, PAIRS, THERMO, Case, show

PLANE = """
dimension 2
lattice sq 0.7
region cell block -1 7 0 8 -0.1 0.1
create_box 2 cell
create_atoms 1 box
set group all type/fraction 2 0.5 11
displace_atoms all random 0.05 0.05 0 12
mass * 1
"""
AT_REST = "velocity all set 0 0 0\n"
# Carries the atoms along until xy has grown by the box's length, which takes one flip.
SHEAR = "timestep 0.01\nfix shear all deform 1 xy erate 1 remap x\nrun 100\nunfix shear\n"


class Pressure(Case):
    def check_strain(self, system: str, fix: str, components: list[str]) -> list[float]:
        """Compare P V with -dU/d(strain), and return the former."""
        step = 1e-5
        strains = {
            "pxx": "x scale $(1+{0}) xy final $(xy*(1+{0}))",
            "pyy": "y scale $(1+{0})",
            "pzz": "z scale $(1+{0})",
            "pxy": "xy delta $({0}*ly)",
        }
        found = []
        for component in components:
            strain = strains[component]
            (virial,), (above,), (below,) = self.run_deck(
                f"{system}{AT_REST}change_box all triclinic\n{fix}\n{THERMO}run 0"
                + show(f"{component}*vol")
                + f"change_box all {strain.format(f'({step})')} remap units box\nrun 0"
                + show("pe")
                + f"change_box all {strain.format(f'({-2 * step})')} remap units box\nrun 0"
                + show("pe")
            )
            self.assertAlmostEqual(
                virial, (below - above) / (2 * step), delta=1e-4 * (1 + abs(virial)), msg=component
            )
            found.append(virial)
        return found

    def test_per_volume_has_a_virial(self) -> None:
        fix = f"{FIX} norm volume umbrella 5000 0.3"
        virials = self.check_strain(LIQUID, fix, ["pxx", "pyy", "pzz", "pxy"])
        self.assertGreater(abs(virials[0]), 10)

    def test_per_atom_norm_adds_nothing_to_the_virial_of_pairs(self) -> None:
        self.check_strain(LIQUID + PAIRS, f"{FIX} umbrella 5000 0.3", ["pxx", "pxy"])

    def test_plane(self) -> None:
        fix = "fix b all lamina/lamellar amplitude 1 1 mode 1 1 0 norm volume umbrella 5000 0.3"
        self.assertGreater(abs(self.check_strain(PLANE, fix, ["pxx", "pyy"])[0]), 1)

    def test_a_plane_is_normalised_by_its_area(self) -> None:
        fix = "fix b all lamina/lamellar amplitude * 1 mode 0 0 0 norm volume umbrella 0 0"
        self.assert_close(self.run_deck(f"{PLANE}{fix}\nrun 0" + show("f_b[1]"))[0], [0.7], 1e-12)

    def test_per_atom_stress_adds_up_and_fix_modify_turns_it_off(self) -> None:
        row = show("pzz*vol", "-c_total")
        on, off = self.run_deck(
            f"{LIQUID}{AT_REST}{FIX} norm volume umbrella 5000 0.3\n"
            "compute stress all stress/atom NULL fix\ncompute total all reduce sum c_stress[3]\n"
            f"thermo_style custom pzz c_total\nthermo_modify norm no\nrun 0{row}"
            f"fix_modify b virial no\nrun 0{row}"
        )
        self.assertGreater(abs(on[0]), 10)
        self.assertAlmostEqual(on[0], on[1], delta=1e-9)
        self.assertEqual(off, [0, 0])

    def test_barostat_conserves_its_energy(self) -> None:
        self.run_deck(
            f"{LIQUID}{PAIRS}{FIX} norm volume umbrella 3000 0.3\ntimestep 0.001\n"
            "fix motion all nph tri 2 2 1\nthermo_style custom econserve\nthermo_modify norm no\n"
            'fix log all print 20 "$(econserve) $(vol) $(f_b)" file trace screen no\n'
            "thermo 20\nrun 2000"
        )
        conserved, volume, bias = (
            max(column) - min(column) for column in zip(*self.rows("trace"), strict=True)
        )
        self.assertGreater(volume, 5)
        self.assertLess(conserved, 1e-3 * bias)


class Flips(Case):
    def test_s_survives_a_flip(self) -> None:
        self.run_deck(
            f"{LIQUID}{FIX} umbrella 50 0.3\n"
            f'fix log all print 1 "$(f_b[1]) $(xy)" file trace screen no\n{SHEAR}'
        )
        s, tilts = zip(*self.rows("trace"), strict=True)
        self.assertLess(min(tilts), -2)
        self.assertGreater(max(tilts), 2)
        self.assert_close(s, [s[0]] * len(s), 1e-12)

    def test_s_survives_a_new_size_after_a_flip(self) -> None:
        before, after = self.run_deck(
            f"{LIQUID}{FIX} umbrella 50 0.3\nrun 0{show('f_b[1]')}{SHEAR}"
            f"change_box all x scale 1.6 z scale 0.7 remap\nrun 0{show('f_b[1]')}"
        )
        self.assert_close(after, before, 1e-12)

    def test_a_jump_during_a_run_is_refused(self) -> None:
        deck = f"{LIQUID}{FIX} umbrella 50 0.3\nfix jump all deform 1 z scale 3\nrun 2"
        self.assert_refused(deck, "follow_box")
