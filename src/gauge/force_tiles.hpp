#pragma once

// Which even sites each team of the force takes.

#include "gauge/sites.hpp"

namespace lamina::gauge::detail {

/// The interior needs no halo, so it runs during the exchange.
enum class Part { all, interior, boundary };

/// The even end of a link on an upper face lies in the halo, so the sweep covers one layer of it.
KOKKOS_FORCEINLINE_FUNCTION int swept_extent(const Block& block, int axis) {
  return block.extent[axis] + (block.has_halo[axis] ? 1 : 0);
}

/// A bit for each step from this even site whose link may belong to the block.
KOKKOS_FORCEINLINE_FUNCTION unsigned steps_to_update(const Site& site, const Block& block) {
  unsigned steps = 0xFF;
  LAMINA_UNROLL
  for (int axis = 0; axis < 4; ++axis) {
    if (site[axis] >= block.extent[axis])
      steps &= site[axis] < swept_extent(block, axis) ? 1U << opposite(axis) : 0;
  }
  return steps;
}

/// Divides by multiplication.
struct Quotient {
  std::uint32_t divisor = 1;
  KOKKOS_FORCEINLINE_FUNCTION int take(std::uint32_t& index) const {
    const std::uint32_t remainder = index % divisor;
    index /= divisor;
    return static_cast<int>(remainder);
  }
};

struct Tiles {
  /// Of one tile, in sites.
  Site extent{};
  /// Packs of even sites in one tile, and threads for each.
  int packs = 1;
  int workers = 1;
  int reach = 1;
  /// Tiles run through x, y, a slab of z, t, and then the slabs, so that a slab's few time slices
  /// stay in cache.
  Kokkos::Array<Quotient, 4> counts{};
  int slabs = 1;
  Quotient packs_along_x;
  Quotient packs_in_tile;
  Kokkos::Array<int, 2> row_bits{};

  Index teams() const {
    return Index{slabs} * counts[0].divisor * counts[1].divisor * counts[2].divisor *
           counts[3].divisor;
  }

  KOKKOS_FORCEINLINE_FUNCTION Site corner(std::uint32_t team) const {
    Site corner;
    LAMINA_UNROLL
    for (int axis = 0; axis < 4; ++axis) corner[axis] = counts[axis].take(team) * extent[axis];
    corner[2] += static_cast<int>(team * counts[2].divisor) * extent[2];
    return corner;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool belongs_to(Part part, const Site& corner,
                                              const Block& block) const {
    if (part == Part::all) return true;
    bool is_interior = true;
    LAMINA_UNROLL
    for (int axis = 0; axis < 4; ++axis) {
      if (block.has_halo[axis] &&
          (corner[axis] < reach || corner[axis] + extent[axis] + reach > block.extent[axis]))
        is_interior = false;
    }
    return is_interior == (part == Part::interior);
  }

  KOKKOS_FORCEINLINE_FUNCTION int worker_of(std::uint32_t thread) const {
    packs_in_tile.take(thread);
    return static_cast<int>(thread);
  }

  KOKKOS_FORCEINLINE_FUNCTION Site even_site(Site site, std::uint32_t pack, int width,
                                             const Block& block) const {
    site[0] += 2 * width * packs_along_x.take(pack);
    const auto row = static_cast<int>(pack);
    site[1] += row & (extent[1] - 1);
    site[2] += row >> row_bits[0] & (extent[2] - 1);
    site[3] += row >> (row_bits[0] + row_bits[1]);
    site[0] += block.parity(site);
    return site;
  }
};

}  // namespace lamina::gauge::detail
