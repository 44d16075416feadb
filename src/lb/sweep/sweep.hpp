// Visits the packs of a box of nodes.
#pragma once

#include <Kokkos_Core.hpp>
#include <limits>
#include <string>

#include "core/launch.hpp"
#include "lb/grid/numbering.hpp"
#include "lb/sweep/node_lanes.hpp"
#include "lb/tuning.hpp"

namespace lamina::lb::detail {

/// A box in a periodic block, which may wrap around its end. Along x it counts packs.
struct Region {
  Point first;
  Point count;
  /// If not null, only these count[1] rows of the box, each as y + z * size[1].
  const int* rows = nullptr;
};

enum class Order {
  forward,
  /// From the last row down, to start on what the previous sweep left in the cache.
  backward,
  /// z before y, for a caller's field that is laid out that way.
  transposed
};

template <class Lanes>
Region whole(const Point& size) {
  return {{0, 0, 0}, {ceil_div(size[0], Lanes::width), size[1], size[2]}};
}

template <class Lanes>
KOKKOS_FORCEINLINE_FUNCTION Lanes lanes_at(int number, int row_length) {
  const int x = number * Lanes::width;
  return {x, Kokkos::min(Lanes::width + 0, row_length - x)};
}

template <class Lanes, int PacksPerItem, class Body>
struct Sweep {
  Body body;
  Point size;
  Region region;
  Numbering numbering;
  Divisor rows_per_plane;
  int packs_per_row;
  Order order;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index item) const {
    const Point at = numbering(static_cast<int>(item));
    int y = order == Order::transposed ? at[2] : at[1];
    int z = order == Order::transposed ? at[1] : at[2];
    if (order == Order::backward) {
      y = region.count[1] - 1 - y;
      z = region.count[2] - 1 - z;
    }
    if (region.rows != nullptr) {
      z = rows_per_plane.quotient(region.rows[y]);
      y = region.rows[y] - z * size[1];
    }
    y = coordinate_of(1, y, size[1]);
    z = coordinate_of(2, z, size[2]);
    const int begin = at[0] * PacksPerItem;
    const int packs = PacksPerItem == 1 ? 1 : Kokkos::min(PacksPerItem, region.count[0] - begin);
    for (int pack = 0; pack < packs; ++pack) {
      body(lanes_at<Lanes>(coordinate_of(0, begin + pack, packs_per_row), size[0]), y, z);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION int coordinate_of(int axis, int index, int period) const {
    const int coordinate = region.first[axis] + index;
    return coordinate >= period ? coordinate - period : coordinate;
  }
};

/// Calls body(lanes, y, z) for each pack of the region, in one launch.
template <NodeLanes Lanes, unsigned MinTeams = 0, class Space, class Body>
void sweep(const std::string& label, const Space& exec, const Point& size, const Region& region,
           Order order, const Body& body) {
  constexpr int packs_per_item = Tuning<Space>::packs_per_item;
  const int columns = ceil_div(region.count[0], packs_per_item);
  const Numbering numbering(columns, region.count[order == Order::transposed ? 2 : 1]);
  for_each<Tuning<Space>::team_size, MinTeams>(
      label, exec, Index{columns} * region.count[1] * region.count[2],
      Sweep<Lanes, packs_per_item, Body>{body, size, region, numbering, Divisor(size[1]),
                                         whole<Lanes>(size).count[0], order});
}

}  // namespace lamina::lb::detail
