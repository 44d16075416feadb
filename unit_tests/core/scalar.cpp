#include <limits>

#include "support/testing.hpp"

namespace lamina::test {
namespace {

using ComplexFloat = Kokkos::complex<float>;

static_assert(std::is_same_v<real_t<const ComplexFloat>, float>);
static_assert(std::is_same_v<real_t<const Kokkos::complex<double>&>, double>);
static_assert(std::is_same_v<real_t<const int>, int>);
static_assert(is_complex_v<const ComplexFloat> && !is_complex_v<const float>);
static_assert(std::is_same_v<decltype(two_pi<ComplexFloat> * 1.0F), float>);

TEST(Scalar, TwoPiIsCorrectlyRounded) {
  EXPECT_EQ(two_pi<double>, 6.283185307179586);
  EXPECT_EQ(two_pi<float>, 6.2831855F);
}

TEST(Scalar, ZeroTestIsExact) {
  using Limits = std::numeric_limits<float>;
  EXPECT_TRUE(is_zero(-0.0));
  EXPECT_TRUE(is_zero(ComplexFloat(-0.0F, 0.0F)));
  EXPECT_FALSE(is_zero(Limits::denorm_min()));
  EXPECT_FALSE(is_zero(Limits::quiet_NaN()));
  EXPECT_FALSE(is_zero(ComplexFloat(0, Limits::denorm_min())));
}

TEST(CeilDiv, RoundsUpWithoutOverflow) {
  static_assert(ceil_div(65, 64) == 2);
  EXPECT_EQ(ceil_div(0, 64), 0);
  EXPECT_EQ(ceil_div(64, 64), 1);
  EXPECT_EQ(ceil_div(std::numeric_limits<int>::max(), 64), 1 << 25);
  EXPECT_EQ(ceil_div(std::numeric_limits<std::uint64_t>::max(), 2), std::uint64_t{1} << 63);
  EXPECT_EQ(ceil_div(5, Index{1} << 40), 1);
}

TEST(CeilDiv, RoundsNegativeDividendsTowardsZero) {
  EXPECT_EQ(ceil_div(-1, 64), 0);
  EXPECT_EQ(ceil_div(-65, 64U), -1);
  EXPECT_EQ(ceil_div(-128, std::size_t{64}), -2);
  EXPECT_EQ(ceil_div(std::numeric_limits<int>::min(), 1), std::numeric_limits<int>::min());
}

TEST(CeilDiv, RefusesADivisorThatIsNotPositive) {
  EXPECT_TRUE(refuses([] { ceil_div(1, 0); }, {"lamina::ceil_div", "divisor = 0"}));
  EXPECT_TRUE(refuses([] { ceil_div(1, -2); }, {"divisor = -2"}));
}

TEST(Offset, IsColumnMajorIn64Bits) {
  EXPECT_EQ(offset(1, 2, 5), 11);
  EXPECT_EQ(offset(1, 2, 3, 5, 6), 101);
  EXPECT_EQ(offset(1, 2, 3, 4, 5, 6, 7), 941);
  EXPECT_EQ(offset(0, 32768, 65536), Index{1} << 31);
  EXPECT_EQ(offset(0, 65536, 65536), Index{1} << 32);
}

std::vector<double> helpers_in_a_kernel() {
  const auto values = to_view<double*>(std::vector<double>{65536, 0, 0, 0});
  Kokkos::parallel_for(
      1, KOKKOS_LAMBDA(int) {
        const int length = static_cast<int>(values(0));
        values(0) = static_cast<double>(offset(0, length, length));
        values(1) = ceil_div(length + 1, length);
        values(2) = two_pi<float>;
        values(3) = is_zero(ComplexFloat(0, static_cast<float>(length) * 1e-45F)) ? 1 : 0;
      });
  return to_vector(values);
}

TEST(Core, HelpersWorkInKernels) {
  EXPECT_EQ(helpers_in_a_kernel(), (std::vector<double>{0x1p32, 2, two_pi<float>, 0}));
}

}  // namespace
}  // namespace lamina::test
