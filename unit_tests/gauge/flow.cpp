// The flow's stability, and what an anisotropy does to the flow and to actions.
#include <lamina/gauge.hpp>

#include "gauge/fields.hpp"
#include "reference/gauge_observables.hpp"

namespace lamina::test {
namespace {

namespace formula = reference::gauge;

class GaugeFlow : public ::testing::Test {
 protected:
  gauge::Links<double> links_with(double anisotropy) const {
    auto links = links_from<double>(lattice, array);
    links.set_anisotropy(anisotropy);
    return links;
  }

  /// The Runge-Kutta steps that one step of `epsilon` takes.
  std::size_t parts(const gauge::Action& action, double anisotropy, double epsilon) const {
    auto links = links_with(anisotropy);
    gauge::Flow<double> flow(exec, lattice, action);
    return std::ranges::count(record(exec, [&] { flow.step(exec, links, epsilon); }).kernels,
                              "lamina::gauge::force") /
           3;
  }

  const Exec exec{};
  const gauge::Extents size{4, 2, 2, 4};
  const gauge::Lattice lattice{size};
  const GaugeArray array = formula::random_links(size, 1);
};

TEST_F(GaugeFlow, SplitsAStepBeyondFourFifthsOfTheStableLength) {
  // The fastest wave has π along every axis, and the rate (12 + 4ξ²)c₀.
  for (const auto& [action, c0] :
       {std::pair{gauge::wilson(), 1.0}, {gauge::iwasaki(), 3.648}, {gauge::dbw2(), 12.2536}}) {
    for (const double xi : {1.0, 2.0, 0.5}) {
      const double longest = 0.8 * 2.51274 / ((12 + 4 * xi * xi) * c0);
      EXPECT_EQ(parts(action, xi, 0.995 * longest), 1U) << c0 << ' ' << xi;
      EXPECT_EQ(parts(action, xi, 1.005 * longest), 2U) << c0 << ' ' << xi;
    }
  }
  // Rectangles alone have their fastest wave inside the zone.
  EXPECT_EQ(parts(gauge::improved_action(0, 1), 1, 0.02), 1U);
  EXPECT_EQ(parts(gauge::improved_action(0, 1), 1, 0.05), 2U);
  EXPECT_TRUE(refuses([&] { parts(gauge::wilson(), 1, 1e30); }, {"epsilon = 1e+30", "limit"}));
}

TEST_F(GaugeFlow, LongStepsGiveTheEnergyOfShortOnes) {
  const gauge::Action long_loops(gauge::all_orientations({{0, 0, 0, 1, 7, 7, 7, 6}, 0.1}));
  for (const auto& [action, epsilon] : {std::pair{gauge::iwasaki(), 0.1},
                                        {gauge::dbw2(), 0.03},
                                        {gauge::wilson(), 0.2},
                                        {long_loops, 0.5}}) {
    gauge::Flow<double> flow(exec, lattice, action);
    auto coarse = links_with(1);
    gauge::Flow<double>(exec, lattice).step(exec, coarse, 0.1, 20);
    auto fine = links_with(1);
    fine.copy_from(exec, coarse);
    flow.step(exec, coarse, epsilon, 6);
    flow.step(exec, fine, epsilon / 10, 60);
    EXPECT_NEAR(
        gauge::clover(exec, coarse).energy_density / gauge::clover(exec, fine).energy_density, 1,
        1e-3)
        << epsilon;
  }
}

TEST_F(GaugeFlow, ALoopMayRetraceItsSteps) {
  const gauge::Action with_tail({{{0, 1, 7, 6, 2, 5}, 0.7}, {{3, 1, 2, 6, 5, 4}, 0.2}});
  auto links = links_with(1);
  gauge::Flow<double>(exec, lattice, with_tail).step(exec, links, 0.02);
  EXPECT_LT(
      relative_error(milc_array(links), formula::flowed(size, array, with_tail.path_table(), 0.02)),
      1e-14);
}

TEST_F(GaugeFlow, ChoosesStepsForATolerance) {
  for (const auto& [action, xi] :
       {std::pair{gauge::wilson(), 1.0}, {gauge::tree_symanzik(), 1.5}}) {
    gauge::Flow<double> flow(exec, lattice, action);
    auto exact = links_with(xi);
    flow.step(exec, exact, 0.005, 150);
    std::size_t steps = 0;
    for (const double tolerance : {1e-2, 1e-3, 1e-4}) {
      auto links = links_with(xi);
      const auto records = flow.advance(exec, links, 0.75, {tolerance});
      EXPECT_LT(relative_error(milc_array(links), milc_array(exact)), 10 * tolerance);
      EXPECT_EQ(records.back().time, 0.75);
      EXPECT_EQ(records.back().clover.topological_charge,
                gauge::clover(exec, links).topological_charge);
      // The error of second order goes as ε³.
      EXPECT_GT(records.size(), steps);
      EXPECT_TRUE(steps == 0 || records.size() < 2.4 * static_cast<double>(steps));
      steps = records.size();
    }
  }
}

TEST_F(GaugeFlow, RecordsAtEachIntervalAndAtTheEnd) {
  gauge::Flow<double> flow(exec, lattice);
  auto links = links_with(1);
  auto stepped = links_with(1);
  const auto records = flow.advance(exec, links, 0.5, {.tolerance = 1e-5, .interval = 0.2});
  ASSERT_EQ(records.size(), 4U);
  EXPECT_EQ(records[0].clover.energy_density(), gauge::clover(exec, stepped).energy_density);
  flow.step(exec, stepped, 0.01, 40);
  EXPECT_EQ(records[2].time, 0.4);
  EXPECT_NEAR(records[2].clover.energy_density(), gauge::clover(exec, stepped).energy_density,
              1e-5);
  EXPECT_EQ(flow.advance(exec, links, 0.3, {.interval = 0.1}).size(), 4U);
  EXPECT_EQ(flow.advance(exec, links, 0).size(), 1U);
  EXPECT_TRUE(refuses([&] { flow.advance(exec, links, -1); }, {"time = -1"}));
  EXPECT_TRUE(refuses([&] { flow.advance(exec, links, 1, {0}); }, {"tolerance = 0"}));
  EXPECT_TRUE(refuses([&] { flow.advance(exec, links, 1, {.interval = -1}); }, {"interval = -1"}));
}

TEST_F(GaugeFlow, TheCloverSplitsIntoSlicesAndPlanes) {
  const auto slices = gauge::clover_slices(exec, links_with(1));
  std::vector<std::array<double, 3>> expected(size[3]);
  for (std::size_t rank = 0; rank < formula::volume(size); ++rank) {
    const formula::Point x = formula::point_of(size, rank);
    for (int axis = 0; axis < 3; ++axis) {
      const auto magnetic = formula::field_strength(size, array, x, (axis + 1) % 3, (axis + 2) % 3);
      const auto electric = formula::field_strength(size, array, x, axis, 3);
      expected[x[3]][0] -= formula::trace(formula::product(magnetic, magnetic)).real() / 16;
      expected[x[3]][1] -= formula::trace(formula::product(electric, electric)).real() / 16;
      expected[x[3]][2] -= formula::trace(formula::product(electric, magnetic)).real() /
                           std::pow(2 * std::numbers::pi, 2);
    }
  }
  ASSERT_EQ(slices.size(), expected.size());
  for (std::size_t t = 0; t < slices.size(); ++t) {
    EXPECT_NEAR(slices[t].spatial_energy, expected[t][0], 1e-13);
    EXPECT_NEAR(slices[t].temporal_energy, expected[t][1], 1e-13);
    EXPECT_NEAR(slices[t].topological_charge, expected[t][2], 1e-13);
  }
}

TEST_F(GaugeFlow, EachStandardLoopHasItsOwnWeightWhereverItStarts) {
  std::vector<gauge::Loop> loops = gauge::improved_action(1, 1, 1).loops();
  for (std::size_t i = 0; i < loops.size(); ++i)
    loops[i].coefficient = std::sin(1.0 + static_cast<double>(i));
  const double expected = formula::action_value(size, array, gauge::Action(loops));
  for (int turn = 0; turn < 12; ++turn) {
    EXPECT_NEAR(gauge::action_value(exec, links_with(1), gauge::Action(loops), 1), expected, 1e-11);
    for (auto& [steps, coefficient] : loops) {
      std::rotate(steps.begin(), steps.begin() + 1, steps.end());
      if (turn == 5) steps = gauge::reversed(steps);
    }
  }
}

TEST_F(GaugeFlow, WeighsTheTimeStepsOfSpatialLinksByTheSquaredAnisotropy) {
  for (const auto& action : {gauge::wilson(), gauge::one_loop_symanzik(0.9)}) {
    auto links = links_with(2);
    gauge::Flow<double>(exec, lattice, action).step(exec, links, 0.02);
    EXPECT_LT(relative_error(milc_array(links),
                             formula::flowed(size, array, formula::flow_table(action, 2), 0.02)),
              1e-14);
  }
}

TEST_F(GaugeFlow, AnActionWeighsSpaceAndTimeInItsValueItsForceAndHmc) {
  const GaugeArray before = formula::random_momenta(size, 2);
  for (const auto& action : {gauge::wilson(), gauge::one_loop_symanzik(0.9)}) {
    const gauge::Action weighed = formula::with_anisotropy(action, 2);
    auto links = links_with(2);
    EXPECT_NEAR(
        gauge::action_value(exec, links, action, 1) / formula::action_value(size, array, weighed),
        1, 1e-13);
    auto momenta = momenta_from<double>(lattice, before);
    gauge::update_momenta(exec, momenta, links, action, 0.3);
    EXPECT_LT(
        relative_error(milc_array(momenta),
                       formula::updated_momenta(size, before, array, weighed.path_table(), 0.3)),
        1e-13);

    auto isotropic = links_with(1);
    const gauge::HmcOptions options{.beta = 6, .length = 0.2, .steps = 3};
    EXPECT_NEAR(
        gauge::Hmc<double>(exec, lattice, action, options).trajectory(exec, links, 0).delta_h,
        gauge::Hmc<double>(exec, lattice, weighed, options).trajectory(exec, isotropic, 0).delta_h,
        1e-10);
  }
}

}  // namespace
}  // namespace lamina::test
