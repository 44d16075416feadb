#pragma once

// How kernels number the sites of this rank's block, and find their neighbours.

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <string>

#include <lamina/gauge/lattice.hpp>
#include <lamina/gauge/paths.hpp>

#include "core/launch.hpp"
#include "gauge/tuning.hpp"

namespace lamina::gauge::detail {

/// The value of one thread in a vectorised sweep. Its lanes are the sites x, x + 2, x + 4, ...
template <class Real, class Space>
using Lanes = Pack<Real, Tuning<Space>::template lanes<Real>>;

struct Block {
  Site extent{};
  Site origin{};
  Site global_extent{};
  Kokkos::Array<bool, 4> has_halo{};

  explicit Block(const Lattice& lattice) {
    for (int axis = 0; axis < 4; ++axis) {
      extent[axis] = lattice.local_extents()[axis];
      origin[axis] = lattice.local_origin()[axis];
      global_extent[axis] = lattice.extents()[axis];
      has_halo[axis] = lattice.decomposition().is_exchanged(axis);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Index rows() const {
    return Index{extent[1]} * extent[2] * extent[3];
  }
  KOKKOS_FORCEINLINE_FUNCTION Index volume() const { return rows() * extent[0]; }

  /// The site of a lexicographic number within the block.
  KOKKOS_FORCEINLINE_FUNCTION Site site(Index number) const {
    const auto index = static_cast<std::uint32_t>(number);
    const auto width = static_cast<std::uint32_t>(extent[0]);
    return site_in_row(index / width, static_cast<int>(index % width));
  }

  /// The number of packs of `width` lanes that cover the block.
  KOKKOS_FORCEINLINE_FUNCTION Index packs(int width) const {
    return rows() * 2 * packs_in_half_row(width);
  }

  /// The site in the first lane of a pack. Lanes with x ≥ extent[0], at times all, are idle.
  KOKKOS_FORCEINLINE_FUNCTION Site pack(Index number, int width) const {
    const auto index = static_cast<std::uint32_t>(number);
    const auto count = static_cast<std::uint32_t>(packs_in_half_row(width));
    const std::uint32_t half_row = index / count;
    return site_in_row(half_row / 2, static_cast<int>(half_row % 2 + index % count * 2 * width));
  }

  /// One step further: into the halo where the axis has one, and round the lattice otherwise.
  KOKKOS_FORCEINLINE_FUNCTION Site neighbour(Site from, int step) const {
    LAMINA_UNROLL
    for (int axis = 0; axis < 4; ++axis) {
      if (step == axis) {
        from[axis] = !has_halo[axis] && from[axis] + 1 == extent[axis] ? 0 : from[axis] + 1;
      }
      if (step == opposite(axis)) {
        from[axis] = (!has_halo[axis] && from[axis] == 0 ? extent[axis] : from[axis]) - 1;
      }
    }
    return from;
  }

  KOKKOS_FORCEINLINE_FUNCTION Site global(Site local) const {
    LAMINA_UNROLL
    for (int axis = 0; axis < 4; ++axis) local[axis] += origin[axis];
    return local;
  }

  /// The lexicographic number in the whole lattice of a site of the block, or just above it.
  KOKKOS_FORCEINLINE_FUNCTION Index global_number(const Site& local) const {
    Site x = global(local);
    LAMINA_UNROLL
    for (int axis = 0; axis < 4; ++axis) x[axis] = x[axis] == global_extent[axis] ? 0 : x[axis];
    return offset(x[0], x[1], x[2], x[3], global_extent[0], global_extent[1], global_extent[2]);
  }

  /// 0 for a site that is even in the whole lattice.
  KOKKOS_FORCEINLINE_FUNCTION int parity(const Site& local) const {
    const Site x = global(local);
    return (x[0] + x[1] + x[2] + x[3]) & 1;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION int packs_in_half_row(int width) const {
    return (extent[0] + 2 * width - 1) / (2 * width);
  }

  KOKKOS_FORCEINLINE_FUNCTION Site site_in_row(std::uint32_t row, int x) const {
    const auto height = static_cast<std::uint32_t>(extent[1]);
    const auto depth = static_cast<std::uint32_t>(extent[2]);
    const std::uint32_t plane = row / height;
    return {x, static_cast<int>(row % height), static_cast<int>(plane % depth),
            static_cast<int>(plane / depth)};
  }
};

/// The even end of a link on an upper face lies in the halo, so a sweep over even sites covers one
/// layer of it.
KOKKOS_FORCEINLINE_FUNCTION int swept_extent(const Block& block, int axis) {
  return block.extent[axis] + (block.has_halo[axis] ? 1 : 0);
}

}  // namespace lamina::gauge::detail
