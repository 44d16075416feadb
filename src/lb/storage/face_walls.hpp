#pragma once

#include "lb/storage/access.hpp"
#include "lb/storage/geometry.hpp"

namespace lamina::lb::detail {

template <class Real, class Stored, class Space>
struct BounceAtFaces {
  FluidAccess<Real, Stored, Space> access;
  int axis;
  /// Of the nodes of both faces, the side standing for the coordinate along the axis.
  Numbering numbering;

  KOKKOS_FUNCTION void operator()(Index item) const {
    const auto& streaming = access.streaming;
    Point node = numbering(static_cast<int>(item));
    const int side = node[axis];
    node[axis] = side * (streaming.size[axis] - 1);
    const Links links = access.walls.links(access.walls.index(node[0], node[1], node[2]));
    if (links == 0) return;
    const auto slots = streaming.slots(one_node<Real>(node[0]), node[1], node[2]);
    for (int i = 1; i < directions; ++i) {
      if ((links & link_of(i)) == 0 || !enters(i, axis, side)) continue;
      *const_cast<Stored*>(streaming.inbox_entry(i, node)) = streaming.last_sent(slots, i, node[0]);
    }
  }
};

/// After an exchange: in place of what came from a solid node, the face buffers get what was sent
/// to it.
template <class Real, class Stored, class Space>
void bounce_at_faces(const Space& exec, const Geometry& geometry,
                     const FluidAccess<Real, Stored, Space>& access) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!geometry.is_exchanged(axis)) continue;
    Point count = geometry.extent;
    count[axis] = 2;
    for_each("lamina::lb::bounce_at_faces", exec, Index{count[0]} * count[1] * count[2],
             BounceAtFaces<Real, Stored, Space>{access, axis, {count[0], count[1]}});
  }
}

}  // namespace lamina::lb::detail
