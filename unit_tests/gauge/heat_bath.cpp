#include <lamina/gauge.hpp>

#include "gauge/fields.hpp"
#include "gauge/heat_bath/updates.hpp"
#include "reference/gauge_smearing.hpp"

namespace lamina::test {
namespace {

template <class Real>
KOKKOS_INLINE_FUNCTION gauge::Quaternion<Real> su2_from(
    const gauge::detail::LinkRandomness<Real>& random, Real alpha) {
  return gauge::detail::draw_su2(alpha, 1 / alpha,
                                 [&](int attempt) { return random.variates(1, attempt)[0]; });
}

namespace formula = reference::gauge;

/// Kolmogorov and Smirnov's statistic, which chance takes beyond 2 once in 1,500 times. `weight` is
/// the density of an angle in [0, π].
double misfit(std::vector<double> angles, const std::function<double(double)>& weight) {
  constexpr int cells = 200000;
  constexpr double cell = std::numbers::pi / cells;
  std::vector<double> cumulative{0};
  for (int i = 0; i < cells; ++i)
    cumulative.push_back(cumulative.back() + weight((i + 0.5) * cell));
  std::ranges::sort(angles);
  const auto count = static_cast<double>(angles.size());
  double largest = 0;
  for (std::size_t i = 0; i < angles.size(); ++i)
    largest =
        std::max(largest, std::abs(cumulative[std::lround(angles[i] / cell)] / cumulative.back() -
                                   static_cast<double>(i) / count));
  return largest * std::sqrt(count);
}

template <class Real>
void expect_the_su2_distribution(double alpha) {
  std::array<std::vector<double>, 3> angles;
  for (std::uint64_t site = 0; site < 40000; ++site) {
    const gauge::detail::LinkRandomness<Real> random{7, sizeof(Real), {site}, 3};
    const auto x = su2_from(random, static_cast<Real>(alpha)).reals;
    angles[0].push_back(std::atan2(std::hypot(x[1], x[2], x[3]), x[0]));
    angles[1].push_back(std::atan2(std::hypot(x[1], x[3]), x[2]));
    angles[2].push_back(std::abs(std::atan2(x[1] + x[3], x[1] - x[3])));
  }
  EXPECT_LT(misfit(angles[0],
                   [&](double a) {
                     return std::sin(a) * std::sin(a) * std::exp(alpha * (std::cos(a) - 1));
                   }),
            2)
      << alpha;
  EXPECT_LT(misfit(angles[1], [](double a) { return std::sin(a); }), 2) << alpha;
  EXPECT_LT(misfit(angles[2], [](double /*a*/) { return 1; }), 2) << alpha;
}

TEST(GaugeHeatBath, DrawsSu2ExactlyForAnyStrength) {
  for (const double alpha : {0.0, 0.01, 0.89, 0.91, 3.0, 16.0, 400.0}) {
    expect_the_su2_distribution<float>(alpha);
    expect_the_su2_distribution<double>(alpha);
  }
}

/// ⟨(Re Tr U)ⁿ⟩ with the weight exp(strength · Re Tr U), by Weyl's integral over the eigenvalues.
double weyl_moment(double strength, int power) {
  constexpr int points = 300;
  double sum = 0;
  double norm = 0;
  for (int i = 0; i < points * points; ++i) {
    const auto [first, second] = std::div(i, points);
    const double a = 2 * std::numbers::pi * first / points;
    const double b = 2 * std::numbers::pi * second / points;
    const double trace = std::cos(a) + std::cos(b) + std::cos(a + b);
    const double weight =
        std::pow(std::sin((a - b) / 2) * std::sin(a + b / 2) * std::sin(b + a / 2), 2) *
        std::exp(strength * (trace - 3));
    sum += weight * std::pow(trace, power);
    norm += weight;
  }
  return sum / norm;
}

KOKKOS_INLINE_FUNCTION gauge::Matrix<double> drawn_anew(
    const gauge::detail::DrawAnew<double>& update, const gauge::Matrix<double>& link,
    const gauge::Matrix<double>& staples) {
  Kokkos::Array<gauge::detail::Variates<double>, 3> early{};
  for (int subgroup = 0; subgroup < 3; ++subgroup)
    update.prepare({}, 0, subgroup, [&](int i, double value) { early[subgroup][i] = value; });
  return update(link, staples, {}, 0, [&](int subgroup, int i) { return early[subgroup][i]; });
}

TEST(GaugeHeatBath, OneLinkHasItsDistributionFromWeakToStrongCoupling) {
  const gauge::detail::Block block(gauge::Lattice({2, 2, 2, 2}));
  gauge::Matrix<double> best;
  std::copy_n(formula::random_links({2, 2, 2, 2}, 1).data(), 18, best.reals.data());
  for (const double beta : {0.01, 0.3, 1.0, 6.0, 100.0}) {
    auto link = gauge::identity<double>();
    std::array<std::vector<double>, 3> moments;
    for (std::uint64_t sweep = 0; sweep < 40000; ++sweep) {
      link = drawn_anew({block, beta / 3, 1, sweep}, link, gauge::scaled(4.0, best));
      for (int n = 0; n < 3 && sweep > 20; ++n)
        moments[n].push_back(std::pow(gauge::real_overlap(link, best), n + 1));
    }
    for (int n = 0; n < 3; ++n) {
      const gauge::Estimate mean = gauge::estimate(moments[n]);
      EXPECT_NEAR(mean.value, weyl_moment(4 * beta / 3, n + 1), 4 * mean.error) << beta << ' ' << n;
    }
  }
}

TEST(GaugeHeatBath, GivesTheKnownPlaquettes) {
  const Exec exec;
  const bool is_slow = detail::simulates_device;
  // The series at strong coupling, and a heat bath of another code.
  for (const auto& [beta, known] : {std::pair{0.9, 0.9 / 18 + 0.81 / 216}, {6.0, 0.59685}}) {
    gauge::Links<float> links(exec, gauge::Lattice({4, 4, 4, 4}));
    std::vector<double> plaquettes;
    for (std::uint64_t sweep = 0; sweep < (is_slow ? 100 : 600); ++sweep) {
      gauge::heat_bath(exec, links, beta, 1, sweep);
      gauge::overrelaxation(exec, links);
      if (sweep >= 50) plaquettes.push_back(gauge::plaquette(exec, links));
    }
    const gauge::Estimate mean = gauge::estimate(plaquettes);
    EXPECT_NEAR(mean.value, known, 4 * mean.error);
    EXPECT_LE(links.distance_from_su3(exec), gauge::unitarity_bound<float>);
  }
}

TEST(GaugeHeatBath, OverrelaxationMovesEveryLinkAndKeepsTheAction) {
  const Exec exec;
  for (const gauge::Extents size : {gauge::Extents{2, 2, 2, 2}, {18, 4, 2, 6}, {6, 10, 6, 2}}) {
    const GaugeArray array = formula::random_links(size, 2);
    auto links = links_from<double>(gauge::Lattice(size), array);
    links.set_anisotropy(size[0] == 6 ? 2.5 : 1);
    const double before = gauge::action_value(exec, links, gauge::wilson(), 1);
    gauge::overrelaxation(exec, links);
    EXPECT_NEAR(gauge::action_value(exec, links, gauge::wilson(), 1) / before, 1, 1e-14);
    const GaugeArray after = milc_array(links);
    for (std::size_t i = 0; i < after.size(); i += 18)
      ASSERT_GT(std::abs(after[i] - array[i]), 1e-7);
  }
}

TEST(GaugeHeatBath, DependsOnItsArgumentsAloneAndOnlyLaunches) {
  const gauge::Extents size{20, 4, 2, 4};
  const GaugeArray array = formula::random_links(size, 3);
  const auto swept = [&](std::uint64_t seed, std::uint64_t sweep,
                         const Distribution& distribution = {}) {
    auto links = links_from<double>(gauge::Lattice(size, distribution), array);
    gauge::heat_bath(Exec(), links, 5.7, seed, sweep);
    return milc_array(links);
  };
  EXPECT_EQ(swept(1, 2, {{}, {}, {0, 1, 2, 3}}), swept(1, 2));
  EXPECT_GT(relative_error(swept(1, 3), swept(1, 2)), 0.5);
  EXPECT_GT(relative_error(swept(2, 2), swept(1, 2)), 0.5);

  auto links = links_from<double>(gauge::Lattice(size), array);
  const Exec exec = separate_instance();
  EXPECT_TRUE(only_launches(exec, [&] {
    gauge::heat_bath(exec, links, 5.7, 1, 2);
    gauge::overrelaxation(exec, links, 0);
  }));
  exec.fence();
  EXPECT_EQ(milc_array(links), swept(1, 2));
  EXPECT_TRUE(refuses([&] { gauge::heat_bath(exec, links, -1, 1, 2); }, {"beta = -1"}));
  EXPECT_TRUE(refuses([&] { gauge::overrelaxation(exec, links, -1); }, {"sweeps = -1"}));
}

}  // namespace
}  // namespace lamina::test
