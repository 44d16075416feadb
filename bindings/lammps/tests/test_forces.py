"""s, the energy and the forces against plain sums, for all atoms and for groups."""

import math

from engine import FIX, LIQUID, PAIRS, THERMO, WAVES, Case, dump, show

AMPLITUDES = {1: 1.0, 2: -0.7}
MODES = [((1, 0, 0), 0.4), ((1, -2, 1), 0.0)]
STIFFNESS, CENTER = 50, 0.3


class Forces(Case):
    def check(self, prelude: str, group: str, norm: str, action: str = "run 0") -> int:
        """Compare the state after `action` with plain sums, and return the size of the group."""
        ((s, energy, pe, lx, ly, lz, xy),) = self.run_deck(
            f"{LIQUID}{prelude}\nvariable member atom gmask({group})\n"
            f"fix b {group} lamina/lamellar {WAVES} norm {norm} umbrella {STIFFNESS} {CENTER}\n"
            f"{THERMO}{action}"
            + show("f_b[1]", "f_b", "pe", "lx", "ly", "lz", "xy")
            + dump("atoms", "type v_member xs ys zs fx fy fz")
        )
        atoms = self.dumped_atoms("atoms")
        members = sum(round(atom[1]) for atom in atoms)
        factor = {"atoms": 1 / max(members, 1), "volume": 1 / (lx * ly * lz), "none": 1}[norm]
        expected_s, expected_forces = 0.0, []
        for kind, is_member, u, v, w, *_ in atoms:
            weight = factor * is_member * AMPLITUDES[round(kind)]
            force = [0.0, 0.0, 0.0]
            for (h, k, m), phase in MODES:
                angle = math.tau * (h * u + k * v + m * w) + phase
                expected_s += weight * math.cos(angle)
                for axis, q in enumerate([h / lx, (k - h * xy / lx) / ly, m / lz]):
                    force[axis] += (
                        STIFFNESS * (s - CENTER) * weight * math.tau * q * math.sin(angle)
                    )
            expected_forces += force
        expected_energy = STIFFNESS * (expected_s - CENTER) ** 2 / 2
        self.assert_close([s, energy, pe], [expected_s, expected_energy, expected_energy], 1e-9)
        self.assert_close([f for atom in atoms for f in atom[5:]], expected_forces, 1e-9)
        return members

    def test_each_norm_for_all_atoms_and_for_a_group(self) -> None:
        for group, size in [("all", 108), ("some", 40)]:
            for norm in ["atoms", "volume", "none"]:
                with self.subTest(group=group, norm=norm):
                    self.assertEqual(self.check("group some id 11:50", group, norm), size)

    def test_empty_group(self) -> None:
        self.assertEqual(self.check("group nobody empty", "nobody", "atoms"), 0)

    def test_group_that_grows_during_a_run(self) -> None:
        prelude = 'variable joined atom "id <= 10 + step"\ngroup g dynamic all var joined every 1'
        self.assertEqual(self.check(prelude, "g", "atoms", "run 20"), 30)

    def test_atoms_that_vanish_during_a_run(self) -> None:
        action = (
            "region everywhere block INF INF INF INF INF INF\n"
            "fix loss some evaporate 5 3 everywhere 14\nrun 10"
        )
        for group, size in [("all", 102), ("some", 34)]:
            self.assertEqual(self.check("group some id 11:50", group, "atoms", action), size)

    def test_forces_add_to_those_of_pairs(self) -> None:
        def forces(commands: str) -> list[float]:
            self.run_deck(f"{LIQUID}{commands}\nrun 0" + dump("atoms", "fx fy fz"))
            return [f for atom in self.dumped_atoms("atoms") for f in atom]

        bias = f"{FIX} umbrella 500 0.3"
        pairs = forces(PAIRS)
        expected = [f + pairs[i] for i, f in enumerate(forces(bias))]
        self.assert_close(forces(PAIRS + bias), expected, 1e-10)

    def test_type_labels_and_ranges(self) -> None:
        def measure(amplitudes: str) -> list[float]:
            fix = f"fix b all lamina/lamellar {amplitudes} mode 1 0 0 umbrella 0 0"
            return self.run_deck(f"{LIQUID}labelmap atom 1 A 2 B\n{fix}\nrun 0" + show("f_b[1]"))[0]

        expected = measure("amplitude 1 1 amplitude 2 -1")
        self.assertNotEqual(expected, [0])
        self.assertEqual(measure("amplitude * 1 amplitude B -1"), expected)

    def test_fix_modify_energy_no_leaves_it_out_of_pe(self) -> None:
        ((pe, energy),) = self.run_deck(
            f"{LIQUID}{FIX} umbrella 50 0.3\nfix_modify b energy no\n{THERMO}run 0"
            + show("pe", "f_b")
        )
        self.assertEqual(pe, 0)
        self.assertGreater(energy, 0.1)
