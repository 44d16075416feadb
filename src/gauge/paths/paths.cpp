#include <lamina/gauge/paths.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include "gauge/paths/steps.hpp"

namespace lamina::gauge {
namespace {

using detail::require;

constexpr const char* table_function = "lamina::gauge::PathTable";

/// `first_step(mu, path)` points at the steps of one path.
template <class FirstStep>
std::array<std::vector<Path>, 4> collect_paths(std::span<const int> lengths,
                                               std::span<const double> coefficients,
                                               std::ptrdiff_t longest,
                                               const FirstStep& first_step) {
  require(coefficients.size() == lengths.size(), table_function, "coefficients.size()",
          coefficients.size(), "must equal the number of lengths, ", lengths.size());
  std::array<std::vector<Path>, 4> paths;
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    require(lengths[i] > 0 && lengths[i] <= longest, table_function,
            "lengths[" + std::to_string(i) + "]", lengths[i], "must be from 1 to ", longest);
    for (int mu = 0; mu < 4; ++mu) {
      const int* first = first_step(mu, i);
      paths[mu].push_back({Steps(first, first + lengths[i]), coefficients[i]});
    }
  }
  return paths;
}

std::array<std::vector<Path>, 4> paths_of_flat(std::span<const int> steps,
                                               std::span<const int> lengths,
                                               std::span<const double> coefficients) {
  const std::size_t rows = 4 * lengths.size();
  require(rows == 0 ? steps.empty() : steps.size() % rows == 0, table_function, "steps.size()",
          steps.size(), "must be a multiple of 4 directions times ", lengths.size(), " paths");
  const auto longest = static_cast<std::ptrdiff_t>(rows == 0 ? 0 : steps.size() / rows);
  return collect_paths(lengths, coefficients, longest, [&](int mu, std::size_t i) {
    return &steps[(mu * lengths.size() + i) * longest];
  });
}

}  // namespace

void detail::require_walk(const char* function, const std::string& argument, const Steps& steps,
                          double coefficient, const Displacement& wanted) {
  require(!steps.empty() && std::ssize(steps) <= max_steps, function, argument + ".steps.size()",
          steps.size(), "must be from 1 to ", max_steps);
  require(std::isfinite(coefficient), function, argument + ".coefficient", coefficient,
          "must be finite");
  require(std::ranges::all_of(steps, [](int step) { return step >= 0 && step < 8; }), function,
          argument, steps, "every step must be from 0 to 7");
  Displacement sum{};
  for (const int step : steps) advance(sum, step);
  require(sum == wanted, function, argument, steps, "does not close: its steps sum to ", sum,
          " instead of ", wanted);
}

Steps reversed(const Steps& steps) {
  Steps result(steps.rbegin(), steps.rend());
  for (int& step : result) step = opposite(step);
  return result;
}

PathTable::PathTable(std::array<std::vector<Path>, 4> paths) : paths_(std::move(paths)) {
  for (int mu = 0; mu < 4; ++mu) {
    detail::Displacement back{};
    back[mu] = -1;
    for (std::size_t i = 0; i < paths_[mu].size(); ++i) {
      detail::require_walk(table_function,
                           "paths[" + std::to_string(mu) + "][" + std::to_string(i) + "]",
                           paths_[mu][i].steps, paths_[mu][i].coefficient, back);
    }
  }
}

PathTable::PathTable(std::span<const int> steps, std::span<const int> lengths,
                     std::span<const double> coefficients)
    : PathTable(paths_of_flat(steps, lengths, coefficients)) {}

PathTable::PathTable(const int* const* const* steps, std::span<const int> lengths,
                     std::span<const double> coefficients)
    : PathTable(collect_paths(lengths, coefficients, max_steps, [steps](int mu, std::size_t i) {
        require(steps != nullptr && steps[mu] != nullptr && steps[mu][i] != nullptr, table_function,
                "steps", "null", "must point at every path");
        return steps[mu][i];
      })) {}

const std::vector<Path>& PathTable::paths(int mu) const& {
  require(mu >= 0 && mu < 4, "lamina::gauge::PathTable::paths", "mu", mu, "must be from 0 to 3");
  return paths_[mu];
}

}  // namespace lamina::gauge
