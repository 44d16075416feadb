#include "lb/two_steps.hpp"

namespace lamina::test {

namespace {

constexpr const char* needs_a_device =
    "it runs on a GPU, and on the host in the preset `simulated`";

TEST(LbTwoSteps, GiveTheBitsOfSingleSteps) {
  if (!has_diamonds) GTEST_SKIP() << needs_a_device;
  for (unsigned seed = 0; seed < 60; ++seed) {
    EXPECT_TRUE(expect_the_bits_of_single_steps<float>(seed));
    EXPECT_TRUE(expect_the_bits_of_single_steps<double>(1000 + seed));
  }
}

TEST(LbTwoSteps, AreChosenForALargeBoxInEitherOrientationAndOnlyLaunch) {
  if (!has_diamonds) GTEST_SKIP() << needs_a_device;
  const Exec exec = separate_instance();
  lb::Fluid<float> fluid(exec, {300, 64, 96}, {.viscosity = 0.1, .shear = lb::linear(0.01)});
  const Activity activity = record(exec, [&] { fluid.step(exec, 3); });
  exec.fence();
  EXPECT_EQ(std::ranges::count(activity.kernels, "lamina::lb::two_steps"), 1);
  EXPECT_TRUE(activity.allocations.empty() && activity.fences.empty() && activity.strays.empty());
  EXPECT_LT(fluid.bytes(), 80 * 300 * 64 * 96);
}

TEST(LbTwoSteps, LeaveEachRowToExactlyOneUpdateAStep) {
  const lb::detail::Geometry geometry("test", {40, 30, 23}, lb::Axis::x, lb::Axis::y, {}, 1, 256);
  const std::array phases{lb::detail::tiles_of(geometry, 0, 10),
                          lb::detail::tiles_of(geometry, 1, 10)};
  const lb::detail::RowsLeft left = lb::detail::rows_left_by(phases, geometry);
  // Ten marches of 14 planes, in five tiles.
  EXPECT_EQ(left.first.size(), 30U * 23 - 10 * 14 * 2);
  EXPECT_EQ(left.middle[1].size(), 30U * 23 - 10 * 12 * 4);
  EXPECT_EQ(left.between[0].size(), 30U * 23 - 10 * (10 + 14) * 2);
  EXPECT_EQ(left.last[1].size(), 30U * 23 - 10 * 10 * 2);
}

}  // namespace

}  // namespace lamina::test
