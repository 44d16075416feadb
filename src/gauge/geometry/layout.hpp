#pragma once

// Where the reals of a field lie: [row (y, z, t)][μ][chunk][x mod 2][x / 2][real in the chunk].
// The even sites of a row are thus adjacent, for GPU threads and CPU lanes alike. A chunk is one
// wide load on a GPU and one real on a CPU.

#include <cstdint>

#include "core/simd/wide.hpp"
#include "gauge/geometry/sites.hpp"

namespace lamina::gauge::detail {

struct Place {
  /// Counts the four directions of each lattice row.
  std::uint32_t row;
  std::uint32_t x;

  KOKKOS_FORCEINLINE_FUNCTION Place of_direction(int mu) const { return {row + mu, x}; }
};

/// The stored sites: the block and its halo, with rows of even length.
struct Box {
  Site halo{};
  Site extent{};

  Box(const Block& block, int depth) {
    for (int axis = 0; axis < 4; ++axis) {
      halo[axis] = block.has_halo[axis] ? depth : 0;
      extent[axis] = block.extent[axis] + 2 * halo[axis];
    }
    extent[0] += extent[0] % 2;
  }

  Index volume() const { return Index{extent[0]} * extent[1] * extent[2] * extent[3]; }

  KOKKOS_FORCEINLINE_FUNCTION Place place(const Site& site, int mu = 0) const {
    const int row =
        site[1] + halo[1] + extent[1] * (site[2] + halo[2] + extent[2] * (site[3] + halo[3]));
    return {4 * static_cast<std::uint32_t>(row) + mu,
            static_cast<std::uint32_t>(site[0] + halo[0])};
  }
};

/// The lanes [first, last).
struct LaneRange {
  int first;
  int last;
};

/// Spare reals before and after every Planes: idle lanes read a little beyond the ends.
inline constexpr Index planes_margin = 64;

template <class Real, class Space>
constexpr int chunk_of(int count) {
  int chunk = 1;
  while (count % (2 * chunk) == 0 &&
         2 * chunk * static_cast<int>(sizeof(Real)) <= Backend<Space>::gauge_chunk_bytes)
    chunk *= 2;
  return chunk;
}

/// `Count` reals for each link.
template <class Real, class Space, int Count>
struct Planes {
  static constexpr int chunk = chunk_of<Real, Space>(Count);

  Real* data;
  std::uint32_t row_length;

  /// The reals that so many sites take, margin included, keeping the next Planes aligned.
  static Index size(Index sites) {
    return (ceil_div(4 * Count * sites, planes_margin) + 1) * planes_margin;
  }

  /// Lanes that pass the end of the row continue at its start.
  template <class V>
  KOKKOS_FORCEINLINE_FUNCTION void load(V* to, const Place& place) const {
    const Real* from = address(place);
    if constexpr (width_v<V> == 1) {
      LAMINA_UNROLL
      for (int i = 0; i < Count; i += chunk) {
        const auto wide = load_wide<chunk>(from + std::size_t{row_length} * i);
        LAMINA_UNROLL
        for (int k = 0; k < chunk; ++k) to[i + k] = wide.element[k];
      }
    } else if (const int left = lanes_to_row_end(place); left >= width_v<V>) {
      LAMINA_UNROLL
      for (int i = 0; i < Count; ++i, from += row_length) to[i] = load_pack<V>(from);
    } else {
      V lane{};
      for (int k = 0; k < width_v<V>; ++k) set_lane(lane, k, static_cast<Real>(k));
      const auto is_before_end = lane < static_cast<Real>(left);
      LAMINA_UNROLL
      for (int i = 0; i < Count; ++i, from += row_length) {
        const V before = load_pack<V>(from);
        const V after = load_pack<V>(from - row_length / 2);
        to[i] = is_before_end ? before : after;
      }
    }
  }

  /// A scalar is stored whatever `lanes` says.
  template <class V>
  KOKKOS_FORCEINLINE_FUNCTION void store(const V* from, const Place& place,
                                         [[maybe_unused]] const LaneRange& lanes = {0, 1}) const {
    Real* to = address(place);
    if constexpr (width_v<V> == 1) {
      LAMINA_UNROLL
      for (int i = 0; i < Count; i += chunk) {
        Wide<Real, chunk> wide;
        LAMINA_UNROLL
        for (int k = 0; k < chunk; ++k) wide.element[k] = from[i + k];
        store_wide(to + std::size_t{row_length} * i, wide);
      }
    } else if (const int left = lanes_to_row_end(place);
               left >= width_v<V> && lanes.first == 0 && lanes.last >= width_v<V>) {
      LAMINA_UNROLL
      for (int i = 0; i < Count; ++i, to += row_length) store_pack(to, from[i]);
    } else {
      for (int k = lanes.first; k < lanes.last && k < width_v<V>; ++k) {
        Real* lane = k < left ? to + k : to + k - row_length / 2;
        LAMINA_UNROLL
        for (int i = 0; i < Count; ++i, lane += row_length) *lane = get_lane(from[i], k);
      }
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION int lanes_to_row_end(const Place& place) const {
    return static_cast<int>(row_length / 2 - place.x / 2);
  }

  KOKKOS_FORCEINLINE_FUNCTION Real* address(const Place& place) const {
    const std::uint32_t within = place.x % 2 * (row_length / 2) + place.x / 2;
    return data + (std::size_t{place.row} * (Count / chunk * row_length) + within) * chunk;
  }
};

}  // namespace lamina::gauge::detail
