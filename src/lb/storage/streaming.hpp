// One copy of the populations, streamed in place (esoteric pull).
//
// The two populations on a link share two slots, both kept at the link's forward end. In a step
// each of the link's nodes reads the population that comes to it and writes its answer into the
// same slot, so no two nodes touch the same memory. Streaming is then only a matter of swapping
// the names of the two slots between steps.
//
// Links wrap around the block. Where that is wrong, at the shear plane and towards other ranks,
// what a node has read is replaced by what a face buffer holds.
#pragma once

#include <Kokkos_Core.hpp>

#include "core/simd/subroutine.hpp"
#include "lb/grid/resampling.hpp"
#include "lb/sweep/sweep.hpp"

namespace lamina::lb::detail {

/// Five populations cross each face.
inline constexpr int crossing = 5;

/// Side 0 is the lower face of an axis, and side 1 the upper.
KOKKOS_FORCEINLINE_FUNCTION constexpr bool enters(int i, int axis, int side) {
  return lattice_velocity(i, axis) == 1 - 2 * side;
}

/// From a node to the slot in which population i arrives.
KOKKOS_FORCEINLINE_FUNCTION constexpr int slot_step(int i, int axis) {
  return is_forward(i) ? 0 : -lattice_velocity(i, axis);
}

/// The populations that enter through both faces of an axis, as [side][crossing][row][column].
struct FaceShape {
  int columns = 0;
  int rows = 0;
  int pitch = 0;

  KOKKOS_FORCEINLINE_FUNCTION Index row_offset(int side, int k, int row) const {
    return (Index{side * crossing + k} * rows + row) * pitch;
  }
  Index size() const { return row_offset(2, 0, 0); }
};

/// How the nodes on one y face read the row of nodes beyond it.
template <class Real>
struct PlaneSide {
  /// Where in the buffer the neighbour of node (0, 0) lies, along x and z.
  int first_column, first_row;
  /// From the first sample to the second: one node along the flow at the shear plane, else none.
  int column_step, row_step;
  Resampling<Real> resampling;
};

template <class Real, class Stored, class Offset>
struct Streaming {
  /// Where each population is now. A forward one is at the node it goes to, any other at the node
  /// it comes from.
  Kokkos::Array<Stored*, directions> array;
  Point size;
  Offset pitch;
  /// From a pack to one that the same thread will reach soon.
  Offset lookahead;

  /// The x and z buffers are indexed by the receiving node, and null unless the axis is exchanged.
  /// The y buffer is indexed by the sending node, because the offset decides who receives.
  Kokkos::Array<const Stored*, 3> inbox;
  Kokkos::Array<FaceShape, 3> face;
  Kokkos::Array<PlaneSide<Real>, 2> plane;
  /// The y buffer of the next step, if this block is its own neighbour and there is no exchange.
  Stored* outbox;

