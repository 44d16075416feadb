#include <gtest/gtest.h>

#include <lamina/gauge/observables.hpp>

#include "mpi/gauge_blocks.hpp"

namespace lamina::test {
namespace distributed_force_test {

namespace plain = reference::gauge;

template <class Real>
void check_every_grid(const gauge::Extents& extents, const gauge::PathTable& table,
                      gauge::Storage storage, double scale = 1) {
  const gauge::Convention convention{true, true, 1.25};
  const gauge::Lattice whole(extents);
  auto links = milc_array(links_from<double>(whole, plain::random_links(extents, 1)), convention);
  // One link that is not unitary, and so on one rank only.
  for (int i = 0; i < 18; ++i) links[i] *= scale;
  const auto momenta = plain::random_momenta(extents, 2);
  const auto expected =
      after_update(links_from<Real>(whole, links, storage, convention), momenta, table, 0.3);
  for (const auto& grid : every_grid()) {
    const gauge::Lattice lattice(extents, {world(), grid});
    const auto block = links_from<Real>(lattice, block_of(lattice, links), storage, convention);
    EXPECT_EQ(block.is_unitary(), scale == 1);
    EXPECT_EQ(after_update(block, block_of(lattice, momenta), table, 0.3),
              block_of(lattice, expected))
        << ::testing::PrintToString(grid);
  }
}

gauge::PathTable three_classes() { return gauge::improved_action(1, -0.4, 0.25).path_table(); }

TEST(DistributedGaugeForce, ActionsGiveTheBitsOfOneRank) {
  check_every_grid<double>({6, 4, 4, 6}, gauge::wilson().path_table(), gauge::Storage::reals18);
  check_every_grid<float>({4, 6, 4, 10}, three_classes(), gauge::Storage::reals12);
}

TEST(DistributedGaugeForce, PathsMayReachBeyondTheNeighbour) {
  check_every_grid<double>({4, 4, 4, 4}, random_table(6, 9, 3), gauge::Storage::reals18);
}

TEST(DistributedGaugeForce, OneRankMayHoldNonUnitaryLinks) {
  check_every_grid<double>({4, 4, 6, 4}, three_classes(), gauge::Storage::reals18, 1.5);
}

TEST(DistributedGaugeForce, SeesNewLinksAndTakesOneDirectionAtATime) {
  constexpr gauge::Extents extents{4, 2, 6, 16};
  const gauge::Lattice lattice(extents, world());
  gauge::Force<double> force(Exec(), lattice, three_classes());
  gauge::Links<double> links(Exec(), lattice);
  auto expected = plain::random_momenta(extents, 4);
  auto momenta = momenta_from<double>(lattice, block_of(lattice, expected));
  for (const unsigned seed : {5, 6}) {
    const auto array = plain::random_links(extents, seed);
    links.import_milc(Exec(), to_view<double*>(block_of(lattice, array)));
    for (int mu = 0; mu < 4; ++mu) force.update(Exec(), momenta, links, 0.3, mu);
    expected = after_update(links_from<double>(gauge::Lattice(extents), array), expected,
                            three_classes(), 0.3);
    // A deeper table moves the links under the plan.
    after_update(links, block_of(lattice, expected),
                 gauge::Action({{{3, 3, 3, 0, 4, 4, 4, 7}, 1}}).path_table(), 1);
  }
  EXPECT_LE(relative_error(milc_array(momenta), block_of(lattice, expected)), 1e-14);
}

TEST(DistributedGaugeForce, AnErrorOnOneRankIsThrownOnAll) {
  const bool is_last = world().rank() == world().size() - 1;
  EXPECT_TRUE(refuses(
      [&] {
        gauge::Lattice({4, 4, 4, is_last ? 5 : 4}, world());
      },
      {"(4, 4, 4, 5)", "even"}));
  const gauge::Lattice lattice({4, 4, 4, 4}, world());
  gauge::Links<double> links(Exec(), lattice, gauge::Storage::reals12);
  gauge::Momenta<double> momenta(Exec(), lattice);
  auto array = milc_array(links);
  if (is_last) array[0] = 2;
  EXPECT_TRUE(refuses([&] { links.import_milc(Exec(), to_view<double*>(array)); }, {"12 reals"}));
  if (is_last) array.pop_back();
  EXPECT_TRUE(refuses([&] { links.import_milc(Exec(), to_view<double*>(array)); }, {"extents"}));
  EXPECT_TRUE(refuses(
      [&] { gauge::update_momenta(Exec(), momenta, links, gauge::wilson(), is_last ? NAN : 1); },
      {"eb3 = nan"}));
  gauge::Links<double> unfinished(Exec(), lattice);
  if (is_last) unfinished.import_sites(Exec(), Kokkos::View<double*****>("run", 1, 4, 3, 3, 2), 0);
  EXPECT_TRUE(
      refuses([&] { gauge::update_momenta(Exec(), momenta, unfinished, gauge::wilson(), 1); },
              {"finish_import"}));
  EXPECT_TRUE(
      refuses([&] { links.copy_from(Exec(), unfinished); }, {"copy_from", "finish_import"}));
  EXPECT_TRUE(refuses([&] { links.set_anisotropy(is_last ? -1 : 2); }, {"anisotropy = -1"}));
}

TEST(DistributedGaugeForce, RunsOnOneRankLeaveTheRanksInStep) {
  const gauge::Lattice lattice({4, 4, 4, 4}, world());
  gauge::Links<double> links(Exec(), lattice);
  const Kokkos::View<double*****> run("run", 1, 4, 3, 3, 2);
  links.export_sites(Exec(), run, 0);
  if (world().rank() == 0) links.import_sites(Exec(), run, 0);
  EXPECT_TRUE(refuses([&] { gauge::plaquette(Exec(), links); }, {"finish_import"}));
  links.finish_import(Exec());
  EXPECT_TRUE(links.is_unitary());
  EXPECT_DOUBLE_EQ(gauge::plaquette(Exec(), links), 1);
}

TEST(DistributedGaugeForce, RefusesRanksThatWouldPartWays) {
  if (world().size() == 1) GTEST_SKIP() << "one rank agrees with itself";
  const bool is_first = world().rank() == 0;
  const gauge::Lattice lattice({4, 4, 4, 4}, world());
  const auto storage = is_first ? gauge::Storage::reals12 : gauge::Storage::reals18;
  EXPECT_TRUE(refuses([&] { gauge::Links<float>(Exec(), lattice, storage); }, {"storage = 18"}));
  for (const auto& other : {gauge::wilson(), gauge::dbw2()}) {
    const auto action = is_first ? other : gauge::iwasaki();
    EXPECT_TRUE(
        refuses([&] { gauge::Force<float>(Exec(), lattice, action); }, {"table", "differs"}));
  }
  gauge::Links<float> links(Exec(), lattice);
  gauge::Momenta<float> momenta(Exec(), lattice);
  gauge::Force<float> force(Exec(), lattice, gauge::wilson());
  const int own = is_first ? 1 : 2;
  EXPECT_TRUE(refuses([&] { force.update(Exec(), momenta, links, own); }, {"eb3 = 2"}));
  EXPECT_TRUE(refuses([&] { force.update(Exec(), momenta, links, 1, own); }, {"mu = 2"}));
  EXPECT_TRUE(refuses([&] { links.set_anisotropy(own); }, {"anisotropy = 2"}));
  const auto array = to_view<float*>(milc_array(links));
  EXPECT_TRUE(refuses([&] { links.import_milc(Exec(), array, {.anisotropy = 1.0 * own}); },
                      {"anisotropy = 2"}));
  EXPECT_EQ(links.anisotropy(), 1);
  const Kokkos::View<float*****> run("run", 1, 4, 3, 3, 2);
  if (is_first) links.import_sites(Exec(), run, 0, {.anisotropy = 2});
  EXPECT_TRUE(refuses([&] { links.finish_import(Exec()); }, {"anisotropy() = 1", "differs"}));
  EXPECT_TRUE(refuses([&] { links.reunitarize(Exec()); }, {"anisotropy() = 1", "differs"}));
}

TEST(DistributedGaugeForce, NamesAGridThatFits) {
  if (world().size() < 3) GTEST_SKIP() << "two ranks fit every axis";
  EXPECT_TRUE(refuses(
      [] {
        gauge::Lattice({2, 2, 2, 4}, {world(), {world().size(), 1, 1, 1}});
      },
      {"Lattice", "fits"}));
}

}  // namespace distributed_force_test
}  // namespace lamina::test
