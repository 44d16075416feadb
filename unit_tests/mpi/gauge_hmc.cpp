#include <lamina/gauge.hpp>
#include <lamina/mpi.hpp>

#include "gauge/fields.hpp"
#include "gauge/own_kernel.hpp"
#include "mpi/collectives.hpp"
#include "mpi/one_rank_fails.hpp"
#include "reference/gauge_files.hpp"
#include "support/scratch_folder.hpp"

namespace lamina::test {
namespace {

using Links = gauge::Links<double>;

/// Runs `work` on the first `count` ranks, or on all if there are fewer.
void on_first_ranks(int count, const std::function<void(const Communicator&)>& work) {
  const bool takes_part = world().rank() < count;
  MPI_Comm part = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, takes_part ? 0 : 1, 0, &part);
  if (takes_part) work(mpi::communicator(part));
  MPI_Comm_free(&part);
}

class GaugeChain : public ::testing::Test {
 protected:
  /// Lamina's choice, each axis cut alone, and a square grid where there is one.
  static std::vector<Distribution> splits() {
    std::vector<Distribution> all{world()};
    for (int axis = 0; axis < 4 && world().size() > 1; ++axis) {
      all.emplace_back(world(), std::vector{1, 1, 1, 1}).grid[axis] = world().size();
    }
    if (world().size() == 4) all.emplace_back(world(), std::vector{2, 1, 1, 2});
    if (world().size() == 1) all.emplace_back(world(), std::vector<int>{}, std::vector{0, 3});
    return all;
  }

  Links hot(const Distribution& distribution) const {
    Links links(exec, gauge::Lattice(size, distribution));
    gauge::hot_start(exec, links, 5);
    return links;
  }

  gauge::Trajectory advance(Links& links, int number) const {
    gauge::Hmc<double> hmc(exec, links.lattice(), gauge::wilson(),
                           {.beta = 5, .length = 0.05, .steps = 1});
    return hmc.trajectory(exec, links, number);
  }

  GaugeArray measured(const Links& links) const {
    const auto clover = gauge::clover(exec, links);
    const gauge::Action deep({{{0, 0, 0, 3, 3, 7, 7, 7, 4, 4}, 1}, {{6, 6, 6, 5, 1, 1, 1, 2}, 1}});
    GaugeArray values{gauge::plaquettes(exec, links).temporal,
                      gauge::rectangle(exec, links),
                      gauge::link_trace(exec, links),
                      gauge::action_value(exec, links, deep, 1e-4),
                      clover.energy_density,
                      clover.topological_charge};
    for (int axis = 0; axis < 4; ++axis) {
      const auto loop = gauge::polyakov_loop(exec, links, axis);
      values.insert(values.end(), {loop.real(), loop.imag()});
    }
    return values;
  }