  KOKKOS_FORCEINLINE_FUNCTION Offset row(int y, int z) const {
    return (static_cast<Offset>(z) * size[1] + y) * pitch;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool is_on_face(int axis, int side, int coordinate) const {
    return coordinate == (side == 0 ? 0 : size[axis] - 1);
  }

  /// Where a pack finds its slots. A step works this out once, for both its reads and its writes.
  struct Slots {
    /// By the direction that arrives there.
    Kokkos::Array<Offset, directions> row;
    int y, z;
    /// The column after the pack's first.
    int next_x;
    int period;
  };

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION Slots slots(const Lanes& lanes, int y, int z) const {
    const int ys[] = {(y == 0 ? size[1] : y) - 1, y, y + 1 == size[1] ? 0 : y + 1};
    const int zs[] = {(z == 0 ? size[2] : z) - 1, z, z + 1 == size[2] ? 0 : z + 1};
    Slots result{{}, y, z, lanes.x + 1 == size[0] ? 0 : lanes.x + 1, size[0]};
    LAMINA_UNROLL
    for (int i = 0; i < directions; ++i) {
      result.row[i] = row(ys[1 + slot_step(i, 1)], zs[1 + slot_step(i, 2)]);
      Lanes::prefetch(array[i] + (result.row[i] + lanes.x + lookahead));
    }
    return result;
  }

  /// The place in its array of the slot in which population i arrives at column x.
  KOKKOS_FORCEINLINE_FUNCTION Offset slot(const Slots& at, int i, int x) const {
    return at.row[i] + (slot_step(i, 0) == 0 ? x : (x + 1 == at.period ? 0 : x + 1));
  }

  KOKKOS_FORCEINLINE_FUNCTION Stored& arrival(const Slots& at, int i, int x) const {
    return array[i][slot(at, i, x)];
  }

  /// The link's other slot. If the neighbour has left it alone, it holds what this node sent.
  KOKKOS_FORCEINLINE_FUNCTION Stored& last_sent(const Slots& at, int i, int x) const {
    return array[opposite(i)][slot(at, i, x)];
  }

  /// Replaces population i by last_sent in some lanes.
  template <class Lanes, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void take_back(const Lanes& lanes, const Slots& at, int i,
                                             LaneMask which, Value& f) const {
    lanes.reload_ring(f, which, array[opposite(i)], at.row[i],
                      slot_step(i, 0) == 0 ? lanes.x : at.next_x, at.period);
  }

  /// The entry of a face buffer from which pull() takes population i of a node, if the offset is 0.
  /// The population must enter through an exchanged face.
  KOKKOS_FORCEINLINE_FUNCTION const Stored* inbox_entry(int i, const Point& node) const {
    const int axis = enters_block(i, 1, node[1])
                         ? 1
                         : (inbox[2] != nullptr && enters_block(i, 2, node[2]) ? 2 : 0);
    const int side = enters(i, axis, 0) ? 0 : 1;
    int k = 0;
    for (int j = 0; j < i; ++j) k += enters(j, axis, side) ? 1 : 0;
    if (axis == 0) return inbox[0] + face[0].row_offset(side, k, node[2]) + node[1];
    if (axis == 2) return inbox[2] + face[2].row_offset(side, k, node[1]) + node[0];
    const PlaneSide<Real>& beyond = plane[side];
    const int sample = beyond.resampling.near == 0 ? 1 : 0;
    const int x =
        node[0] - lattice_velocity(i, 0) + beyond.first_column + sample * beyond.column_step;
    const int z = node[2] - lattice_velocity(i, 2) + beyond.first_row + sample * beyond.row_step;
    return inbox[1] + face[1].row_offset(side, k, z) + x;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool enters_block(int i, int axis, int coordinate) const {
    return lattice_velocity(i, axis) != 0 &&
           is_on_face(axis, enters(i, axis, 0) ? 0 : 1, coordinate);
  }

  /// The contents of the pack's slots: after a sweep, what it wrote, under the opposite names.
  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION auto load(const Lanes& lanes, const Slots& at) const {
    Populations<typename Lanes::Value> f;
    LAMINA_UNROLL
    for (int i = 0; i < directions; ++i) {
      f[i] = slot_step(i, 0) == 0 ? lanes.load(array[i] + (at.row[i] + lanes.x))
                                  : lanes.load_ring(array[i], at.row[i], at.next_x, at.period);
    }
    return f;
  }

  /// The populations that stream into the pack's nodes.
  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION auto pull(const Lanes& lanes, const Slots& at) const {
    auto f = load(lanes, at);
    const int y = at.y;
    const int z = at.z;
    // The y faces come last: what crosses an edge and the shear plane has to be resampled.
    LAMINA_UNROLL
    for (int side = 0; side < 2; ++side) {
      const int lane = side == 0 ? 0 : lanes.count - 1;
      if (inbox[0] != nullptr && is_on_face(0, side, lanes.x + lane)) {
        enter_x<Lanes>(f, side, lane, y, z);
      }
    }
    LAMINA_UNROLL
    for (int side = 0; side < 2; ++side) {
      if (inbox[2] != nullptr && is_on_face(2, side, z)) enter_z(f, side, lanes, y);
    }
    LAMINA_UNROLL
    for (int side = 0; side < 2; ++side) {
      if (is_on_face(1, side, y)) enter_y(f, side, lanes, z);
    }
    return f;
  }

  /// Sends the pack's populations on their way.
  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void push(const Lanes& lanes, const Slots& at,
                                        const Populations<typename Lanes::Value>& f) const {
    LAMINA_UNROLL
    for (int i = 0; i < directions; ++i) {
      if (slot_step(i, 0) == 0) {
        lanes.store(array[i] + (at.row[i] + lanes.x), f[opposite(i)]);
      } else {
        lanes.store_ring(array[i], at.row[i], at.next_x, at.period, f[opposite(i)]);
      }
    }
    LAMINA_UNROLL
    for (int side = 0; side < 2; ++side) {
      if (!is_on_face(1, 1 - side, at.y) || outbox == nullptr) continue;
      int k = 0;
      LAMINA_UNROLL
      for (int i = 0; i < directions; ++i) {
        if (enters(i, 1, side))
          lanes.store(outbox + face[1].row_offset(side, k++, at.z) + lanes.x, f[i]);
      }
    }
  }

 private:
  template <class Lanes, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void enter_x(Populations<Value>& f, int side, int lane, int y,
                                           int z) const {
    int k = 0;
    LAMINA_UNROLL
    for (int i = 0; i < directions; ++i) {
      if (!enters(i, 0, side)) continue;
      f[i] =
          Lanes::with_lane(f[i], lane, widen<Real>(inbox[0][face[0].row_offset(side, k++, z) + y]));
    }
  }

  template <class Lanes, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void enter_z(Populations<Value>& f, int side, const Lanes& lanes,
                                           int y) const {
    int k = 0;
    LAMINA_UNROLL
    for (int i = 0; i < directions; ++i) {
      if (enters(i, 2, side))
        f[i] = lanes.load(inbox[2] + face[2].row_offset(side, k++, y) + lanes.x);
    }
  }

  template <class Lanes, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void enter_y(Populations<Value>& f, int side, const Lanes& lanes,
                                           int z) const {
    const auto entering = resampled(side, lanes, z);
    int k = 0;
    LAMINA_UNROLL
    for (int i = 0; i < directions; ++i) {
      if (enters(i, 1, side)) f[i] = entering[k++];
    }
  }

  /// The populations that enter through a y face, in the order of their directions.
  template <class Lanes>
  LAMINA_SUBROUTINE auto resampled(int side, Lanes lanes, int z) const {
    const PlaneSide<Real>& beyond = plane[side];
    const FaceShape& shape = face[1];
    Kokkos::Array<typename Lanes::Value, crossing> entering;
    int k = 0;
    LAMINA_UNROLL
    for (int i = 0; i < directions; ++i) {
      if (!enters(i, 1, side)) continue;
      const int x0 = wrap(lanes.x - lattice_velocity(i, 0) + beyond.first_column, shape.columns);
      const int z0 = wrap(z - lattice_velocity(i, 2) + beyond.first_row, shape.rows);
      const int x1 = wrap(x0 + beyond.column_step, shape.columns);
      const int z1 = wrap(z0 + beyond.row_step, shape.rows);
      entering[k] = beyond.resampling.blend(
          lanes.load_ring(inbox[1], shape.row_offset(side, k, z0), x0, shape.columns),
          lanes.load_ring(inbox[1], shape.row_offset(side, k, z1), x1, shape.columns));
      ++k;
    }
    return entering;
  }
};

}  // namespace lamina::lb::detail
