#pragma once

#include <algorithm>
#include <vector>

#include <lamina/core/decomposition.hpp>

#include "lb/grid/resampling.hpp"

namespace lamina::lb::detail {

/// The part of a range of coordinates that one block holds.
struct Stretch {
  int place;
  Index in_block;
  Index in_range;
  Index length;
};

/// Cuts a periodic range along one of the caller's axes at the boundaries between blocks.
inline std::vector<Stretch> stretches(const Decomposition<3>& ranks, int axis, Index first,
                                      Index length) {
  std::vector<Stretch> result;
  for (Index done = 0; done < length; done += result.back().length) {
    const Index coordinate = modulo(first + done, ranks.size()[axis]);
    Decomposition<3>::Place place{};
    place[axis] = ranks.place_holding(axis, coordinate);
    const auto block = ranks.block_at(place);
    const Index inside = coordinate - block.origin[axis];
    result.push_back(
        {place[axis], inside, done, std::min(length - done, block.extent[axis] - inside)});
  }
  return result;
}

}  // namespace lamina::lb::detail
