#include <lamina/gauge/analysis.hpp>

#include <algorithm>
#include <array>
#include <numeric>

namespace lamina::gauge {
namespace {

using Records = std::vector<FlowRecord>;

struct Tangent {
  double value;
  double slope;
};

enum class Curve { t_squared_e, its_log_derivative };

/// From the polynomial through the six records round the interval that ends with record `after`.
Tangent interpolate(const Records& records, Index after, Curve curve, double time) {
  constexpr Index most_points = 6;
  const Index count = std::min(most_points, std::ssize(records));
  const FlowRecord* points =
      &records[std::clamp<Index>(after - count / 2, 0, std::ssize(records) - count)];
  // Newton's divided differences, and Horner's rule with two derivatives.
  std::array<double, most_points> terms{};
  for (Index i = 0; i < count; ++i)
    terms[i] = points[i].time * points[i].time * points[i].clover.energy_density();
  for (Index order = 1; order < count; ++order) {
    for (Index i = count - 1; i >= order; --i)
      terms[i] = (terms[i] - terms[i - 1]) / (points[i].time - points[i - order].time);
  }
  double value = 0, first = 0, second = 0;
  for (Index i = count - 1; i >= 0; --i) {
    const double from_point = time - points[i].time;
    second = second * from_point + 2 * first;
    first = first * from_point + value;
    value = value * from_point + terms[i];
  }
  return curve == Curve::t_squared_e ? Tangent{value, first}
                                     : Tangent{time * first, first + time * second};
}

/// The first time at which the ensemble's curve reaches 0.3.
std::optional<Estimate> crossing(const std::vector<Records>& flows, const Records& mean,
                                 Curve curve) {
  constexpr double level = 0.3;
  for (Index after = 1; after < std::ssize(mean); ++after) {
    const auto at = [&](const Records& records, double time) {
      return interpolate(records, after, curve, time);
    };
    double early = mean[after - 1].time;
    double late = mean[after].time;
    if (at(mean, late).value < level) continue;
    for (int halving = 0; halving < 60; ++halving) {
      const double middle = (early + late) / 2;
      (at(mean, middle).value < level ? early : late) = middle;
    }
    // To first order, each configuration shifts the crossing by its own excess over the slope.
    const double slope = at(mean, late).slope;
    std::vector<double> shifted;
    shifted.reserve(flows.size());
    for (const Records& own : flows) shifted.push_back((level - at(own, late).value) / slope);
    Estimate result = estimate(shifted);
    result.value = late;
    return result;
  }
  return {};
}

}  // namespace

Estimate estimate(std::span<const double> measurements) {
  for (const double value : measurements)
    detail::require(std::isfinite(value), "lamina::gauge::estimate", "a measurement", value,
                    "must be finite");
  const auto count = static_cast<double>(measurements.size());
  Estimate result;
  result.value = std::accumulate(measurements.begin(), measurements.end(), 0.0) / count;
  if (count < 2) return result;
  const auto covariance = [&](std::size_t lag) {
    double sum = 0;
    for (std::size_t i = lag; i < measurements.size(); ++i)
      sum += (measurements[i] - result.value) * (measurements[i - lag] - result.value);
    return sum / count;
  };
  const double variance = covariance(0);
  // Madras and Sokal's window. In a short chain the sum falls to 0 again, so keep its largest value
  // there.
  double largest = 0.5;
  for (std::size_t lag = 1;
       variance > 0 && static_cast<double>(lag) < std::min(6 * result.tau, count); ++lag) {
    result.tau += covariance(lag) / variance;
    largest = std::max(largest, result.tau);
  }
  result.is_reliable = variance > 0 && count > 50 * largest;
  result.tau = result.is_reliable ? std::max(result.tau, 0.5) : largest;
  result.error = std::sqrt(2 * result.tau * variance / (count - 1));
  return result;
}

FlowScales flow_scales(const std::vector<Records>& flows) {
  constexpr const char* function = "lamina::gauge::flow_scales";
  if (flows.empty()) return {};
  Records mean = flows.front();
  detail::require(
      std::ranges::adjacent_find(mean, std::greater_equal{}, &FlowRecord::time) == mean.end(),
      function, "flows[0]", "out of order", "its times must rise");
  for (FlowRecord& record : mean) record.clover = {};
  for (std::size_t k = 0; k < flows.size(); ++k) {
    detail::require(
        std::ranges::equal(flows[k], mean, {}, &FlowRecord::time, &FlowRecord::time), function,
        "flow", k,
        "its times differ from the first one's; give all the same time and options.interval");
    for (std::size_t i = 0; i < mean.size(); ++i)
      mean[i].clover.spatial_energy +=
          flows[k][i].clover.energy_density() / static_cast<double>(flows.size());
  }
  FlowScales scales{crossing(flows, mean, Curve::t_squared_e),
                    crossing(flows, mean, Curve::its_log_derivative)};
  if (scales.w0) {
    scales.w0->value = std::sqrt(scales.w0->value);
    scales.w0->error /= 2 * scales.w0->value;
  }
  return scales;
}

}  // namespace lamina::gauge
