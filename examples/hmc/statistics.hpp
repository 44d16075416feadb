#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

namespace example {

struct Estimate {
  double mean = NAN;
  double error = NAN;
  /// The integrated autocorrelation time, ½ for independent values.
  double tau = 0.5;
  /// Whether the series is long enough, against `tau`, for the error to be trusted.
  bool is_reliable = false;
};

/// The mean of a Markov chain's values. Autocorrelations are summed up to six times their sum.
inline Estimate estimate(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  Estimate result;
  result.mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  const auto covariance = [&](std::size_t lag) {
    double sum = 0;
    for (std::size_t i = lag; i < values.size(); ++i) {
      sum += (values[i] - result.mean) * (values[i - lag] - result.mean);
    }
    return sum / count;
  };
  const double variance = covariance(0);
  if (variance > 0) {
    for (std::size_t lag = 1; static_cast<double>(lag) < std::min(6 * result.tau, count); ++lag) {
      result.tau += covariance(lag) / variance;
    }
    result.tau = std::max(result.tau, 0.5);
    result.error = std::sqrt(2 * result.tau * variance / (count - 1));
    result.is_reliable = count > 50 * result.tau;
  }
  return result;
}

}  // namespace example
