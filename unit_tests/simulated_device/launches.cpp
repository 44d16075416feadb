// Every team kernel of the other tests passes the same check of the cards.
#include <lamina/reduce.hpp>

#include "core/launch.hpp"
#include "support/testing.hpp"

namespace lamina::test {
namespace {

template <class Bounds>
void launch(const detail::TeamShape& shape) {
  detail::require_launch_on_every_card("kernel", shape, Bounds::maxTperB, Bounds::minBperSM);
}

TEST(SimulatedDevice, RefusesBoundsThatOnlyAnH100Meets) {
  EXPECT_THROW((launch<Kokkos::LaunchBounds<128, 4>>({1, 128, 33'000})), std::runtime_error);
  EXPECT_THROW((launch<Kokkos::LaunchBounds<128, 10>>({1, 128, 0})), std::runtime_error);
  EXPECT_THROW((launch<Kokkos::LaunchBounds<>>({1, 128, 50'000})), std::runtime_error);
  EXPECT_NO_THROW((launch<detail::TeamBounds<128, 4>>({1, 128, 33'000})));
  EXPECT_NO_THROW((launch<detail::TeamBounds<128, 10>>({1, 128, 0})));
}

TEST(SimulatedDevice, ASumFencesOnADeviceThatIsNotKnown) {
  const auto x = to_view<float*>(std::vector(30000, 1));
  ASSERT_EQ(sum(Exec(), x), 30000);
  EXPECT_EQ(record(Exec(), [&] { EXPECT_EQ(sum(Exec(), x), 30000); }).fences.size(), 1U);
}

}  // namespace
}  // namespace lamina::test
