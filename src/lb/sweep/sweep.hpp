// Visits the runs of a box of nodes.
#pragma once

#include <Kokkos_Core.hpp>
#include <limits>
#include <string>

#include "core/launch.hpp"
#include "core/simd/divisor.hpp"
#include "lb/sweep/node_lanes.hpp"

namespace lamina::lb::detail {

using Point = Kokkos::Array<int, 3>;

/// Work items and node offsets are 32-bit, which keeps the index arithmetic of a GPU short.
inline constexpr Index max_nodes = std::numeric_limits<int>::max();

/// Numbers the points of a box, x fastest, dividing by multiplication.
class Numbering {
 public:
  Numbering() = default;
  Numbering(int columns, int rows) : x_(columns), y_(rows) {}

  KOKKOS_FORCEINLINE_FUNCTION Point operator()(int number) const {
    const int line = x_.quotient(number);
    const int plane = y_.quotient(line);
    return {number - line * x_.value(), line - plane * y_.value(), plane};
  }

 private:
  Divisor x_;
  Divisor y_;
};

/// A box in a periodic block, which may wrap around its end. Along x it counts runs.
struct Region {
  Point first;
  Point count;
};

enum class Order {
  forward,
  /// From the last row down, to start on what the previous sweep left in the cache.
  backward,
  /// z before y, for a caller's field that is laid out that way.
  transposed
};

template <class Run>
Region whole(const Point& size) {
  return {{0, 0, 0}, {ceil_div(size[0], Run::width), size[1], size[2]}};
}

template <class Run>
KOKKOS_FORCEINLINE_FUNCTION Run run_at(int number, int row_length) {
  const int x = number * Run::width;
  return {x, Kokkos::min(Run::width + 0, row_length - x)};
}

template <class Run, int RunsPerItem, class Body>
struct Sweep {
  Body body;
  Point size;
  Region region;
  Numbering numbering;
  int runs_per_row;
  Order order;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index item) const {
    const Point at = numbering(static_cast<int>(item));
    int y = order == Order::transposed ? at[2] : at[1];
    int z = order == Order::transposed ? at[1] : at[2];
    if (order == Order::backward) {
      y = region.count[1] - 1 - y;
      z = region.count[2] - 1 - z;
    }
    y = place(1, y, size[1]);
    z = place(2, z, size[2]);
    const int begin = at[0] * RunsPerItem;
    const int runs = RunsPerItem == 1 ? 1 : Kokkos::min(RunsPerItem, region.count[0] - begin);
    for (int run = 0; run < runs; ++run) {
      body(run_at<Run>(place(0, begin + run, runs_per_row), size[0]), y, z);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION int place(int axis, int index, int period) const {
    const int coordinate = region.first[axis] + index;
    return coordinate >= period ? coordinate - period : coordinate;
  }
};

/// Calls body(run, y, z) for each run of the region, in one launch.
template <class Run, unsigned MinTeams = 0, class Space, class Body>
void sweep(const std::string& label, const Space& exec, const Point& size, const Region& region,
           Order order, const Body& body) {
  constexpr int runs_per_item = Backend<Space>::lb_runs_per_item;
  const int columns = ceil_div(region.count[0], runs_per_item);
  const Numbering numbering(columns, region.count[order == Order::transposed ? 2 : 1]);
  for_each<128, MinTeams>(label, exec, Index{columns} * region.count[1] * region.count[2],
                          Sweep<Run, runs_per_item, Body>{body, size, region, numbering,
                                                          whole<Run>(size).count[0], order});
}

}  // namespace lamina::lb::detail
