#pragma once

// Every link has exactly one end on an even site. So the force is gathered at even sites x alone,
// from the loops that leave x by a step a and come back along the link of a step c:
//
//     U_a(x) · M_ac · U_c(x)†,    M_ac = Σ coefficient · (a line from x + a to x + c).
//
// All loops of a pair share their two end links, and one line serves both of these links.

#include <array>
#include <vector>

#include <lamina/gauge/detail/namespace.hpp>
#include <lamina/gauge/paths.hpp>

#include "core/ranks/agreement.hpp"
#include "gauge/paths/steps.hpp"

namespace lamina::gauge::detail {

struct PlannedLine {
  Steps steps;
  std::array<double, 2> coefficients;  // in the force on each of the two end links
  int anisotropy_power;                // the whole loop is weighed by ξ to this power
};

struct PlannedPair {
  std::array<int, 2> ends;  // the steps a ≤ c
  std::vector<PlannedLine> lines;
};

struct ForcePlan {
  std::vector<PlannedPair> pairs;
  bool is_gradient = true;  // each line has one coefficient for both ends, as in any action
  bool has_only_plaquettes = false;
  std::array<int, 4> reach{1, 1, 1, 1};  // the halo depth that the table needs on each axis
};

ForcePlan plan_force(const PathTable& table, Weighing weighing);

void add_to(Digest& digest, const ForcePlan& plan);

}  // namespace lamina::gauge::detail
