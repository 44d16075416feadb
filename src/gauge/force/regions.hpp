#pragma once

// The even sites that one launch of the force visits.

#include <vector>

#include "gauge/geometry/slab_order.hpp"

namespace lamina::gauge::detail {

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
struct Region {
  Site first;
  Site period;
  SlabOrder order;

  /// Sets `site` to the first lane of a pack, and says whether the region has such a pack.
  KOKKOS_FORCEINLINE_FUNCTION bool locate(Site& site, int pack, int width,
                                          const Block& block) const {
    const bool is_inside = order.locate(site, pack);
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
