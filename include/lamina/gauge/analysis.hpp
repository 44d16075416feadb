// From measurements along a Markov chain to results with errors. These calls run on the host alone.
#pragma once

#include <cmath>
#include <lamina/gauge/flow.hpp>
#include <optional>
#include <span>
#include <vector>

namespace lamina::gauge {

/// A mean with its standard error.
struct Estimate {
  double value = NAN;
  /// With the autocorrelation. NaN for fewer than two measurements.
  double error = NAN;
  /// The integrated autocorrelation time: ½ for independent measurements.
  double tau = 0.5;
  /// Whether the chain is long enough, over 50 tau, for the error to be trusted.
  bool is_reliable = false;
};

/// The mean of a chain's measurements, in their order.
Estimate estimate(std::span<const double> measurements);

/// In lattice units. A scale is missing if the flow does not reach it.
struct FlowScales {
  /// Where t² ⟨E⟩ = 0.3.
  std::optional<Estimate> t0;
  /// The root of the time where t d/dt (t² ⟨E⟩) = 0.3.
  std::optional<Estimate> w0;
};

/// From what Flow::advance gave for each configuration of a chain, with one time and interval for
/// all.
FlowScales flow_scales(const std::vector<std::vector<FlowRecord>>& flows);

}  // namespace lamina::gauge
