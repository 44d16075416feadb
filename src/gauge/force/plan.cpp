#include "gauge/force/plan.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <tuple>

namespace lamina::gauge::detail {
namespace {

using Lines = std::map<Steps, std::array<double, 2>>;
using Pairs = std::map<std::array<int, 2>, Lines>;

// The loop leaves the even site along the link that feels the force.
void add_loop(Pairs& pairs, const Steps& loop, double coefficient) {
  const int leave = loop.front();
  const int arrive = opposite(loop.back());
  const Steps line(loop.begin() + 1, loop.end() - 1);
  if (leave <= arrive) {
    pairs[{leave, arrive}][line][0] += coefficient;
  } else {
    pairs[{arrive, leave}][reversed(line)][1] += coefficient;
  }
}

Steps prefixed(int first, Steps steps) {
  steps.insert(steps.begin(), first);
  return steps;
}

Steps whole_loop(const std::array<int, 2>& ends, const Steps& line) {
  Steps loop = prefixed(ends[0], line);
  loop.push_back(opposite(ends[1]));
  return loop;
}

// Lines that use the same axes run at the same time, and so find each other's links in cache.
auto cache_order(const PlannedLine& line) {
  unsigned axes = 0;
  for (const int step : line.steps) axes |= 1U << axis_of(step);
  return std::tuple(line.steps.size(), axes);
}

PlannedPair make_pair(const std::array<int, 2>& ends, const Lines& lines, Weighing weighing) {
  PlannedPair pair{ends, {}};
  for (const auto& [steps, coefficients] : lines) {
    pair.lines.push_back(
        {steps, coefficients, anisotropy_power(whole_loop(ends, steps), weighing)});
  }
  std::stable_sort(pair.lines.begin(), pair.lines.end(),
                   [](const auto& a, const auto& b) { return cache_order(a) < cache_order(b); });
  return pair;
}

// Repeated paths may have been added up in another order at the two ends.
bool is_balanced(const PlannedLine& line) {
  const auto [first, second] = line.coefficients;
  return std::abs(first - second) <= 4 * std::numeric_limits<double>::epsilon() * std::abs(first);
}

bool is_one_plaquette(const PlannedPair& pair) {
  return pair.lines.size() == 1 && is_plaquette(whole_loop(pair.ends, pair.lines[0].steps));
}

}  // namespace

ForcePlan plan_force(const PathTable& table, Weighing weighing) {
  const bool is_action = weighing != Weighing::table;
  ForcePlan plan;
  Pairs pairs;
  for (int mu = 0; mu < 4; ++mu) {
    for (const Path& path : table.paths(mu)) {
      // The one-step path gives U·U†, which has no anti-Hermitian part.
      if (path.coefficient == 0 || path.steps.size() == 1) continue;
      // Either end of the link may be the even one, and the loop may reach further from one.
      for (const Steps& loop :
           {prefixed(mu, path.steps), prefixed(opposite(mu), reversed(path.steps))}) {
        // In an action, a loop that returns along its first link cancels against its reverse.
        if (is_action && loop.back() == opposite(loop.front())) continue;
        add_loop(pairs, loop, path.coefficient);
        std::ranges::transform(plan.reach, reach_of(loop), plan.reach.begin(), std::ranges::max);
      }
    }
  }
  for (const auto& [ends, lines] : pairs) {
    plan.pairs.push_back(make_pair(ends, lines, weighing));
    plan.is_gradient = is_action || (plan.is_gradient &&
                                     std::ranges::all_of(plan.pairs.back().lines, is_balanced));
  }
  plan.has_only_plaquettes = std::ranges::all_of(plan.pairs, is_one_plaquette);
  return plan;
}

void add_to(Digest& digest, const ForcePlan& plan) {
  for (const PlannedPair& pair : plan.pairs) {
    digest.add(pair.ends);
    for (const PlannedLine& line : pair.lines)
      digest.add(line.steps).add(line.coefficients).add(line.anisotropy_power);
  }
}

}  // namespace lamina::gauge::detail
