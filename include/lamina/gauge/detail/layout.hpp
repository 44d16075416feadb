// Where the reals of a field lie: [row (y, z, t)][μ][chunk][x mod 2][x / 2][real in the chunk].
// The even sites of a row are thus adjacent, for GPU threads and CPU lanes alike. A chunk is one
// wide load on a GPU and one real on a CPU.
#pragma once

#include <cstdint>

#include <lamina/gauge/lattice.hpp>

namespace lamina::gauge::detail {

struct LinkAddress {
  /// Counts the four directions of each lattice row.
  std::uint32_t row;
  std::uint32_t x;

  KOKKOS_FORCEINLINE_FUNCTION LinkAddress of_direction(int mu) const { return {row + mu, x}; }
};

/// The stored sites: the block and its halo, with rows of even length.
struct PaddedBlock {
  Site halo{};
  Site extent{};

  Index volume() const { return Index{extent[0]} * extent[1] * extent[2] * extent[3]; }

  KOKKOS_FORCEINLINE_FUNCTION LinkAddress address(const Site& site, int mu = 0) const {
    const int row =
        site[1] + halo[1] + extent[1] * (site[2] + halo[2] + extent[2] * (site[3] + halo[3]));
    return {4 * static_cast<std::uint32_t>(row) + mu,
            static_cast<std::uint32_t>(site[0] + halo[0])};
  }
};

/// The first of a link's `count` reals. Each further chunk of them lies a row of chunks later.
KOKKOS_FORCEINLINE_FUNCTION std::size_t first_real_of(const LinkAddress& address,
                                                      std::uint32_t row_length, int count,
                                                      int chunk) {
  const std::uint32_t within = address.x % 2 * (row_length / 2) + address.x / 2;
  return (std::size_t{address.row} * (count / chunk * row_length) + within) * chunk;
}

}  // namespace lamina::gauge::detail
