#include <lamina/mpi.hpp>

#include "lb/two_steps.hpp"
#include "mpi/collectives.hpp"
#include "mpi/one_rank_fails.hpp"
#include "support/scratch_folder.hpp"

#include <gmock/gmock.h>

namespace lamina::test {
namespace {

/// Every way to arrange the ranks, then Lamina's choice, then loopback on each axis and on all.
std::vector<Distribution> lb_distributions() {
  const int ranks = world().size();
  std::vector<Distribution> all;
  for (int x = 1; x <= ranks; ++x) {
    for (int y = 1; x * y <= ranks; ++y) {
      if (ranks % (x * y) == 0) all.emplace_back(world(), std::vector{x, y, ranks / x / y});
    }
  }
  all.emplace_back(world());
  for (const auto& axes : {std::vector{0}, {1}, {2}, {0, 1, 2}}) {
    if (ranks <= 2) all.emplace_back(world(), std::vector<int>{}, axes);
  }
  return all;
}

/// The offset passes several whole nodes, and so changes the partners at the plane.
lb::Parameters thermal_shear(double offset = -0.6) {
  return {.viscosity = 0.3,
          .shear = lb::linear(0.3),
          .offset = offset,
          .force = {1e-4, 0, 2e-4},
          .kT = 1e-5,
          .seed = 9};
}

template <class Real>
void expect_same_block(const lb::Fluid<Real>& split, const lb::Fluid<Real>& alone) {
  const auto own = [&](const Numbers& field) { return cut(field, alone.size(), split.block()); };
  EXPECT_EQ(largest_difference(deviations_of(split), own(deviations_of(alone))), 0);
  EXPECT_EQ(largest_difference(velocity_of(split), own(velocity_of(alone))), 0);
  EXPECT_EQ(largest_difference(stress_of(split), own(stress_of(alone))), 0);
}

template <class Real>
void expect_the_one_rank_result(const lb::Size& size, const lb::Parameters& parameters) {
  const auto run = [&](const Distribution& distribution) {
    lb::Fluid<Real> fluid(Exec(), size, parameters, distribution);
    randomize(fluid);
    fluid.step(Exec(), 7);
    return fluid;
  };
  const lb::Fluid<Real> alone = run({});
  for (const Distribution& distribution : lb_distributions()) {
    SCOPED_TRACE(
        ::testing::PrintToString(std::tuple(size, distribution.grid, distribution.loopback_axes)));
    expect_same_block(run(distribution), alone);
  }
}

TEST(LbMpi, EverySplitGivesTheBitsOfOneRank) {
  lb::Parameters parameters = thermal_shear(16.4);
  expect_the_one_rank_result<double>({37, 5, 4}, parameters);
  expect_the_one_rank_result<float>({4, 4, 4}, parameters);
  expect_the_one_rank_result<float>({5, 7, 21}, parameters);
  parameters.storage = lb::Storage::half;
  expect_the_one_rank_result<float>({21, 4, 5}, parameters);
  parameters.kT = 0;
  expect_the_one_rank_result<float>({279, 4, 4}, parameters);
  parameters.storage = lb::Storage::full;
  expect_the_one_rank_result<float>({150, 4, 5}, parameters);
}

TEST(LbMpi, EveryOrientationGivesTheBitsOfOneRank) {
  for (const auto& [flow, gradient] : orientations()) {
    lb::Parameters parameters = thermal_shear();
    parameters.flow = flow;
    parameters.gradient = gradient;
    expect_the_one_rank_result<float>({6, 7, 5}, parameters);
  }
}

TEST(LbMpi, TheSteadyProfileAndGlobalObservablesSpanTheRanks) {
  const auto run = [](const Distribution& distribution) {
    lb::Fluid<double> fluid(Exec(), {9, 6, 5}, thermal_shear(), distribution);
    fluid.initialize_steady_shear(Exec());
    fluid.step(Exec(), 2);
    const lb::Totals totals = fluid.totals(Exec());
    Numbers figures{totals.mass / 270, totals.momentum[2], totals.stress[0][1]};
    for (const lb::Axis axis : {lb::Axis::x, lb::Axis::y, lb::Axis::z}) {
      for (const lb::PlaneAverage& plane : fluid.plane_averages(Exec(), axis)) {
        figures.insert(figures.end(), {plane.density, plane.velocity[0], plane.stress[1][2]});
      }
    }
    return figures;
  };
  const Numbers alone = run({});
  for (const Distribution& distribution : lb_distributions()) {
    EXPECT_LE(largest_difference(run(distribution), alone), 1e-14);
  }
}

TEST(LbMpi, AStateSavedOnAllRanksResumesOnOneAndOnOneRankFewer) {
  const lb::Size size{11, 6, 5};
  lb::Fluid<float> saving(Exec(), size, thermal_shear(), world());
  saving.initialize_steady_shear(Exec());
  saving.step(Exec(), 3);
  const lb::State state = saving.state();
  const Numbers own = deviations_of(saving);
  Numbers checkpoint(size[0] * size[1] * size[2] * 19);
  auto next = own.begin();
  for_each_position(size, 19, saving.block(),
                    [&](Index position) { checkpoint[position] = *next++; });
  world().sum(checkpoint);

  const auto resume = [&](const Communicator& ranks) {
    lb::Fluid<float> fluid(Exec(), size, thermal_shear(0), ranks);
    fluid.import_state(Exec(), block_view(fluid, checkpoint, 19), state);
    fluid.step(Exec(), 4);
    return fluid;
  };
  const lb::Fluid<float> alone = resume({});
  saving.step(Exec(), 4);
  expect_same_block(saving, alone);

  MPI_Comm fewer = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, world().rank() == 0 ? 0 : 1, 0, &fewer);
  expect_same_block(resume(mpi::communicator(fewer)), alone);
  MPI_Comm_free(&fewer);
}

/// Each block, ghosts included, against the same part of the whole field filled on one rank.
void expect_the_one_rank_ghosts(const Distribution& distribution, const lb::Images& images,
                                int components) {
  const lb::Size size{11, 8, 9};
  const auto with_ghosts = [&](lb::Size extent) {
    for (Index& length : extent) length += 2 * images.ghost_layers;
    return extent;
  };
  const lb::Size padded = with_ghosts(size);
  const Numbers given = uniform(padded[0] * padded[1] * padded[2] * components, -1, 1, 3);
  lb::GhostExchange<double> exchange(Exec(), size, images.ghost_layers, distribution);
  const lb::Box block{exchange.block().origin, with_ghosts(exchange.block().extent)};

  Numbers own = cut(given, padded, block);
  const Numbers interior = own;
  std::fill(own.begin(), own.end(), std::nan(""));
  const Index layers = images.ghost_layers;
  for_each_position(block.extent, components, {{layers, layers, layers}, exchange.block().extent},
                    [&](Index position) { own[position] = interior[position]; });
  const auto whole = node_view<double>(given, padded, components);
  const auto part = node_view<double>(own, block.extent, components);
  if (components == 3) {
    lb::fill_velocity_ghosts(Exec(), whole, images);
    exchange.fill_velocity_ghosts(Exec(), part, images);
  } else {
    lb::fill_ghosts(Exec(), whole, images);
    exchange.fill_ghosts(Exec(), part, images);
  }
  EXPECT_LE(largest_difference(numbers_in(part), cut(numbers_in(whole), padded, block)),
            rounding<double>);
}

TEST(LbMpi, CallersFieldsGetTheGhostsOfOneRank) {
  for (const Distribution& distribution : lb_distributions()) {
    for (const auto& [flow, gradient] : orientations()) {
      expect_the_one_rank_ghosts(distribution, {-0.3, 0.05, flow, gradient, 1}, 19);
      expect_the_one_rank_ghosts(distribution, {15.6, 0.05, flow, gradient, 2}, 3);
    }
  }
  lb::GhostExchange<float> exchange(Exec(), {8, 8, 8}, 1, world());
  const Kokkos::View<float****> wrong("wrong", 1, 1, 0, 3);
  EXPECT_TRUE(
      refuses([&] { exchange.fill_ghosts(Exec(), wrong, {}); }, {"field.extents = (1, 1, 0, 3)"}));
}

TEST(LbMpi, AnAxisOrShearThatDiffersBetweenRanksIsRefusedOnAll) {
  const bool is_last = world().rank() == world().size() - 1;
  lb::Fluid<float> fluid(Exec(), {8, 8, 8}, {.viscosity = 1}, world());
  const auto averages_on_last = [&](int axis) {
    return [&, axis] { fluid.plane_averages(Exec(), static_cast<lb::Axis>(is_last ? axis : 1)); };
  };
  EXPECT_TRUE(refuses(averages_on_last(7), {"plane_averages", "axis = 7"}));
  if (world().size() == 1) return;
  EXPECT_TRUE(refuses(averages_on_last(2), {"axis = 2", "differs"}));

  const double speed = is_last ? 0.02 : 0.01;
  EXPECT_TRUE(refuses([&] { fluid.set_shear(lb::linear(speed)); }, {"set_shear", "differs"}));
  EXPECT_EQ(fluid.shear_velocity(), 0);
  fluid.set_shear([=](double time) { return lb::Motion{is_last && time == 3 ? 4.0 : 0.0, 0}; });
  EXPECT_TRUE(refuses([&] { fluid.step(Exec(), 5); }, {"the shear protocol", "differs"}));

  lb::GhostExchange<float> exchange(Exec(), {8, 8, 8}, 1, world());
  const lb::Size n = exchange.block().extent;
  const Kokkos::View<float****> velocity("velocity", n[0] + 2, n[1] + 2, n[2] + 2, 3);
  EXPECT_TRUE(
      refuses([&] { exchange.fill_velocity_ghosts(Exec(), velocity, {.shear_velocity = speed}); },
              {"shear_velocity = 0.02", "differs"}));
}

TEST(LbMpi, AnErrorOnOneRankIsThrownOnAll) {
  const bool is_last = world().rank() == world().size() - 1;
  EXPECT_TRUE(refuses(
      [&] {
        lb::Fluid<float>(Exec(), {8, 8, 8}, {.viscosity = is_last ? -1.0 : 1.0}, world());
      },
      {"viscosity = -1"}));
  lb::Fluid<float> fluid(Exec(), {8, 8, 8}, {.viscosity = 1}, world());
  const lb::Size block = fluid.block().extent;
  const Kokkos::View<float****> velocity("velocity", block[0], block[1], block[2], is_last ? 2 : 3);
  EXPECT_TRUE(refuses([&] { fluid.velocity(Exec(), velocity); }, {"velocity.extents"}));

  fluid.set_shear([=](double time) { return lb::Motion{0, is_last ? time : 0}; });
  EXPECT_TRUE(refuses([&] { fluid.step(Exec(), 3); }, {"shear velocity = 1"}));

  Numbers pdfs = populations_of(fluid);
  if (is_last) pdfs[0] = std::nan("");
  fluid.set_populations(Exec(), node_view<float>(pdfs, block, 19));
  EXPECT_TRUE(refuses([&] { fluid.totals(Exec()); }, {"blown up"}));
  if (world().size() == 1) return;
  EXPECT_TRUE(refuses(
      [] {
        lb::Fluid<float>(Exec(), {1, 1, 1}, {.viscosity = 1}, world());
      },
      {"fits"}));
  EXPECT_TRUE(refuses(
      [&] {
        lb::Fluid<float>(Exec(), {8, 8, 8}, {.viscosity = 1, .seed = is_last ? 1U : 2U}, world());
      },
      {"seed", "differs"}));
}

TEST(LbRanks, ShareALackOfMemory) {
  expect_to_share_every_lack_of_memory([] {
    lb::Fluid<float> fluid(Exec(), {4, 8, 4}, thermal_shear(), world());
    randomize(fluid);
    fluid.step(Exec(), 4);
    fluid.totals(Exec());
    fluid.plane_averages(Exec(), lb::Axis::y);
    const lb::GhostExchange<float> exchange(Exec(), {4, 8, 4}, 1, world());
  });
}

TEST(LbRanks, ShareAMove) {
  const Exec exec;
  lb::Fluid<float> fluid(exec, {4, 8, 4}, thermal_shear(), world());
  const lb::Size n = fluid.block().extent;
  const Kokkos::View<float****> pdfs("pdfs", n[0], n[1], n[2], 19);
  expect_to_share_a_move(
      fluid,
      {[&] { fluid.step(exec); }, [&] { fluid.totals(exec); }, [&] { fluid.set_force({}); },
       [&] { fluid.set_shear({}); }, [&] { fluid.initialize_steady_shear(exec); },
       [&] { fluid.export_state(exec, pdfs); }, [&] { fluid.plane_averages(exec, lb::Axis::x); }});
}

TEST(LbMpi, ManyStepsMakeOneCollective) {
  lb::Fluid<float> fluid(Exec(), {4, 4, 4}, {.viscosity = 0.1, .shear = lb::linear(0.01)}, world());
  EXPECT_EQ(count_collectives([&] { fluid.step(Exec(), 200); }), world().size() > 1 ? 1 : 0);
}

TEST(LbMpi, ALoopbackAxisSendsGhostsThroughTheExchange) {
  const Distribution loopback(Communicator(), {}, {1});
  lb::GhostExchange<float> exchange(Exec(), {4, 4, 4}, 1, loopback);
  const Kokkos::View<float****> field("field", 6, 6, 6, 2);
  EXPECT_THAT(record(Exec(), [&] { exchange.fill_ghosts(Exec(), field, {}); }).kernels,
              ::testing::Contains("lamina::lb::pack_ghosts"));
  for (const double offset : {0.0, 2.5, -7.25}) {
    for (const int layers : {1, 3})
      expect_the_one_rank_ghosts(loopback, {.offset = offset, .ghost_layers = layers}, 19);
  }
}

/// Every so manyth particle, wherever it lies. With three ranks or more, the last has none.
std::vector<std::size_t> passed_here(std::size_t count) {
  const int passing = world().size() > 2 ? world().size() - 1 : world().size();
  std::vector<std::size_t> own;
  for (std::size_t p = world().rank(); p < count && world().rank() < passing; p += passing)
    own.push_back(p);
  return own;
}

template <class Real>
void expect_the_one_rank_suspension(const lb::Size& size, const lb::Parameters& parameters) {
  const auto run = [&](const Distribution& distribution, Swarm& swarm) {
    lb::Fluid<Real> fluid(Exec(), size, parameters, distribution);
    randomize(fluid);
    set_random_walls(fluid, true, 0.4);
    fluid.step(Exec());
    set_random_walls(fluid);
    for (int step = 0; step < 3; ++step) {
      fluid.spread_forces(Exec(), vectors_view(swarm.positions), vectors_view(swarm.forces));
      swarm.step(fluid);
    }
    return fluid;
  };
  Swarm all = random_swarm(25);
  const lb::Fluid<Real> alone = run({}, all);
  for (const Distribution& distribution : lb_distributions()) {
    SCOPED_TRACE(
        ::testing::PrintToString(std::tuple(size, distribution.grid, distribution.loopback_axes)));
    Swarm own = random_swarm(25).chosen(passed_here(25));
    const lb::Fluid<Real> split = run(distribution, own);
    expect_same_block(split, alone);
    EXPECT_EQ(own.drags, all.chosen(passed_here(25)).drags);
    EXPECT_EQ(wall_forces_of(split), wall_forces_of(alone));
    EXPECT_EQ(velocity_at(split, own.positions), velocity_at(alone, own.positions));
    EXPECT_EQ(split.totals(Exec()).fluid_nodes, alone.totals(Exec()).fluid_nodes);
  }
}

TEST(LbMpi, WallsAndParticlesGiveTheBitsOfOneRank) {
  lb::Parameters parameters = thermal_shear();
  expect_the_one_rank_suspension<double>({19, 5, 4}, parameters);
  parameters.flow = lb::Axis::z;
  parameters.gradient = lb::Axis::x;
  parameters.storage = lb::Storage::half;
  expect_the_one_rank_suspension<float>({6, 17, 5}, parameters);
  expect_the_one_rank_suspension<float>({4, 4, 4}, {.viscosity = 0.1});
  expect_the_one_rank_suspension<double>({4, 5, 9}, {.viscosity = 0.1, .kT = 1e-5});
}

TEST(LbMpi, ABadParticleOrWallOnOneRankIsReportedOnAll) {
  lb::Fluid<double> fluid(Exec(), {8, 8, 8}, thermal_shear(), world());
  const bool is_last = world().rank() == world().size() - 1;
  Swarm swarm = random_swarm(2);
  if (is_last) swarm.positions[0] = NAN;
  EXPECT_TRUE(refuses(
      [&] {
        swarm.step(fluid);
        fluid.totals(Exec());
      },
      {"position"}));
  const auto labels = blank_labels(fluid);
  if (is_last) Kokkos::deep_copy(labels, 1);
  EXPECT_TRUE(refuses([&] { fluid.set_walls(Exec(), labels); }, {"no solid"}));
  if (world().size() > 1) {
    EXPECT_TRUE(refuses([&] { alike(1, 8, 1, 1).step(fluid); }, {"tags"}));
  }
  fluid.step(Exec());
  EXPECT_EQ(fluid.totals(Exec()).fluid_nodes, 512);
}

TEST(LbMpi, FilesAreThoseOfOneRankAndResumeOnAnyNumber) {
  const auto make = [](const Distribution& distribution) {
    lb::Fluid<float> fluid(Exec(), {9, 6, 5}, thermal_shear(), distribution);
    randomize(fluid);
    set_random_walls(fluid);
    fluid.step(Exec(), 3);
    return fluid;
  };
  const ScratchFolder own;
  const ScratchFolder shared(world());
  lb::Fluid<float> alone = make({});
  alone.save(Exec(), own.path());
  alone.write_vtk(Exec(), own.path("image"));
  alone.step(Exec(), 4);
  for (const Distribution& distribution : lb_distributions()) {
    const lb::Fluid<float> split = make(distribution);
    split.save(Exec(), shared.path());
    split.write_vtk(Exec(), shared.path("image"));
    EXPECT_TRUE(shared.contents() == own.contents());
    EXPECT_TRUE(shared.contents("image") == own.contents("image"));
  }
  for (int ranks = 1; ranks <= world().size(); ++ranks) {
    MPI_Comm some = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, world().rank() / ranks, 0, &some);
    auto resumed = lb::Fluid<float>::load(Exec(), shared.path(), mpi::communicator(some));
    resumed.step(Exec(), 4);
    expect_same_block(resumed, alone);
    MPI_Comm_free(&some);
  }
  std::string damaged = own.contents();
  damaged[damaged.size() / 2] ^= 1;
  EXPECT_TRUE(refuses([&] { lb::Fluid<float>::load(Exec(), shared.holding(damaged), world()); },
                      {"checksum"}));
}

TEST(LbMpi, TwoStepsAPassGiveTheBitsOfSingleSteps) {
  if (!has_diamonds) GTEST_SKIP() << "it runs on a GPU, and on the host in the preset `simulated`";
  const int ranks = world().size();
  for (unsigned seed = 1; seed <= 12; ++seed) {
    const int across = std::array{1, ranks, ranks == 4 ? 2 : 1}[seed % 3];
    const std::array grid{1, across, ranks / across};
    seed % 2 == 0 ? expect_the_bits_of_single_steps<float>(seed, world(), grid)
                  : expect_the_bits_of_single_steps<double>(seed, world(), grid);
  }
}

TEST(LbMpi, TheDefaultGridKeepsRowsWhole) {
  const lb::Fluid<float> fluid(Exec(), {200, 70, 70}, {.viscosity = 0.1}, world());
  EXPECT_EQ(fluid.block().extent[0], 200);
}

}  // namespace
}  // namespace lamina::test
