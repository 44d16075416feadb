// Lamina's reductions can stand in for Kokkos Kernels', in a program that links both.
#include <KokkosBlas1_dot.hpp>
#include <KokkosBlas1_sum.hpp>

#include <lamina/reduce.hpp>

#include "support/testing.hpp"

namespace lamina::test {
namespace {

TEST(KokkosKernels, AgreesOnSumAndOnWhichArgumentDotConjugates) {
  using Complex = Kokkos::complex<double>;
  using Vector = Kokkos::View<Complex*, Kokkos::LayoutLeft>;
  const Vector x = to_view<Complex*>(std::vector<Complex>{{1, 2}, {-3, 0.5}, {0, 7}});
  const Vector y = to_view<Complex*>(std::vector<Complex>{{4, -1}, {2, 2}, {5, 0.25}});
  EXPECT_EQ(sum(Exec(), x), KokkosBlas::sum(Exec(), x));
  EXPECT_EQ(dot(Exec(), x, y), KokkosBlas::dot(Exec(), x, y));
}

}  // namespace
}  // namespace lamina::test
