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
                              "lamina::gauge::update_links") /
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
