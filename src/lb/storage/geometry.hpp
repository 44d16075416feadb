#pragma once

#include <array>
#include <string_view>

#include <lamina/core/decomposition.hpp>

#include "lb/grid/axis_order.hpp"
#include "lb/storage/streaming.hpp"

namespace lamina::lb::detail {

/// The grid, this rank's block and its memory layout, in the kernels' axes: the gradient lies
/// along y, and rows lie along the flow unless they would be much longer along the third axis,
/// or only there short enough for two steps a pass.
struct Geometry {
  /// Rows are padded to a multiple of `row_multiple` nodes.
  Geometry(std::string_view function, const Size& caller_size, Axis flow_axis, Axis gradient_axis,
           const Distribution& distribution, int row_multiple, int longest_tile_row);

  Box block_of(int rank) const;
  /// The caller's component of a vector for each of the kernels' axes.
  Point components() const { return {axes.axis[0], axes.axis[1], axes.axis[2]}; }
  bool is_exchanged(int axis) const { return ranks.is_exchanged(axes.axis[axis]); }
  bool has_exchange() const { return ranks.has_exchange(); }
  /// Whether the lower (0) or upper (1) y face of a block is the shear plane.
  bool is_at_plane(const Box& box, int side) const {
    return side == 0 ? box.origin[1] == 0 : box.origin[1] + box.extent[1] == size[1];
  }
  /// The block's rows at the shear plane, the bottom one first, or -1 where it has none.
  Kokkos::Array<int, 2> plane_rows() const {
    return {is_at_plane(block, 0) ? 0 : -1, is_at_plane(block, 1) ? extent[1] - 1 : -1};
  }
  /// The face buffers follow each other in one array.
  Index face_offset(int axis) const {
    return axis == 0 ? 0 : face_offset(axis - 1) + face[axis - 1].size();
  }

  /// Slots in the array of one population.
  Index slots() const { return Index{pitch} * extent[1] * extent[2]; }

  /// How far ahead to prefetch when a thread's next piece of a row lies further along `axis`.
  Index lookahead(int axis, Index element_bytes) const {
    const Index row_bytes = pitch * element_bytes;
    if (axis == 1) return Index{4} * pitch;
    const bool is_row_short = row_bytes <= 8 * prefetch_bytes;
    return axis == 2 && is_row_short ? Index{pitch} * extent[1] : prefetch_bytes / element_bytes;
  }

  AxisOrder axes;
  /// In the caller's axes.
  Decomposition<3> ranks;
  Size size;
  /// 0 or 2.
  int flow;
  Box block;
  Point extent{};
  int pitch = 0;
  Kokkos::Array<FaceShape, 3> face{};
};

/// With an exchange, the y buffer is a window on the nodes beyond the face, with this margin before
/// the block's first column and row, and one more after its last for the second sample.
inline constexpr int window_margin = 1;

}  // namespace lamina::lb::detail
