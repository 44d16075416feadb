#include <lamina/gauge.hpp>

#include "gauge/dynamics/normal.hpp"
#include "gauge/fields.hpp"
#include "reference/gauge_observables.hpp"
#include "support/scratch_folder.hpp"

namespace lamina::test {
namespace {

namespace formula = reference::gauge;

class GaugeDynamics : public ::testing::Test {
 protected:
  /// ΔH over a trajectory from the same links and momenta.
  double energy_error(const gauge::Action& action, gauge::Integrator integrator, int steps) const {
    auto links = links_from<double>(lattice, link_array);
    gauge::Hmc<double> hmc(exec, lattice, action, {5, 1, 0.5, steps, integrator});
    return hmc.trajectory(exec, links, 0).delta_h;
  }

  template <class Real>
  void expect_link_update(const GaugeArray& before, gauge::Storage storage) const {
    const auto momenta = momenta_from<Real>(lattice, momentum_array);
    for (const double epsilon : {0.0, 1e-9, 0.1, -0.55, 3.0, 40.0}) {
      auto links = links_from<Real>(lattice, before, storage);
      gauge::update_links(exec, links, momenta, epsilon);
      const auto expected = formula::updated_links(before, momentum_array, epsilon);
      EXPECT_LT(relative_error(milc_array(links), expected),
                8 * std::numeric_limits<Real>::epsilon() * (1 + std::abs(epsilon)))
          << epsilon;
    }
  }

