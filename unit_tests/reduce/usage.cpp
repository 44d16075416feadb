// The code that docs/reduce.md shows.
#include <lamina/reduce.hpp>

#include "support/testing.hpp"

namespace {

TEST(ReduceUsage, RunsAsTheGuideSays) {
  const Kokkos::DefaultExecutionSpace exec;
  const Kokkos::View<float*> x("x", 1000);
  Kokkos::deep_copy(exec, x, 0.5F);

  const double total = lamina::sum(exec, x);  // waits for exec
  const Kokkos::View<double> norm("norm");
  lamina::dot(exec, norm, x, x);  // returns at once, and leaves the result on the device
  EXPECT_EQ(total, 500);
  EXPECT_EQ(lamina::test::to_vector(norm).front(), 250);
}

}  // namespace
