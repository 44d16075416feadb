#include "lb/storage/geometry.hpp"

#include "lb/grid/checks.hpp"

namespace lamina::lb::detail {
namespace {

/// The choice depends on the grid and the precision alone, so it is the same for every backend and
/// split.
AxisOrder choose_axes(const Size& size, Axis flow, Axis gradient, int longest_tile_row) {
  constexpr Index short_row = 32;
  const AxisOrder axes = AxisOrder::of(flow, gradient);
  const auto extent = axes.inward<Size>(size);
  const bool is_thin = extent[0] < short_row && extent[2] / 2 >= extent[0];
  const bool only_turned_fits =
      extent[0] > longest_tile_row && extent[2] <= longest_tile_row && extent[2] >= 2 * short_row;
  // Single steps are 6% faster on rows of whole cache lines, so those are not given up.
  const bool loses_whole_lines = extent[0] % short_row == 0 && extent[2] % short_row != 0;
  return is_thin || (only_turned_fits && !loses_whole_lines)
             ? AxisOrder::of(static_cast<Axis>(axes.axis[2]), gradient)
             : axes;
}

Decomposition<3> decompose(std::string_view function, const Size& size, const AxisOrder& axes,
                           Distribution distribution, int longest_tile_row) {
  Decomposition<3> as_asked(function, size, distribution);
  if (!distribution.grid.empty() || distribution.communicator.size() == 1) return as_asked;
  // Choosing in the kernels' axes breaks ties in favour of faces that are contiguous in memory.
  // Rows stay whole if two steps a pass can use them, and the blocks are still stout.
  constexpr Index stout_section = Index{32} * 32;
  const auto n = axes.inward<Size>(size);
  const int ranks = distribution.communicator.size();
  const bool keeps_rows = n[0] <= longest_tile_row && ranks <= std::max(n[1], n[2]) &&
                          volume({1, n[1], n[2]}) / ranks >= stout_section;
  const Decomposition<3> in_kernel_axes(function, n,
                                        {distribution.communicator, {keeps_rows ? 1 : 0, 0, 0}});
  const auto grid = axes.outward(in_kernel_axes.grid());
  distribution.grid.assign(grid.begin(), grid.end());
  return {function, size, distribution};
}

}  // namespace

Geometry::Geometry(std::string_view function, const Size& caller_size, Axis flow_axis,
                   Axis gradient_axis, const Distribution& distribution, int row_multiple,
                   int longest_tile_row)
    : axes(choose_axes(caller_size, flow_axis, gradient_axis, longest_tile_row)),
      ranks(decompose(function, caller_size, axes, distribution, longest_tile_row)),
      size(axes.inward<Size>(caller_size)),
      flow(axes.of_caller(flow_axis)),
      block(block_of(ranks.communicator().rank())) {
  const Size largest = block_of(0).extent;
  constexpr Index max_extent = max_nodes / 4;
  require(volume(largest) <= max_nodes && std::ranges::max(largest) <= max_extent, function, "size",
          caller_size, "gives a rank 2^31 nodes or more, or 2^29 along one axis");

  const auto padded = [&](int columns) { return ceil_div(columns, row_multiple) * row_multiple; };
  for (int a = 0; a < 3; ++a) extent[a] = static_cast<int>(block.extent[a]);
  pitch = padded(extent[0]);
  const int margins = has_exchange() ? 2 * window_margin + 1 : 0;
  face[1] = {extent[0] + margins, extent[2] + margins, padded(extent[0] + margins)};
  if (is_exchanged(0)) face[0] = {extent[1], extent[2], padded(extent[1])};
  if (is_exchanged(2)) face[2] = {extent[0], extent[1], pitch};
}

Box Geometry::block_of(int rank) const {
  const auto found = ranks.block_at(ranks.position_of(rank));
  return {axes.inward<Size>(found.origin), axes.inward<Size>(found.extent)};
}

}  // namespace lamina::lb::detail
