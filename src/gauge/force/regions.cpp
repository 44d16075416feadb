#include "gauge/force/regions.hpp"

#include <algorithm>

namespace lamina::gauge::detail {
namespace {

// Rows are cut only into parts of this many sites, which keep loads contiguous.
constexpr int shortest_part = 16;

Region make_region(const Site& first, const Site& count, const Site& period) {
  return {first, period, SlabOrder(count, slab_depth)};
}

}  // namespace

Regions regions_of(const Block& block, int reach, int width) {
  Site period;
  for (int axis = 0; axis < 4; ++axis) {
    period[axis] = ceil_div(swept_extent(block, axis), axis == 0 ? 2 * width : 1);
  }

  std::vector<Region> boundary;
  Site first{};
  Site count = period;
  for (int axis = 3; axis >= 0; --axis) {
    if (!block.has_halo[axis]) continue;
    const int part = axis == 0 ? shortest_part : 1;
    const int units_in_part = axis == 0 ? shortest_part / (2 * width) : 1;
    const int lower = ceil_div(reach, part) * units_in_part;
    const int upper = (block.extent[axis] - reach) / part * units_in_part;
    const int inner = std::max(upper - lower, 0);

    Site face_first = first;
    Site face_count = count;
    face_first[axis] = inner > 0 ? upper : 0;
    face_count[axis] = period[axis] - inner;
    boundary.push_back(make_region(face_first, face_count, period));
    first[axis] = lower;
    count[axis] = inner;
  }
  return {make_region(first, count, period), boundary};
}

}  // namespace lamina::gauge::detail
