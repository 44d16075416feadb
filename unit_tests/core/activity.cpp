// The checks that other tests rely on can fail.
#include "support/testing.hpp"

namespace lamina::test {

namespace {

struct Touch {
  Kokkos::View<int*> values;
  KOKKOS_FUNCTION void operator()(int i) const { values(i) = i; }
};

TEST(OnlyLaunches, SeesAKernelOnAnotherInstance) {
  if (Exec().concurrency() == 1) GTEST_SKIP() << "with one thread, all instances are alike";
  const Exec own = separate_instance();
  const Touch touch{Kokkos::View<int*>("values", 1000)};
  const auto launch_on = [&](const Exec& exec) {
    return only_launches(own, [&] {
      Kokkos::parallel_for("lamina::test", Kokkos::RangePolicy<Exec>(exec, 0, 1000), touch);
    });
  };
  EXPECT_TRUE(launch_on(own));
  EXPECT_FALSE(launch_on(Exec()));
  Kokkos::fence();
}

}  // namespace

}  // namespace lamina::test
