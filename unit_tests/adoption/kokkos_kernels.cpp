// Lamina's reductions can stand in for Kokkos Kernels', in a program that links both.
#include <KokkosBlas1_dot.hpp>
#include <KokkosBlas1_scal.hpp>
#include <KokkosBlas1_sum.hpp>
#include <random>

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

/// Kokkos Kernels sums floats in float, so it gets them as doubles.
template <class Real>
void expect_agreement(std::size_t length) {
  std::mt19937 generator(length);
  std::uniform_real_distribution<Real> uniform(-1, 1);
  std::vector<Real> first(length);
  std::vector<Real> second(length);
  for (std::size_t i = 0; i < length; ++i) {
    first[i] = uniform(generator);
    second[i] = uniform(generator);
  }
  const Kokkos::View<Real*> x = to_view<Real*>(first);
  const Kokkos::View<double*> wide_x = to_view<double*>(first);
  const Kokkos::View<double*> wide_y = to_view<double*>(second);
  const double tolerance = 1e-15 * static_cast<double>(length);
  EXPECT_NEAR(sum(Exec(), x), KokkosBlas::sum(Exec(), wide_x), tolerance);
  EXPECT_NEAR(dot(Exec(), x, to_view<Real*>(second)), KokkosBlas::dot(Exec(), wide_x, wide_y),
              tolerance);

  const Kokkos::View<Real*> theirs("theirs", length);
  KokkosBlas::scal(Exec(), theirs, Real{0.3F}, x);
  scale(Exec(), x, 0.3F);
  EXPECT_EQ(to_vector(x), to_vector(theirs));
}

TEST(KokkosKernels, AgreesOnSumDotAndScaleOfRandomArrays) {
  for (const std::size_t length : {1, 1023, 100003}) {
    expect_agreement<float>(length);
    expect_agreement<double>(length);
  }
}

}  // namespace
}  // namespace lamina::test
