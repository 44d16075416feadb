// The waves of a running simulation, whose box strains, flips and moves.
#include "fixture.hpp"

namespace lamina::test::fourier {
namespace {

/// The particles of `system` at r → origin + strain · (r − old origin).
System moved(System system, const Box& from, const Box& to) {
  for (Vector& r : system.positions) {
    Vector next = to.origin();
    for (int i = 0; i < 27; ++i) {
      next[i / 9] += to.cell()[i / 9][i / 3 % 3] * from.inverse()[i / 3 % 3][i % 3] *
                     (r[i % 3] - from.origin()[i % 3]);
    }
    r = next;
  }
  system.cell = to.cell();
  return system;
}

std::vector<double> modes_of(Plan<double>& plan, const System& system) {
  const Arrays<double> arrays(system);
  plan.modes(Exec(), arrays.rho, arrays.particles());
  return numbers(arrays.rho);
}

/// A box after this much shear in all three planes, as it is or flipped to its least tilt.
Box sheared(double strain, bool flips) {
  const auto least = [&](double tilt, double length) {
    return flips ? std::round(tilt / length) : 0;
  };
  const double xy = 9 * strain;
  double yz = -8 * strain / 3;
  double xz = 8 * strain / 2;
  const double turns = least(yz, 9);
  yz -= 9 * turns;
  xz -= xy * turns;
  return Box::from_cell(
      {{{7, xy - 7 * least(xy, 7), xz - 7 * least(xz, 7)}, {0, 9, yz}, {0, 0, 8}}}, {-3, 1, 0.5});
}

TEST(FourierBox, WavesCarryOnThroughFlipsAndARestart) {
  const Box start = sheared(0, false);
  const System first = moved(random_system(50, 12), tilted, start);
  auto plan = plan_for<double>(first);
  plan.set_box(start);
  auto unflipped = plan_for<double>(first);
  const std::vector<double> expected = modes_of(plan, first);
  for (int step = 1; step <= 100; ++step) {
    const double strain = 0.03 * step;
    plan.follow_box(sheared(strain, true));
    if (step == 60) {
      const BoxState saved = plan.box_state();
      plan = plan_for<double>(first);
      plan.restore_box(saved);
    }
    if (step % 10 != 0) continue;
    const System now = moved(first, start, sheared(strain, false));
    ASSERT_TRUE(near(modes_of(plan, now), expected, 1e-10)) << step;
    EXPECT_EQ(plan.box(), sheared(strain, true));

    unflipped.set_box(sheared(strain, false));
    EXPECT_TRUE(near(flat(plan.wave_vectors()), flat(unflipped.wave_vectors()), 1e-12));
    const Arrays<double> ours(now);
    const Arrays<double> theirs(now);
    plan.forces(Exec(), ours.forces, ours.particles(), 1);
    unflipped.forces(Exec(), theirs.forces, theirs.particles(), 1);
    EXPECT_TRUE(near(numbers(ours.forces), numbers(theirs.forces), 1e-10));
  }
  EXPECT_NE(plan.box_state().flips, unflipped.box_state().flips);
  plan.set_box(start);
  EXPECT_EQ(modes_of(plan, first), expected);
}

TEST(FourierBox, AStructureFactorFollowsAFlipToo) {
  const System system = random_system(50, 6);
  const Arrays<double> arrays(system);
  auto structure = structure_factor_for<double>(system);
  structure.add_frame(Exec(), arrays.particles());
  const std::vector<double> before = structure.total(Exec()).values;
  Matrix flipped = tilted.cell();
  flipped[0][1] -= flipped[0][0];
  structure.follow_box(Exec(), Box::from_cell(flipped));
  structure.add_frame(Exec(), arrays.particles());
  EXPECT_TRUE(near(structure.total(Exec()).values, before, 1e-12));
}

TEST(FourierBox, AJumpIsRefusedAndChangesNothing) {
  const Box cube(10, 10, 10);
  Plan<float> plan(Exec(), cube, {{1, 2, 0}});
  for (const Box& jump : {Box(20, 10, 10), Box(10, 7, 10), Box(10, 10, 10, 0.5),
                          Box(10, 10, 10, 0, 1.4), Box(1e30, 1, 1)}) {
    EXPECT_TRUE(refuses([&] { plan.follow_box(jump); }, {"follow_box", "set_box"}));
  }
  EXPECT_TRUE(refuses([&] { plan.restore_box({cube.cell(), {}, {}}); }, {"state.flips"}));
  EXPECT_EQ(plan.box(), cube);
  plan.follow_box(Box(11, 9, 10, 0.1));
  // A strain of 2% moves the top of this box by 0.4 of its length.
  plan.set_box(Box(5, 100, 5));
  EXPECT_TRUE(refuses([&] { plan.follow_box(Box(5, 100, 5, 0.02)); }, {"neither"}));
}

TEST(FourierBox, PhasesCountFromTheOriginThroughADilation) {
  const System system = random_system(4000, 400);
  auto plan = plan_for<double>(system);
  const std::vector<double> expected = modes_of(plan, system);
  Matrix cell = tilted.cell();
  for (int i = 0; i < 9; ++i) cell[i / 3][i % 3] *= 1.1;
  const Box dilated = Box::from_cell(cell, {-0.375, 100.5, -0.4});
  plan.follow_box(dilated);
  EXPECT_TRUE(near(modes_of(plan, moved(system, tilted, dilated)), expected, 1e-9));

  const System fixed = random_system(20, 3, false);
  auto fixed_plan = plan_for<double>(fixed);
  fixed_plan.follow_box(Box(1, 2, 3, 0, 0, 0, {4, 5, 6}));
  EXPECT_TRUE(near(modes_of(fixed_plan, fixed), flat(plain::modes(fixed)), 1e-12));
  EXPECT_TRUE(refuses([] { Box(1, 1, 1, 0, 0, 0, {0, NAN, 0}); }, {"origin"}));
}

TEST(FourierBox, TheManualsLoopFollowsAShearedBox) {
  const Exec exec;
  Plan<double> plan(exec, Box(10, 10, 10), {{1, 0, 0}});
  const Vector lower_corner{-5, -5, -5};
  for (const double xy : {0.15, 0.3, 0.45, -0.4}) {
    plan.follow_box(fourier::Box(10, 10, 10, xy, 0, 0, lower_corner));
  }
  const fourier::BoxState saved = plan.box_state();
  Plan<double> restarted(exec, plan.box(), {{1, 0, 0}});
  restarted.restore_box(saved);
  EXPECT_NEAR(restarted.wave_vectors()[0][1], -0.6 * two_pi<double> / 10, 1e-15);
}

}  // namespace
}  // namespace lamina::test::fourier
