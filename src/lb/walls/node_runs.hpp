// Visits every node of a block, one at a time, for work that concerns few of them.
#pragma once

#include <string>

#include "core/launch.hpp"
#include "lb/grid/numbering.hpp"
#include "lb/tuning.hpp"

namespace lamina::lb::detail {

/// A work item is a run of nodes along x.
template <int Length, class Body>
struct OnRuns {
  Body body;
  Numbering numbering;
  int columns;

  KOKKOS_FUNCTION void operator()(Index item) const {
    const Point run = numbering(static_cast<int>(item));
    const int first = run[0] * Length;
    const int count = Kokkos::min(Length, columns - first);
    if constexpr (Length > 1 && requires { &Body::concerns; }) {
      if (!body.concerns(first, count, run[1], run[2])) return;
    }
    for (int i = 0; i < count; ++i) body(first + i, run[1], run[2]);
  }
};

/// Calls body(x, y, z). If there is a body.concerns(x, count, y, z), a CPU skips the runs for which
/// that is false.
template <class Space, class Body>
void for_nodes(const std::string& label, const Space& exec, const Point& extent, const Body& body) {
  constexpr int length = Tuning<Space>::run_nodes;
  const int runs = ceil_div(extent[0], length);
  for_each(label, exec, Index{runs} * extent[1] * extent[2],
           OnRuns<length, Body>{body, {runs, extent[1]}, extent[0]});
}

}  // namespace lamina::lb::detail
