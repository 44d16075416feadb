#include <lamina/reduce.hpp>

#include "support/testing.hpp"

namespace lamina::test {
namespace {

template <class Real>
void expect_half_aligned_complex_numbers_to_serve() {
  using Complex = Kokkos::complex<Real>;
  constexpr int count = 3000;
  std::vector<Real> parts(2 * count + 1, 1);
  for (int i = 0; i < count; ++i) parts[2 + 2 * i] = 2;
  const auto reals = to_view<Real*>(parts);
  const auto numbers = half_aligned(reals, count);
  const Exec exec;
  EXPECT_EQ(sum(exec, numbers), Kokkos::complex<double>(count, 2 * count));
  EXPECT_EQ(dot(exec, numbers, numbers), Kokkos::complex<double>(5 * count, 0));
  scale(exec, numbers, Complex(0, 1));
  const auto totals = to_view<Real*>(std::vector(5, 0));
  sum_columns(exec, half_aligned(totals, 2),
              Kokkos::View<Complex**, Kokkos::LayoutRight>(numbers.data(), count / 2, 2));
  EXPECT_EQ(to_vector(totals), (std::vector<Real>{0, -count, count / 2.0, -count, count / 2.0}));
}

TEST(OddArrays, ComplexNumbersNeedOnlyTheAlignmentOfTheirParts) {
  expect_half_aligned_complex_numbers_to_serve<float>();
  expect_half_aligned_complex_numbers_to_serve<double>();
}

TEST(OddArrays, AStrideOfZeroServesAnInputButNoOutput) {
  const Exec exec;
  const auto x = to_view<double*>(std::vector{3, 4});
  const Kokkos::View<double*, Kokkos::LayoutStride> repeated(x.data(), Kokkos::LayoutStride(5, 0));
  EXPECT_EQ(sum(exec, repeated), 15);
  EXPECT_TRUE(refuses([&] { scale(exec, repeated, 2); }, {"scale", "share memory"}));
  EXPECT_TRUE(refuses([&] { sum_columns(exec, repeated, Kokkos::View<double**>("table", 2, 5)); },
                      {"result", "share memory"}));
  EXPECT_TRUE(
      refuses([&] { from_fixed_point(exec, repeated, Kokkos::View<FixedPoint*>("fixed", 5)); },
              {"share memory"}));
  EXPECT_EQ(to_vector(x), (std::vector<double>{3, 4}));
}

TEST(OddArrays, RealsOffTheirOwnAlignmentAreRefused) {
  const auto words = to_view<float*>(std::vector(9, 0));
  const Kokkos::View<double*> x(reinterpret_cast<double*>(words.data() + 1), 4);
  EXPECT_TRUE(refuses([&] { scale(Exec(), x, 2); }, {"aligned to 8 bytes"}));
}

}  // namespace
}  // namespace lamina::test