  const Exec exec{};
  const gauge::Extents size{4, 2, 6, 2};
  const gauge::Lattice lattice{size};
  const GaugeArray link_array = formula::random_links(size, 1);
  const GaugeArray momentum_array = formula::random_momenta(size, 2);
};

TEST_F(GaugeDynamics, NormalVariatesFollowBoxAndMuller) {
  std::mt19937 generator(1);
  for (std::uint32_t i = 0; i < 2000; ++i) {
    const std::uint32_t radius = i == 0 ? ~0U : generator() >> (i % 32);
    const std::uint32_t angle = generator();
    const auto expected =
        (angle % 2 == 0 ? 1.0 : -1.0) *
        std::polar(std::sqrt(-std::log((radius + 0.5) * 0x1p-32)),
                   static_cast<std::int32_t>(angle | 1U) * 0x1p-32 * std::numbers::pi);
    const auto precise = gauge::detail::normal_pair<double>(&radius, &angle);
    const auto single = gauge::detail::normal_pair<float>(&radius, &angle);
    EXPECT_LT(std::abs(formula::Complex(precise[0], precise[1]) - expected), 4e-15);
    EXPECT_LT(std::abs(formula::Complex(single[0], single[1]) - expected), i == 0 ? 2e-5 : 2e-6);
  }
}

TEST_F(GaugeDynamics, RefreshedMomentaHaveTheStatedMoments) {
  gauge::Momenta<double> momenta(exec, gauge::Lattice({10, 8, 8, 8}));
  gauge::refresh_momenta(exec, momenta, 7, 0);
  const GaugeArray p = milc_array(momenta);
  const double count = static_cast<double>(p.size()) / 10;
  const auto mean = [&](const auto& term) {
    double sum = 0;
    for (std::size_t link = 0; link < p.size(); link += 10) sum += term(link);
    return sum / count;
  };
  const double noise = 4 / std::sqrt(count);
  for (int i = 0; i < 9; ++i) {
    const double variance = i < 6 ? 0.5 : 2. / 3;
    EXPECT_NEAR(mean([&](auto k) { return p[k + i]; }), 0, noise);
    EXPECT_NEAR(mean([&](auto k) { return std::pow(p[k + i], 4); }), 3 * variance * variance,
                5 * noise);
    for (int j = i; j < 9; ++j) {
      EXPECT_NEAR(mean([&](auto k) { return p[k + i] * p[k + j]; }),
                  i == j ? variance : (i < 6 ? 0 : -1. / 3), noise);
    }
    for (const int shift : {10, 40}) {  // the next direction, and the next site
      EXPECT_NEAR(mean([&](auto k) { return p[k + i] * p[(k + i + shift) % p.size()]; }), 0, noise);
    }
  }
  EXPECT_NEAR(gauge::kinetic_energy(exec, momenta) / count, 4, 2 * noise);
  for (const auto& [seed, trajectory] : {std::pair{7, 1}, {8, 0}}) {
    gauge::refresh_momenta(exec, momenta, seed, trajectory);
    const GaugeArray other = milc_array(momenta);
    EXPECT_NEAR(mean([&](auto k) { return p[k] * other[k]; }), 0, noise);
  }
  gauge::Momenta<float, HostExec> on_host(HostExec(), momenta.lattice());
  gauge::refresh_momenta(HostExec(), on_host, 7, 0);
  EXPECT_LT(relative_error(milc_array(on_host), p), 1e-5);
}

// In the Haar measure of SU(3), the means of Tr U, |Tr U|² and (Tr U)³ are 0, 1 and 1.
TEST_F(GaugeDynamics, AHotStartHasTheMomentsOfTheHaarMeasure) {
  gauge::Links<float> links(exec, gauge::Lattice({10, 8, 8, 8}));
  gauge::hot_start(exec, links, 3);
  EXPECT_LT(links.distance_from_su3(exec), gauge::unitarity_bound<float> / 4);
  const GaugeArray array = milc_array(links);
  const double count = static_cast<double>(array.size()) / 18;
  std::array<formula::Complex, 3> errors{0, -1, -1};
  for (std::size_t i = 0; i < array.size() / 18; ++i) {
    const auto trace = formula::trace(formula::link_at(array, i));
    errors = {errors[0] + trace / count, errors[1] + norm(trace) / count,
              errors[2] + trace * trace * trace / count};
  }
  for (const auto& error : errors) EXPECT_LT(abs(error), 8 / std::sqrt(count));
  EXPECT_NEAR(gauge::plaquette(exec, links), 0, 1 / std::sqrt(count));
}

TEST_F(GaugeDynamics, TheLinkUpdateIsTheExactExponential) {
  expect_link_update<double>(link_array, gauge::Storage::reals18);
  expect_link_update<float>(link_array, gauge::Storage::reals12);
  expect_link_update<double>(uniform(link_array.size(), -1, 1, 3), gauge::Storage::reals18);
}

TEST_F(GaugeDynamics, TheExponentialTakesDegenerateAndInfiniteArguments) {
  for (const double angle : {0.0, 1e-200, 0.3, 100.0}) {
    const auto u = complete(
        exponential(gauge::AntiHermitian<double>{{0, 0, 0, 0, 0, 0, angle, angle, -2 * angle}}));
    EXPECT_NEAR(u.re(0, 0), std::cos(angle), 1e-13);
    EXPECT_NEAR(u.im(2, 2), -std::sin(2 * angle), 1e-13);
  }
  EXPECT_LT(distance_from_su3(complete(exponential(gauge::AntiHermitian<double>{{1e100, 1e99}}))),
            1e-15);
  EXPECT_TRUE(std::isnan(exponential(gauge::AntiHermitian<double>{{HUGE_VAL}}).re(0, 0)));
}

TEST_F(GaugeDynamics, LinksStayUnitaryThroughALongRun) {
  const gauge::Lattice small({2, 2, 2, 2});
  gauge::Links<float> links(exec, small);
  gauge::Momenta<float> momenta(exec, small);
  gauge::refresh_momenta(exec, momenta, 1, 0);
  for (int i = 0; i < 5000; ++i) gauge::update_links(exec, links, momenta, 0.1);
  EXPECT_TRUE(links.is_unitary());
  EXPECT_LT(links.distance_from_su3(exec), gauge::unitarity_bound<float> / 4);
}

TEST_F(GaugeDynamics, TheForceIsTheDerivativeOfTheAction) {
  const gauge::Action lopsided(
      {{{0, 1, 1, 3, 7, 6, 4, 6}, 0.7}, {{2, 3, 5, 4}, -0.4}, {{0, 3, 7, 4, 0, 3, 7, 4}, 0.2}});
  for (const auto& action :
       {gauge::wilson(), gauge::iwasaki(), gauge::one_loop_symanzik(0.8), lopsided}) {
    for (const double anisotropy : {1.0, 1.3}) {
      constexpr double beta = 6;
      constexpr double h = 1e-5;
      auto links = links_from<double>(lattice, link_array);
      links.set_anisotropy(anisotropy);
      auto direction = momenta_from<double>(lattice, momentum_array);
      const GaugeArray force =
          after_update(links, GaugeArray(momentum_array.size()), action, beta / 3);
      double derivative = 0;
      for (std::size_t i = 0; i < force.size() / 10; ++i) {
        derivative += formula::trace(formula::product(formula::momentum_at(momentum_array, i),
                                                      formula::momentum_at(force, i)))
                          .real();
      }
      gauge::update_links(exec, links, direction, h);
      const double ahead = gauge::action_value(exec, links, action, beta);
      gauge::update_links(exec, links, direction, -2 * h);
      const double behind = gauge::action_value(exec, links, action, beta);
      EXPECT_NEAR((ahead - behind) / (2 * h), derivative, 1e-6);
      EXPECT_GT(std::abs(derivative), 0.1);
    }
  }
}

TEST_F(GaugeDynamics, TrajectoriesReverse) {
  for (const auto integrator : {gauge::Integrator::leapfrog, gauge::Integrator::omelyan}) {
    auto links = links_from<double>(lattice, link_array);
    gauge::Momenta<double> momenta(exec, lattice);
    gauge::refresh_momenta(exec, momenta, 1, 0);
    const GaugeArray first_momenta = milc_array(momenta);
    gauge::Hmc<double> hmc(exec, lattice, gauge::iwasaki(), {2.6, 1, 1, 10, integrator});
    hmc.integrate(exec, links, momenta, 1);
    EXPECT_GT(relative_error(milc_array(links), link_array), 0.5);
    hmc.integrate(exec, links, momenta, -1);
    EXPECT_LT(relative_error(milc_array(links), link_array), 1e-12);
    EXPECT_LT(relative_error(milc_array(momenta), first_momenta), 1e-12);
  }
}

TEST_F(GaugeDynamics, TheEnergyErrorFallsAsTheSquareOfTheStep) {
  using enum gauge::Integrator;
  for (const auto& action : {gauge::wilson(), gauge::one_loop_symanzik(0.85)}) {
    for (const auto integrator : {leapfrog, omelyan}) {
      EXPECT_NEAR(energy_error(action, integrator, 16) / energy_error(action, integrator, 32), 4,
                  0.05);
    }
  }
  const auto action = gauge::wilson();
  EXPECT_LT(std::abs(energy_error(action, omelyan, 8)),
            std::abs(energy_error(action, leapfrog, 16)));
}

TEST_F(GaugeDynamics, ARejectedTrajectoryRestoresTheLinks) {
  for (const double beta : {6.0, 1e38}) {  // too coarse, and overflowing
    gauge::Links<float> links(exec, lattice);
    const GaugeArray before = milc_array(links);
    gauge::Hmc<float> hmc(exec, lattice, gauge::wilson(), {.beta = beta, .length = 2, .steps = 1});
    const auto result = hmc.trajectory(exec, links, 0);
    EXPECT_FALSE(result.accepted);
    EXPECT_EQ(result.action, 0);
    EXPECT_EQ(milc_array(links), before);
    EXPECT_EQ(hmc.trajectory(exec, links, 0, gauge::Accept::always).accepted, beta == 6);
  }
}

TEST_F(GaugeDynamics, ASavedChainResumesBitForBit) {
  const ScratchFolder folder;
  const gauge::HmcOptions options{.beta = 5.7, .seed = 9, .steps = 8};
  auto links = links_from<double>(lattice, link_array);
  gauge::Hmc<double> hmc(exec, lattice, gauge::wilson(), options);
  hmc.trajectory(exec, links, 0, gauge::Accept::always);
  gauge::write(exec, folder.path(), links);
  auto resumed = gauge::read<double>(exec, folder.path());
  gauge::Hmc<double> fresh(exec, lattice, gauge::wilson(), options);
  for (int number = 1; number < 4; ++number) {
    EXPECT_EQ(fresh.trajectory(exec, resumed, number).delta_h,
              hmc.trajectory(exec, links, number).delta_h);
  }
  EXPECT_EQ(milc_array(resumed), milc_array(links));
}

// The chain is chaotic, so each compiler draws another sample: the bounds are four errors wide.
TEST_F(GaugeDynamics, TheWilsonPlaquetteIsThePublishedOne) {
  const gauge::Lattice hypercube({4, 4, 4, 4});
  gauge::Links<float> links(exec, hypercube);
  gauge::Hmc<float> hmc(exec, hypercube, gauge::wilson(), {.beta = 6, .seed = 2, .steps = 5});
  std::vector<double> plaquettes;
  std::vector<double> weights;
  double surplus_accepted = 0;
  for (int number = 0; number < 50; ++number)
    hmc.trajectory(exec, links, number, gauge::Accept::always);
  for (int number = 50; number < 850; ++number) {
    const auto result = hmc.trajectory(exec, links, number);
    plaquettes.push_back(1 - result.action / (6 * 6 * 256));
    weights.push_back(std::exp(-result.delta_h));
    surplus_accepted += (result.accepted ? 1 : 0) - std::min(1.0, weights.back());
  }
  const auto plaquette = gauge::estimate(plaquettes);
  const auto weight = gauge::estimate(weights);
  EXPECT_NEAR(surplus_accepted, 0, 45);  // against the Metropolis probabilities
  EXPECT_LT(plaquette.error, 1.5e-3);
  EXPECT_NEAR(plaquette.value, 0.59685, 4 * plaquette.error);
  EXPECT_LT(weight.error, 0.06);
  EXPECT_NEAR(weight.value, 1, 4 * weight.error);
}

TEST_F(GaugeDynamics, TheFlowIsLueschersSchemeAndOfThirdOrder) {
  const auto action = gauge::tree_symanzik();
  gauge::Flow<double> flow(exec, lattice, action);
  const auto after = [&](double epsilon, int steps) {
    auto links = links_from<double>(lattice, link_array);
    const double before = gauge::action_value(exec, links, action, 1);
    flow.step(exec, links, epsilon, steps);
    EXPECT_LT(gauge::action_value(exec, links, action, 1), before);
    return milc_array(links);
  };
  EXPECT_LT(
      relative_error(after(0.05, 1), formula::flowed(size, link_array, action.path_table(), 0.05)),
      1e-14);
  const GaugeArray fine = after(0.1 / 32, 32);
  EXPECT_NEAR(relative_error(after(0.1 / 4, 4), fine) / relative_error(after(0.1 / 8, 8), fine), 8,
              1);
}

TEST_F(GaugeDynamics, TheTimeLoopsOnlyLaunch) {
  const Exec own = separate_instance();
  gauge::Links<float> links(own, lattice);
  gauge::Momenta<float> momenta(own, lattice);
  gauge::Hmc<float> hmc(own, lattice, gauge::wilson(), {.beta = 6, .steps = 2});
  gauge::Flow<float> flow(own, lattice);
  EXPECT_TRUE(only_launches(own, [&] {
    gauge::hot_start(own, links, 1);
    gauge::refresh_momenta(own, momenta, 1, 0);
    hmc.integrate(own, links, momenta, 0.1);
    flow.step(own, links, 0.01);
  }));
}

TEST_F(GaugeDynamics, BadArgumentsAreRefused) {
  const auto hmc_with = [&](const gauge::HmcOptions& options) {
    return gauge::Hmc<float>(exec, lattice, gauge::wilson(), options);
  };
  EXPECT_TRUE(refuses([&] { hmc_with({}); }, {"Hmc", "options.beta = 0"}));
  EXPECT_TRUE(refuses([&] { hmc_with({.beta = 6, .length = NAN}); }, {"options.length = nan"}));
  EXPECT_TRUE(refuses([&] { hmc_with({.beta = 6, .steps = 0}); }, {"options.steps = 0"}));
  gauge::Links<float> links(exec, lattice);
  gauge::Links<float> other(exec, gauge::Lattice({2, 2, 2, 2}));
  const gauge::Momenta<float> momenta(exec, lattice);
  gauge::Flow<float> flow(exec, lattice);
  EXPECT_TRUE(
      refuses([&] { hmc_with({.beta = 6}).trajectory(exec, other, 0); }, {"trajectory", "links"}));
  EXPECT_TRUE(refuses([&] { gauge::update_links(exec, other, momenta, 0.1); }, {"momenta"}));
  EXPECT_TRUE(
      refuses([&] { gauge::update_links(exec, links, momenta, INFINITY); }, {"epsilon = inf"}));
  EXPECT_TRUE(refuses([&] { flow.step(exec, other, 0.01); }, {"Flow::step", "links"}));
  EXPECT_TRUE(refuses([&] { flow.step(exec, links, -0.01); }, {"epsilon = -0.01"}));
  EXPECT_TRUE(refuses([&] { flow.step(exec, links, 0.01, -1); }, {"steps = -1"}));
  links.import_sites(exec, Kokkos::View<float*****>("run", 1, 4, 3, 3, 2), 0);
  EXPECT_TRUE(refuses([&] { gauge::update_links(exec, links, momenta, 0.1); }, {"finish_import"}));
}

}  // namespace
}  // namespace lamina::test