  const Exec exec{};
  const gauge::Extents size{8, 8, 8, 10};
  const ScratchFolder folder{world()};
};

TEST_F(GaugeChain, EverySplitGivesTheOneRankChainFlowAndObservables) {
  const auto history = [&](const Distribution& distribution) {
    Links links = hot(distribution);
    const auto result = advance(links, 0);
    gauge::Flow<double>(exec, links.lattice()).step(exec, links, 0.05);
    GaugeArray values = measured(links);
    values.push_back(result.delta_h / 1000);
    return values;
  };
  const GaugeArray alone = history({});
  for (const auto& split : splits()) EXPECT_LT(relative_error(history(split), alone), 1e-12);
}

TEST_F(GaugeChain, EverySplitWritesAndReadsTheOneRankFile) {
  const Links alone = hot({});
  const ScratchFolder own;
  int turn = 0;
  for (const auto& split : splits()) {
    const gauge::Encoding encoding{static_cast<gauge::Format>(turn++ % 3)};
    const auto checksum = gauge::write(exec, own.path(), alone, encoding).checksum;
    EXPECT_EQ(gauge::write(exec, folder.path(), hot(split), encoding).checksum, checksum);
    EXPECT_EQ(milc_array(gauge::read<double>(exec, folder.path())),
              milc_array(gauge::read<double>(exec, own.path())));
    EXPECT_LT(relative_error(milc_array(gauge::read<double>(exec, folder.path(), {}, split)),
                             milc_array(hot(split))),
              1e-7);
  }
}

TEST_F(GaugeChain, AFileSavedOnAllRanksResumesOnOneAndOnThree) {
  Links links = hot(world());
  advance(links, 0);
  gauge::write(exec, folder.path(), links);
  const auto next = advance(links, 1);
  const GaugeArray expected = measured(links);
  for (const int count : {1, 3}) {
    on_first_ranks(count, [&](const Communicator& ranks) {
      Links resumed = gauge::read<double>(exec, folder.path(), {}, ranks);
      EXPECT_NEAR(advance(resumed, 1).delta_h, next.delta_h, 1e-9);
      EXPECT_LT(relative_error(measured(resumed), expected), 1e-12);
    });
  }
}

TEST_F(GaugeChain, RanksShareASiteListAndEveryFault) {
  namespace formula = reference::gauge;
  const gauge::Extents small{2, 4, 2, 8};
  const gauge::Encoding encoding{gauge::Format::milc, 32};
  const GaugeArray array = formula::random_links(small, 1);
  auto sites = formula::shuffled_sites(small);
  const auto read = [&](const std::string& bytes) {
    return gauge::read<double>(exec, folder.holding(bytes), {}, world());
  };
  const std::string plain = formula::milc_file(small, array, encoding);
  Links links = read(formula::milc_file(small, array, encoding, sites));
  EXPECT_EQ(milc_array(links), milc_array(read(plain)));

  sites[5] = sites[9];
  EXPECT_TRUE(
      refuses([&] { read(formula::milc_file(small, array, encoding, sites)); }, {"site list"}));
  std::string flipped = plain;
  flipped.back() ^= 1;
  EXPECT_TRUE(refuses([&] { read(flipped); }, {folder.path(), "checksum"}));
  EXPECT_TRUE(refuses([&] { read(plain.substr(0, plain.size() - 1)); }, {"cut off"}));
  EXPECT_TRUE(refuses([&] { gauge::write(exec, folder.path("no/folder"), links); }, {"no/folder"}));
  const bool is_last = world().rank() == world().size() - 1;
  EXPECT_TRUE(refuses([&] { gauge::write(exec, folder.path(), links, {.rows = is_last ? 4 : 3}); },
                      {"rows = 4"}));
  EXPECT_TRUE(refuses(
      [&] {
        gauge::Hmc<double>(exec, links.lattice(), gauge::wilson(), {.beta = is_last ? -1.0 : 6.0});
      },
      {"beta = -1"}));
}

TEST_F(GaugeChain, ABadArgumentOnOneRankIsThrownOnAll) {
  const bool is_last = world().rank() == world().size() - 1;
  const double step = is_last ? std::nan("") : 0.1;
  Links links = hot(world());
  gauge::Momenta<double> momenta(exec, links.lattice());
  gauge::Hmc<double> hmc(exec, links.lattice(), gauge::wilson(), {.beta = 6});
  gauge::Flow<double> flow(exec, links.lattice());
  EXPECT_TRUE(refuses([&] { gauge::update_links(exec, links, momenta, step); }, {"epsilon = nan"}));
  EXPECT_TRUE(refuses([&] { hmc.integrate(exec, links, momenta, step); }, {"length = nan"}));
  EXPECT_TRUE(refuses([&] { flow.step(exec, links, step); }, {"epsilon = nan"}));
  EXPECT_TRUE(
      refuses([&] { gauge::action_value(exec, links, gauge::wilson(), step); }, {"beta = nan"}));
  if (world().size() == 1) return;
  const int own = is_last ? 2 : 1;
  EXPECT_TRUE(refuses([&] { flow.step(exec, links, 0.1, own); }, {"steps = 2"}));
  EXPECT_TRUE(refuses([&] { hmc.trajectory(exec, links, own); }, {"number = 2"}));
  EXPECT_TRUE(refuses([&] { gauge::update_links(exec, links, momenta, own); }, {"epsilon = 2"}));
  EXPECT_TRUE(refuses([&] { gauge::polyakov_loop(exec, links, own); }, {"axis = 2"}));
  EXPECT_TRUE(
      refuses([&] { gauge::action_value(exec, links, gauge::wilson(), own); }, {"beta = 2"}));
  const auto action = is_last ? gauge::iwasaki() : gauge::dbw2();
  EXPECT_TRUE(refuses([&] { gauge::action_value(exec, links, action, 1); }, {"action", "differs"}));
}

TEST_F(GaugeChain, RanksThatDisagreeAboutAFileLeaveItWhole) {
  if (world().size() == 1) GTEST_SKIP() << "one rank agrees with itself";
  const bool is_last = world().rank() == world().size() - 1;
  const ScratchFolder folder(world());
  const Links links = hot(world());
  gauge::write(exec, folder.path(), links);
  for (const gauge::Encoding& other : {gauge::Encoding{.precision = 32},
                                       {.rows = 2},
                                       {.byte_order = gauge::ByteOrder::little},
                                       {.format = gauge::Format::ildg}}) {
    const auto encoding = is_last ? other : gauge::Encoding{};
    ASSERT_TRUE(refuses([&] { gauge::write(exec, folder.path(), links, encoding); },
                        {"encoding.", "differs"}));
  }
  const auto read = [&](const std::string& path, const gauge::ReadOptions& options) {
    return gauge::read<double>(exec, path, options, world());
  };
  EXPECT_EQ(milc_array(read(folder.path(), {})), milc_array(links));

  EXPECT_TRUE(refuses([&] { read(folder.path(), {.verify = is_last}); }, {"verify", "differs"}));
  const auto projection = is_last ? gauge::Projection::reunitarize : gauge::Projection::none;
  EXPECT_TRUE(
      refuses([&] { read(folder.path(), {.projection = projection}); }, {"projection", "differs"}));
  gauge::write(exec, folder.path("other"), links, {.format = gauge::Format::ildg});
  EXPECT_TRUE(refuses([&] { read(is_last ? folder.path("other") : folder.path(), {}); },
                      {"header", "differs"}));
}

TEST(GaugeFaults, RanksShareALackOfMemory) {
  const Exec exec;
  const ScratchFolder folder(world());
  const gauge::Lattice lattice({2, 2, 2, 8}, world());
  expect_to_share_every_lack_of_memory([&] {
    gauge::Links<float> links(exec, lattice);
    gauge::Hmc<float>(exec, lattice, gauge::iwasaki(), {.beta = 3, .steps = 1})
        .trajectory(exec, links, 0);
    gauge::Flow<float>(exec, lattice).step(exec, links, 0.01);
    gauge::polyakov_loop(exec, links);
    gauge::write(exec, folder.path(), links);
    gauge::read<float>(exec, folder.path(), {}, world());
  });
}

TEST(GaugeFaults, RanksShareAMove) {
  const Exec exec;
  const gauge::Lattice lattice({2, 2, 2, 8}, world());
  gauge::Links<float> links(exec, lattice);
  gauge::Momenta<float> momenta(exec, lattice);
  gauge::Hmc<float> hmc(exec, lattice, gauge::wilson(), {.beta = 6});
  gauge::Flow<float> flow(exec, lattice);
  gauge::Force<float> force(exec, lattice, gauge::wilson());
  expect_to_share_a_move(hmc, {[&] { hmc.trajectory(exec, links, 0); }});
  expect_to_share_a_move(flow, {[&] { flow.step(exec, links, 0.01); }});
  expect_to_share_a_move(force, {[&] { force.update(exec, momenta, links, 1); }});
  expect_to_share_a_move(momenta, {[&] { gauge::kinetic_energy(exec, momenta); },
                                   [&] { gauge::update_links(exec, links, momenta, 1); }});
  expect_to_share_a_move(
      links,
      {[&] { gauge::plaquette(exec, links); }, [&] { links.reunitarize(exec); },
       [&] { links.distance_from_su3(exec); }, [&] { gauge::write(exec, "unwritten", links); }});
}

TEST(GaugeFaults, RanksShareAMomentumThatIsNotFinite) {
  const Exec exec;
  const gauge::Lattice lattice({2, 2, 2, 8}, world());
  gauge::Links<float> links(exec, lattice);
  const auto momenta = momenta_from<float>(
      lattice, GaugeArray(40 * lattice.local_volume(), is_last_rank() ? NAN : 0));
  gauge::update_links(exec, links, momenta, 0.1);
  EXPECT_TRUE(refuses([&] { gauge::link_trace(exec, links); }, {"spoilt"}));
  EXPECT_FALSE(links.is_unitary());
}

TEST(GaugeFaults, ALongPathIsNone) {
  const ScratchFolder folder(world());
  const std::string path = folder.path(std::string(240, 'x'));
  gauge::write(Exec(), path, gauge::Links<float>(Exec(), gauge::Lattice({2, 2, 2, 8}, world())));
  EXPECT_EQ(gauge::plaquette(Exec(), gauge::read<float>(Exec(), path, {}, world())), 1);
}

TEST_F(GaugeChain, TheTimeLoopMakesFewCollectives) {
  if (world().size() == 1) return;
  Links links = hot(world());
  gauge::Momenta<double> momenta(exec, links.lattice());
  gauge::Hmc<double> hmc(exec, links.lattice(), gauge::iwasaki(), {.beta = 2.5, .steps = 20});
  gauge::Flow<double> flow(exec, links.lattice());
  EXPECT_LE(count_collectives([&] { hmc.trajectory(exec, links, 0); }), 10);
  EXPECT_EQ(count_collectives([&] { hmc.integrate(exec, links, momenta, 0.1); }), 1);
  EXPECT_EQ(count_collectives([&] { flow.step(exec, links, 0.01, 3); }), 1);
  EXPECT_EQ(count_collectives([&] { gauge::update_links(exec, links, momenta, 0.1); }), 1);
  EXPECT_EQ(
      count_collectives([&] { gauge::update_momenta(exec, momenta, links, gauge::wilson(), 0.1); }),
      1);
}

TEST_F(GaugeChain, AUsersKernelReadsAcrossBlocks) {
  for (const Distribution& distribution : splits()) {
    const Links links = hot(distribution);
    EXPECT_NEAR(world().sum(rectangle_sum(exec, links)) / (36.0 * links.lattice().volume()),
                gauge::rectangle(exec, links), 1e-14);
  }
}

TEST_F(GaugeChain, ASiteOrderFindsHowTheCallerCutTheLattice) {
  for (const Distribution& distribution : splits()) {
    const gauge::Lattice cut(size, {world(), distribution.grid});
    std::vector<gauge::Extents> sites;
    for (Index number = cut.local_volume() - 1; number >= 0; --number) {
      gauge::Extents& x =
          sites.emplace_back(reference::gauge::point_of(cut.local_extents(), number));
      for (int axis = 0; axis < 4; ++axis) x[axis] += cut.local_origin()[axis];
    }
    EXPECT_TRUE(gauge::SiteOrder<>(exec, size, sites, world()).lattice() == cut);
    if (is_last_rank()) sites.pop_back();
    EXPECT_TRUE(refuses([&] { gauge::SiteOrder<>(exec, size, sites, world()); }, {"SiteOrder"}));
  }
}

}  // namespace
}  // namespace lamina::test
