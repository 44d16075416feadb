#pragma once

// The even sites that one launch of the force visits.

#include <vector>

#include "core/simd/divisor.hpp"
#include "gauge/geometry/sites.hpp"

namespace lamina::gauge::detail {

/// The even end of a link on an upper face lies in the halo, so the sweep covers one layer of it.
KOKKOS_FORCEINLINE_FUNCTION int swept_extent(const Block& block, int axis) {
  return block.extent[axis] + (block.has_halo[axis] ? 1 : 0);
}

/// A bit for each step from this even site whose link may belong to the block.
KOKKOS_FORCEINLINE_FUNCTION unsigned steps_to_update(const Site& site, const Block& block) {
  unsigned steps = 0xFF;
  LAMINA_UNROLL
  for (int axis = 0; axis < 4; ++axis) {
    if (site[axis] >= block.extent[axis]) {
      steps &= site[axis] < swept_extent(block, axis) ? 1U << opposite(axis) : 0;
    }
  }
  return steps;
}

/// A box of packs of even sites, which may run over the upper end of an axis into its lower end.
/// The order is x, y, a slab of z, t, and then the slabs, so that a slab's time slices stay in
/// cache.
struct Region {
  Site first;
  Site count;
  Site period;
  Kokkos::Array<Divisor, 4> digits;
  int packs;

  /// Sets `site` to the first lane of a pack, and says whether the region has such a pack.
  KOKKOS_FORCEINLINE_FUNCTION bool locate(Site& site, int pack, int width,
                                          const Block& block) const {
    LAMINA_UNROLL
    for (int axis = 0; axis < 4; ++axis) {
      const int rest = digits[axis].quotient(pack);
      site[axis] = pack - rest * digits[axis].value();
      pack = rest;
    }
    site[2] += pack * digits[2].value();
    const bool is_inside = site[2] < count[2];
    LAMINA_UNROLL
    for (int axis = 0; axis < 4; ++axis) {
      site[axis] += first[axis];
      if (site[axis] >= period[axis]) site[axis] -= period[axis];
    }
    site[0] *= 2 * width;
    site[0] += block.parity(site);
    return is_inside;
  }
};

/// Together they cover the sweep once. The interior needs no halo, so it runs during the exchange.
struct Regions {
  Region interior;
  std::vector<Region> boundary;
};

Regions regions_of(const Block& block, int reach, int width);

}  // namespace lamina::gauge::detail
