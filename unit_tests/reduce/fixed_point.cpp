#include <cmath>

#include <lamina/reduce.hpp>

#include "support/testing.hpp"

namespace lamina::test {
namespace {

std::int64_t encoded(double x) {
  FixedPoint fixed{};
  EXPECT_TRUE(to_fixed_point(fixed, x));
  return static_cast<std::int64_t>(fixed.bits);
}

TEST(FixedPoint, RoundsToNearestInTwosComplement) {
  EXPECT_EQ(encoded(1.5), std::int64_t{3} << 31);
  EXPECT_EQ(encoded(-1), -(std::int64_t{1} << 32));
  EXPECT_EQ(encoded(0.75 * 0x1p-32), 1);
  EXPECT_EQ(encoded(-0.75 * 0x1p-32), -1);
  EXPECT_EQ(encoded(0.25 * 0x1p-32), 0);
  const double largest = std::nextafter(0x1p31, 0.0);
  EXPECT_EQ(from_fixed_point({static_cast<std::uint64_t>(encoded(largest))}), largest);
}

TEST(FixedPoint, ReportsWhatDoesNotFit) {
  FixedPoint fixed{9};
  for (const double x : {0x1p31, -0x1p31, std::nan(""), HUGE_VAL}) {
    EXPECT_FALSE(to_fixed_point(fixed, x));
  }
  EXPECT_EQ(fixed.bits, 9U);
}

TEST(FixedPoint, ArraysRoundTripAndOnlyTheTotalHasToFit) {
  const std::vector<double> values = {2e9, 2e9, 0.25, -2e9, -2e9, -1};
  const Kokkos::View<FixedPoint*> fixed("fixed", values.size());
  const Kokkos::View<double*> decoded("decoded", values.size());
  to_fixed_point(Exec(), fixed, to_view<float*>(values));
  from_fixed_point(Exec(), decoded, fixed);
  EXPECT_EQ(to_vector(decoded), values);
  EXPECT_EQ(from_fixed_point(sum(Exec(), fixed)), -0.75);
  const auto columns =
      sum_columns(Exec(), Kokkos::View<FixedPoint**, Kokkos::LayoutRight>(fixed.data(), 2, 3), 3);
  EXPECT_EQ(from_fixed_point<float>(columns[2]), -0.75F);
}

TEST(FixedPoint, ConvertsInPlaceButRefusesAnyOtherOverlap) {
  const std::vector<double> values = {1, -2.5, 3, 4};
  const auto x = to_view<double*>(values);
  const Kokkos::View<FixedPoint*> fixed(reinterpret_cast<FixedPoint*>(x.data()), 4);
  const Kokkos::View<float*> narrow(reinterpret_cast<float*>(x.data()), 4);
  to_fixed_point(Exec(), fixed, x);
  EXPECT_TRUE(refuses([&] { from_fixed_point(Exec(), narrow, fixed); }, {"memory with fixed"}));
  EXPECT_TRUE(refuses([&] { to_fixed_point(Exec(), fixed, narrow); }, {"memory with x"}));
  from_fixed_point(Exec(), x, fixed);
  EXPECT_EQ(to_vector(x), values);
}

TEST(FixedPoint, EncodingNamesTheFirstMisfitAndLeavesTheOutput) {
  std::vector<double> values(1000, 1.0);
  values[613] = 3e9;
  values[900] = std::nan("");
  const Kokkos::View<FixedPoint*> fixed("fixed", values.size());
  EXPECT_TRUE(refuses([&] { to_fixed_point(Exec(), fixed, to_view<double*>(values)); },
                      {"lamina::to_fixed_point", "x(613) = 3000000000"}));
  EXPECT_EQ(sum(Exec(), fixed).bits, 0U);
  EXPECT_TRUE(refuses([&] { from_fixed_point(Exec(), Kokkos::View<float*>("x", 2), fixed); },
                      {"lamina::from_fixed_point", "fixed.extent(0) = 1000"}));
}

}  // namespace
}  // namespace lamina::test
