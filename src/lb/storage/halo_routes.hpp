// Which populations a rank copies for the exchange of a step. Host arithmetic only.
#pragma once

#include <vector>

#include "lb/grid/routes.hpp"
#include "lb/storage/geometry.hpp"

namespace lamina::lb::detail {

/// Where the elements of a rectangle lie in an array.
struct Rectangle {
  Index offset;
  Kokkos::Array<Index, 2> stride;
};

/// A Patch of one population, between a message buffer and the populations or the face buffers.
struct PatchCopy {
  Rectangle message;
  Rectangle local;
  Kokkos::Array<int, 2> extent;
  /// For the populations: the direction in whose array `local` lies.
  int direction = 0;
  /// Whether `message` lies in this rank's own face buffers, so that no message is needed.
  bool is_direct = false;
  int items_per_row = 0;

  Index items() const { return Index{items_per_row} * extent[1]; }
};

struct HaloRoutes {
  std::vector<PatchCopy> packed, unpacked;
  std::vector<Transfer> sends, receives;
};

/// The routes change only with the whole part of the offset.
HaloRoutes plan_halo(const Geometry& geometry, double offset, Index element_bytes);

}  // namespace lamina::lb::detail
