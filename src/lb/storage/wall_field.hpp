#pragma once

#include "core/device_array.hpp"
#include "lb/storage/wall_map.hpp"

namespace lamina::lb::detail {

/// The memory behind a WallMap. Empty if no rank has a solid node.
template <class Real, class Space>
struct WallField {
  WallField() = default;
  /// Uninitialised.
  WallField(const Space& exec, const Point& block, bool is_moving)
      : padded{block[0] + 2, block[1] + 2, block[2] + 2},
        // A whole pack's words are read, even where the row ends within it.
        words("lamina::lb::walls", exec, padded_nodes() + widest_pack) {
    if (is_moving) velocities = {"lamina::lb::wall_velocities", exec, 3 * padded_nodes()};
  }

  bool exists() const { return words.size() > 0; }
  bool is_moving() const { return velocities.size() > 0; }
  Index padded_nodes() const { return Index{padded[0]} * padded[1] * padded[2]; }
  Index bytes() const { return words.bytes() + velocities.bytes() + force_sums.bytes(); }

  WallMap<Real> map() const {
    return {exists() ? words.data() : nullptr, is_moving() ? velocities.data() : nullptr, padded[0],
            Index{padded[0]} * padded[1]};
  }

  static constexpr int widest_pack = 16;

  Point padded{};
  DeviceArray<WallWord, Space> words;
  DeviceArray<Real, Space> velocities;
  DeviceArray<std::uint64_t, Space> force_sums;
  // These hold for the whole grid.
  int bodies = 0;
  bool touches_plane = false;
};

}  // namespace lamina::lb::detail
