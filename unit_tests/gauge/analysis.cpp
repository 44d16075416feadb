#include <lamina/gauge/analysis.hpp>

#include <random>

#include "support/testing.hpp"

namespace lamina::test {
namespace {

/// Of unit variance, with the autocorrelation time (1 + memory) / (2 − 2 memory).
std::vector<double> correlated_series(int count, double memory) {
  std::mt19937_64 engine(5);
  std::normal_distribution<double> normal;
  std::vector<double> values{normal(engine)};
  while (std::ssize(values) < count)
    values.push_back(memory * values.back() + std::sqrt(1 - memory * memory) * normal(engine));
  return values;
}

TEST(GaugeAnalysis, ErrorsIncludeTheAutocorrelation) {
  const gauge::Estimate long_chain = gauge::estimate(correlated_series(100000, 0.9));
  EXPECT_NEAR(long_chain.tau, 9.5, 1);
  EXPECT_NEAR(long_chain.error, std::sqrt(19e-5), 1e-3);
  EXPECT_TRUE(long_chain.is_reliable);
  const gauge::Estimate short_chain = gauge::estimate(correlated_series(40, 0.9));
  EXPECT_FALSE(short_chain.is_reliable);
  EXPECT_GT(short_chain.tau, 1.5);
  EXPECT_TRUE(std::isnan(gauge::estimate(std::array{3.0}).error));
  EXPECT_EQ(gauge::estimate(std::array{3.0, 3.0}).error, 0);
}

TEST(GaugeAnalysis, ScalesAreThoseOfTheMeanCurve) {
  // With t²E = a t², t₀ = √(0.3 / a) and w₀² = √(0.15 / a).
  std::vector<double> amplitudes = correlated_series(400, 0.5);
  std::vector<std::vector<gauge::FlowRecord>> flows;
  for (double& a : amplitudes) {
    a = 0.05 + 0.001 * a;
    flows.emplace_back();
    for (int i = 0; i <= 30; ++i) flows.back().push_back({0.1 * i, {a / 4, 3 * a / 4, 0}});
  }
  const gauge::Estimate a = gauge::estimate(amplitudes);
  const gauge::FlowScales scales = gauge::flow_scales(flows);
  const gauge::Estimate t0 = scales.t0.value_or(gauge::Estimate{});
  const gauge::Estimate w0 = scales.w0.value_or(gauge::Estimate{});
  EXPECT_NEAR(t0.value, std::sqrt(0.3 / a.value), 1e-12);
  EXPECT_NEAR(t0.error / t0.value, a.error / a.value / 2, 1e-12);
  EXPECT_NEAR(w0.value, std::pow(0.15 / a.value, 0.25), 1e-12);
  EXPECT_NEAR(w0.error / w0.value, a.error / a.value / 4, 1e-12);

  for (auto& flow : flows) flow.resize(20);
  EXPECT_FALSE(gauge::flow_scales(flows).t0);
  EXPECT_TRUE(gauge::flow_scales(flows).w0);
  flows[7].pop_back();
  EXPECT_TRUE(refuses([&] { gauge::flow_scales(flows); }, {"flow = 7", "times differ"}));
}

}  // namespace
}  // namespace lamina::test
