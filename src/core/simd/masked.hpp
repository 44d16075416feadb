// Loads and stores of some lanes of a Pack. Memory under the other lanes is not touched.
#pragma once

#include <cstdint>
#include <type_traits>

#include <lamina/core/detail/pack.hpp>

#if defined(__AVX512BW__) && defined(__AVX512VL__) && !defined(LAMINA_DEVICE_COMPILER)
#include <immintrin.h>
#define LAMINA_HAS_LANE_MASKS
#endif

namespace lamina::detail {

/// Bit l stands for lane l.
using LaneMask = unsigned;

KOKKOS_FORCEINLINE_FUNCTION constexpr LaneMask first_lanes(int count) { return (1U << count) - 1; }

KOKKOS_FORCEINLINE_FUNCTION constexpr bool has_lane(LaneMask mask, int lane) {
  return (mask >> lane & 1U) != 0;
}

/// `others`, with each lane l of the mask replaced by from[l].
template <class V>
KOKKOS_FORCEINLINE_FUNCTION V load_masked(const Lane<V>* from, LaneMask mask, V others = V{}) {
#ifdef LAMINA_HAS_LANE_MASKS
  if constexpr (sizeof(V) == 64 && std::is_same_v<Lane<V>, float>) {
    return _mm512_mask_loadu_ps(others, mask, from);
  } else if constexpr (sizeof(V) == 64 && std::is_same_v<Lane<V>, double>) {
    return _mm512_mask_loadu_pd(others, mask, from);
  } else if constexpr (sizeof(V) == 32 && sizeof(Lane<V>) == 2) {
    return reinterpret_cast<V>(
        _mm256_mask_loadu_epi16(reinterpret_cast<__m256i>(others), mask, from));
  }
#endif
  if (mask == first_lanes(width_v<V>)) return load_pack<V>(from);
  for (int lane = 0; lane < width_v<V>; ++lane) {
    if (has_lane(mask, lane)) set_lane(others, lane, from[lane]);
  }
  return others;
}

template <class V>
KOKKOS_FORCEINLINE_FUNCTION void store_masked(Lane<V>* to, LaneMask mask, V pack) {
#ifdef LAMINA_HAS_LANE_MASKS
  if constexpr (sizeof(V) == 64 && std::is_same_v<Lane<V>, float>) {
    return _mm512_mask_storeu_ps(to, mask, pack);
  } else if constexpr (sizeof(V) == 64 && std::is_same_v<Lane<V>, double>) {
    return _mm512_mask_storeu_pd(to, mask, pack);
  } else if constexpr (sizeof(V) == 32 && sizeof(Lane<V>) == 2) {
    return _mm256_mask_storeu_epi16(to, mask, reinterpret_cast<__m256i>(pack));
  }
#endif
  if (mask == first_lanes(width_v<V>)) return store_pack(to, pack);
  for (int lane = 0; lane < width_v<V>; ++lane) {
    if (has_lane(mask, lane)) to[lane] = get_lane(pack, lane);
  }
}

}  // namespace lamina::detail
