// The order in which a sweep visits a box, so that what it reads again is still in a cache.
#pragma once

#include <algorithm>

#include "core/simd/divisor.hpp"
#include "gauge/geometry/sites.hpp"

namespace lamina::gauge::detail {

/// Suits the sweeps that read only their nearest neighbours' links.
inline constexpr int slab_depth = 8;

/// Along x, along y, through a slab of z, along t, and then slab by slab. So a slab's time slices
/// stay in the last-level cache.
class SlabOrder {
 public:
  /// The slabs are equal, and at most `depth` thick.
  SlabOrder(const Site& count, int depth) : z_count_(count[2]) {
    const int slabs = std::max(ceil_div(count[2], depth), 1);
    size_ = slabs;
    for (int axis = 0; axis < 4; ++axis) {
      const int length = axis == 2 ? ceil_div(count[2], slabs) : count[axis];
      slab_[axis] = Divisor(length);
      size_ *= length;
    }
  }

  /// With the gaps where the last slab juts out of the box.
  KOKKOS_FORCEINLINE_FUNCTION int size() const { return size_; }

  /// Finds the point of a number, and says whether it lies in the box.
  KOKKOS_FORCEINLINE_FUNCTION bool locate(Site& point, int number) const {
    LAMINA_UNROLL
    for (int axis = 0; axis < 4; ++axis) {
      const int rest = slab_[axis].quotient(number);
      point[axis] = number - rest * slab_[axis].value();
      number = rest;
    }
    point[2] += number * slab_[2].value();
    return point[2] < z_count_;
  }

 private:
  Kokkos::Array<Divisor, 4> slab_;
  int z_count_;
  int size_;
};

/// Packs of `Width` lanes that cover the sites of a box, slab by slab.
template <int Width>
class PacksBySlab {
 public:
  PacksBySlab(const Site& extent, int depth)
      : order_({2 * ceil_div(extent[0], 2 * Width), extent[1], extent[2], extent[3]}, depth),
        row_length_(extent[0]) {}

  KOKKOS_FORCEINLINE_FUNCTION int size() const { return order_.size(); }

  /// Finds the site in a pack's first lane, and says whether there is one.
  KOKKOS_FORCEINLINE_FUNCTION bool locate(Site& site, int number) const {
    const bool is_inside = order_.locate(site, number);
    site[0] = site[0] / 2 * (2 * Width) + site[0] % 2;
    return is_inside && site[0] < row_length_;
  }

 private:
  SlabOrder order_;
  int row_length_;
};

}  // namespace lamina::gauge::detail
