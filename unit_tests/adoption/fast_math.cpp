// The functions of the public headers, in a file that is built with -ffast-math.
#include <lamina/fourier/phase.hpp>
#include <lamina/gauge/exponential.hpp>
#include <lamina/reduce/fixed_point.hpp>

#include "support/testing.hpp"

namespace lamina::test {
namespace {

/// A value that the compiler cannot know.
template <class Real, class Bits>
Real at_run_time(Bits bits) {
  const volatile Bits hidden = bits;
  return Kokkos::bit_cast<Real>(Bits{hidden});
}

double not_a_number() { return at_run_time<double>(std::uint64_t{0x7FF8} << 48U); }
double infinity() { return at_run_time<double>(std::uint64_t{0x7FF0} << 48U); }

template <class Real>
void expect_right_phases(double tolerance) {
  for (const double draw : uniform(1000, -40, 40, 1)) {
    const auto turns = static_cast<Real>(draw);
    const double wrapped = std::remainder(turns, Real{1});
    ASSERT_EQ(fourier::wrap(turns), wrapped);
    ASSERT_NEAR(fourier::sine(turns), std::sin(two_pi<double> * wrapped), tolerance);
    ASSERT_NEAR(fourier::phasor(turns).cos, std::cos(two_pi<double> * wrapped), tolerance);
  }
}

TEST(FastMath, LeavesThePhasesRight) {
  expect_right_phases<float>(1e-6);
  expect_right_phases<double>(2e-15);
}

TEST(FastMath, HidesNoNaN) {
  EXPECT_FALSE(is_zero(not_a_number()));
  EXPECT_FALSE(is_zero(Kokkos::complex<double>(0, not_a_number())));
  EXPECT_FALSE(is_zero(at_run_time<float>(1U)));
  EXPECT_TRUE(is_zero(at_run_time<float>(1U << 31U)));
  FixedPoint fixed{7};
  EXPECT_FALSE(to_fixed_point(fixed, not_a_number()));
  EXPECT_FALSE(to_fixed_point(fixed, -infinity()));
  EXPECT_EQ(fixed.bits, 7U);
  auto link = gauge::identity<double>();
  link.im(2, 1) = not_a_number();
  EXPECT_EQ(Kokkos::bit_cast<std::uint64_t>(gauge::distance_from_su3(link)),
            std::uint64_t{0x7FF0} << 48U);
}

TEST(FastMath, TheExponentialOfInfinityEnds) {
  const auto rows = gauge::exponential(gauge::AntiHermitian<double>{{infinity()}});
  EXPECT_EQ(Kokkos::bit_cast<std::uint64_t>(rows.reals[0]) >> 52U & 0x7FFU, 0x7FFU);
}

}  // namespace
}  // namespace lamina::test
