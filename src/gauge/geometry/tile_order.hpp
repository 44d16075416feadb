// The order in which a sweep visits a box, so that what it reads again is still in a cache.
#pragma once

#include <algorithm>
#include "core/simd/divisor.hpp"
#include "gauge/geometry/sites.hpp"

namespace lamina::gauge::detail {

/// Rows along x come in small tiles, which share a first-level cache. The tiles follow each other
/// along y, through a slab of z, along t, and then slab by slab: so a slab's time slices stay in
/// the last-level cache.
class TileOrder {
 public:
  /// `tile` has the tile's extents along y, z and t.
  explicit TileOrder(const Site& count, const Kokkos::Array<int, 3>& tile = {1, 1, 1})
      : count_(count) {
    Site tiles{};
    digits_[0] = Divisor(count[0]);
    for (int axis = 1; axis < 4; ++axis) {
      digits_[axis] = Divisor(std::min(tile[axis - 1], count[axis]));
      tiles[axis] = ceil_div(count[axis], digits_[axis].value());
    }
    const int slabs = std::max(ceil_div(count[2], std::max(slab_depth, tile[1])), 1);
    tiles[2] = ceil_div(tiles[2], slabs);
    size_ = count[0] * slabs;
    for (int axis = 1; axis < 4; ++axis) {
      digits_[3 + axis] = Divisor(tiles[axis]);
      size_ *= digits_[axis].value() * tiles[axis];
    }
  }

  /// With the gaps where tiles jut out of the box.
  KOKKOS_FORCEINLINE_FUNCTION int size() const { return size_; }

  /// Finds the point of a number, and says whether it lies in the box.
  KOKKOS_FORCEINLINE_FUNCTION bool locate(Site& point, int number) const {
    LAMINA_UNROLL
    for (int place = 0; place < 7; ++place) {
      const int rest = digits_[place].quotient(number);
      const int digit = number - rest * digits_[place].value();
      number = rest;
      if (place < 4) {
        point[place] = digit;
      } else {
        point[place - 3] += digit * digits_[place - 3].value();
      }
    }
    point[2] += number * digits_[2].value() * digits_[5].value();
    return point[1] < count_[1] && point[2] < count_[2] && point[3] < count_[3];
  }

 private:
  static constexpr int slab_depth = 4;

  Site count_;
  /// x, y, z and t within a tile, and then y, z and t of the tiles.
  Kokkos::Array<Divisor, 7> digits_;
  int size_;
};

}  // namespace lamina::gauge::detail
