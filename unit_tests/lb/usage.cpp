// The code that docs/lb.md shows.
#include <lamina/lb.hpp>

#include "support/testing.hpp"

namespace {

TEST(LbUsage, RunsAsTheGuideSays) {
  namespace lb = lamina::lb;
  const Kokkos::DefaultExecutionSpace exec;
  lb::Fluid<double> fluid(exec, {8, 16, 4}, {.viscosity = 0.1, .shear = lb::linear(0.05)});
  fluid.initialize_steady_shear(exec);
  fluid.step(exec, 100);

  const Kokkos::View<double****> u("u", 8, 16, 4, 3);
  fluid.velocity(exec, u);
  const std::vector<lb::PlaneAverage> profile = fluid.plane_averages(exec, lb::Axis::y);
  const double top = 0.05 * 15 / 32;
  EXPECT_NEAR(profile.back().velocity[0], top, 1e-5);
  EXPECT_NEAR(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), u)(3, 15, 2, 0), top, 1e-5);
}

}  // namespace
