#include "reduce/ordered_sum.hpp"
#include "core/random.hpp"
#include "support/testing.hpp"

namespace lamina::test {
namespace {

struct Powers {
  KOKKOS_FUNCTION Kokkos::Array<double, 3> operator()(Index i) const {
    const auto x = static_cast<double>(i);
    return {1, x, x * x};
  }
};

TEST(OrderedSum, AddsArraysOfTerms) {
  for (const Index n : {0, 1, 255, 256, 257, 70001}) {
    const auto total = detail::ordered_sum("lamina::test", Exec(), n, Powers{});
    EXPECT_EQ(total[0], n);
    EXPECT_EQ(total[1], n * (n - 1) / 2);
    EXPECT_EQ(total[2], n * (n - 1) * (2 * n - 1) / 6);
  }
}

struct BatchNumber {
  KOKKOS_FUNCTION double operator()(Index batch, Index /*i*/) const {
    return static_cast<double>(batch);
  }
};

TEST(OrderedSum, KeepsBatchesApartAcrossLaunches) {
  const Index batches = 5000;
  const Kokkos::View<double*> totals("totals", batches);
  const Exec exec = separate_instance();
  const auto call = [&] {
    detail::ordered_sums("lamina::test", exec, batches, 5001, BatchNumber{},
                         detail::StoreInArray<double>{totals.data()});
  };
  call();
  EXPECT_TRUE(only_launches(exec, call));
  const auto found = to_vector(totals);
  for (Index batch = 0; batch < batches; ++batch) ASSERT_EQ(found[batch], 5001 * batch);
}

struct PhiloxOfZero {
  KOKKOS_FUNCTION double operator()(Index i) const { return detail::random_bits(0, 0, i, 0)[0]; }
};

TEST(RandomBits, MatchPhiloxKnownAnswerOnBothBackends) {
  EXPECT_EQ(detail::ordered_sum("lamina::test", Exec(), 1, PhiloxOfZero{}), 0x6627e8d5);
  EXPECT_EQ(detail::ordered_sum("lamina::test", HostExec(), 1, PhiloxOfZero{}), 0x6627e8d5);
}

}  // namespace
}  // namespace lamina::test
