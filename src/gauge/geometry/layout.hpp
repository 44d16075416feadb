// Loads and stores of the reals of a field.
#pragma once

#include <cstdint>

#include "core/simd/byte_offset.hpp"
#include "core/simd/prefetch.hpp"
#include "core/simd/wide.hpp"
#include "gauge/geometry/sites.hpp"

#include <lamina/gauge/detail/layout.hpp>

namespace lamina::gauge::detail {

inline PaddedBlock with_halo(const Block& block, int depth) {
  PaddedBlock padded;
  for (int axis = 0; axis < 4; ++axis) {
    padded.halo[axis] = block.has_halo[axis] ? depth : 0;
    padded.extent[axis] = block.extent[axis] + 2 * padded.halo[axis];
  }
  padded.extent[0] += padded.extent[0] % 2;
  return padded;
}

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
         2 * chunk * static_cast<int>(sizeof(Real)) <= Tuning<Space>::chunk_bytes)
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
  KOKKOS_FORCEINLINE_FUNCTION void load(V* to, const LinkAddress& address) const {
    const Real* from = first_real(address);
    if constexpr (width_v<V> == 1) {
      LAMINA_UNROLL
      for (int i = 0; i < Count; i += chunk) {
        const auto wide = load_wide<chunk>(from + std::size_t{row_length} * i);
        LAMINA_UNROLL
        for (int k = 0; k < chunk; ++k) to[i + k] = wide.element[k];
      }
    } else if (const int left = lanes_to_row_end(address); left >= width_v<V>) {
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

  /// Asks for them in a CPU's second cache. The address may lie beyond the field.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch(const LinkAddress& address) const {
    const std::size_t first = first_real_of(address, row_length, Count, chunk);
    LAMINA_UNROLL
    for (int i = 0; i < Count; ++i)
      prefetch_second_cache(
          bytes_after(data, (first + std::size_t{row_length} * i) * sizeof(Real)));
  }

  /// A scalar is stored whatever `lanes` says.
  template <class V>
  KOKKOS_FORCEINLINE_FUNCTION void store(const V* from, const LinkAddress& address,
                                         [[maybe_unused]] const LaneRange& lanes = {0, 1}) const {
    Real* to = first_real(address);
    if constexpr (width_v<V> == 1) {
      LAMINA_UNROLL
      for (int i = 0; i < Count; i += chunk) {
        Wide<Real, chunk> wide;
        LAMINA_UNROLL
        for (int k = 0; k < chunk; ++k) wide.element[k] = from[i + k];
        store_wide(to + std::size_t{row_length} * i, wide);
      }
    } else if (const int left = lanes_to_row_end(address);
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
  KOKKOS_FORCEINLINE_FUNCTION int lanes_to_row_end(const LinkAddress& address) const {
    return static_cast<int>(row_length / 2 - address.x / 2);
  }

  KOKKOS_FORCEINLINE_FUNCTION Real* first_real(const LinkAddress& address) const {
    return data + first_real_of(address, row_length, Count, chunk);
  }
};

}  // namespace lamina::gauge::detail
