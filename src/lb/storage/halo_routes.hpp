// Which populations a rank sends and receives in a step. Host arithmetic only.
#pragma once

#include <Kokkos_Array.hpp>
#include <vector>

#include "core/ranks/exchange.hpp"
#include "lb/storage/geometry.hpp"

namespace lamina::lb::detail {

/// Where the elements of a rectangle lie in an array.
struct Placement {
  Index offset;
  Kokkos::Array<Index, 2> stride;
};

/// A rectangle to copy between a message buffer and the lattice or the face buffers.
struct Patch {
  Placement message;
  Placement local;
  /// For the lattice: the direction whose home `local` counts from.
  int direction;
  Kokkos::Array<int, 2> extent;
  /// Whether `message` lies in this rank's own face buffers, so that no message is needed.
  bool is_direct = false;
};

struct Route {
  std::vector<Patch> patches;
  /// One for each peer.
  std::vector<Transfer> transfers;
};

struct Routes {
  Route send;
  Route receive;
};

/// The face buffers follow each other in one array.
inline Index face_offset(const Geometry& geometry, int axis) {
  Index offset = 0;
  for (int a = 0; a < axis; ++a) offset += geometry.face[a].size();
  return offset;
}

/// The routes change only with the whole part of the offset.
Routes plan_routes(const Geometry& geometry, double offset, Index element_bytes);

}  // namespace lamina::lb::detail
