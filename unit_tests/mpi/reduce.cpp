#include <lamina/reduce.hpp>

#include "support/testing.hpp"

namespace lamina::test {
namespace {

/// Rank 1 has no elements.
std::vector<double> share_of(int rank) {
  return uniform(rank == 1 ? 0 : 6000 + 6 * rank, -1, 1, rank);
}

TEST(DistributedSum, AddsAllRanksWithTheSameBitsOnEach) {
  std::vector<double> all;
  for (int rank = 0; rank < world().size(); ++rank) {
    for (const double value : share_of(rank)) all.push_back(value);
  }
  const auto whole = to_view<double*>(all);
  const auto own = to_view<double*>(share_of(world().rank()));
  const double total = sum(Exec(), own, world());
  EXPECT_NEAR(total, sum(Exec(), whole), 1e-12);
  EXPECT_NEAR(dot(Exec(), own, own, world()), dot(Exec(), whole, whole), 1e-11);
  EXPECT_EQ(world().gather(total), std::vector(world().size(), total));

  const Kokkos::View<float> result("result");
  sum(Exec(), result, own, world());
  EXPECT_EQ(to_vector(result)[0], static_cast<float>(total));

  using Table = Kokkos::View<double**, Kokkos::LayoutRight>;
  const auto columns = sum_columns(Exec(), Table(own.data(), own.size() / 6, 6), 5, world());
  const auto expected = sum_columns(Exec(), Table(whole.data(), whole.size() / 6, 6), 5);
  for (int column = 0; column < 5; ++column) EXPECT_NEAR(columns[column], expected[column], 1e-12);
}

TEST(DistributedSum, HandlesIntegersAndComplexNumbers) {
  const int ranks = world().size();
  EXPECT_EQ(sum(Exec(), to_view<int*>(std::vector{-2000000000}), world()), -2000000000LL * ranks);
  using Complex = Kokkos::complex<float>;
  EXPECT_EQ(sum(Exec(), to_view<Complex*>(std::vector{Complex(1, 2)}), world()),
            Kokkos::complex<double>(ranks, 2 * ranks));
}

TEST(DistributedSum, ThrowsOneRanksErrorOnAll) {
  const bool is_last = world().rank() == world().size() - 1;
  const Kokkos::View<float*> x("x", 4);
  const Kokkos::View<float*> y("y", is_last ? 3 : 4);
  EXPECT_TRUE(refuses([&] { (void)dot(Exec(), x, y, world()); }, {"y.extent(0) = 3"}));
  if (world().size() == 1) return;
  const Kokkos::View<float**> table("table", 4, 4);
  EXPECT_TRUE(refuses([&] { (void)sum_columns(Exec(), table, is_last ? 3 : 4, world()); },
                      {"columns = 3", "differs"}));
}

}  // namespace
}  // namespace lamina::test
