// Loads and stores of some lanes of a Pack. Memory under the other lanes is not touched.
#pragma once

#include <cstdint>
#include <type_traits>

#include "core/simd/subroutine.hpp"

#if defined(__AVX2__) && !defined(LAMINA_DEVICE_COMPILER)
#include <immintrin.h>
#include <bit>
#if defined(__AVX512BW__) && defined(__AVX512VL__)
#define LAMINA_HAS_LANE_MASKS
#else
#define LAMINA_HAS_MASKED_LOADS
#endif
#endif

namespace lamina::detail {

/// Bit l stands for lane l.
using LaneMask = unsigned;

KOKKOS_FORCEINLINE_FUNCTION constexpr LaneMask first_lanes(int count) { return (1U << count) - 1; }

KOKKOS_FORCEINLINE_FUNCTION constexpr bool has_lane(LaneMask mask, int lane) {
  return (mask >> lane & 1U) != 0;
}

/// Calls visit(lane) for the mask's lanes. A GPU thread's few must stay in registers; a CPU's many
/// would swell the code if the loop were unrolled.
template <int Width, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_lane(LaneMask mask, const Visit& visit) {
#ifndef LAMINA_DEVICE_COMPILER
  if constexpr (Width > 2) {
    for (; mask != 0; mask &= mask - 1) visit(std::countr_zero(mask));
    return;
  }
#endif
  for (int lane = 0; lane < Width; ++lane) {
    if (has_lane(mask, lane)) visit(lane);
  }
}

/// All bits set in the mask's lanes, and none in the others.
template <class V>
KOKKOS_FORCEINLINE_FUNCTION auto spread_mask(LaneMask mask) {
  using Word = std::conditional_t<sizeof(Lane<V>) == 4, std::uint32_t, std::uint64_t>;
  Pack<Word, width_v<V>> bits{};
  LAMINA_UNROLL
  for (int lane = 0; lane < width_v<V>; ++lane) bits[lane] = 1U << lane;
  return (bits & static_cast<Word>(mask)) == bits;
}

/// The mask's lanes of `chosen`, and the other lanes of `others`.
template <class V>
KOKKOS_FORCEINLINE_FUNCTION V select_lanes(LaneMask mask, const V& chosen, const V& others) {
  return spread_mask<V>(mask) ? chosen : others;
}

template <class V>
LAMINA_SUBROUTINE V load_lane_by_lane(const Lane<V>* from, LaneMask mask, V others) {
  Lane<V> lanes[width_v<V>];
  store_pack(lanes, others);
  for_each_lane<width_v<V>>(mask, [&](int lane) { lanes[lane] = from[lane]; });
  return load_pack<V>(lanes);
}

template <class V>
LAMINA_SUBROUTINE void store_lane_by_lane(Lane<V>* to, LaneMask mask, V pack) {
  Lane<V> lanes[width_v<V>];
  store_pack(lanes, pack);
  for_each_lane<width_v<V>>(mask, [&](int lane) { to[lane] = lanes[lane]; });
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
#ifdef LAMINA_HAS_MASKED_LOADS
  if constexpr (sizeof(V) == 32 && sizeof(Lane<V>) >= 4) {
    const auto loaded = _mm256_maskload_ps(reinterpret_cast<const float*>(from),
                                           reinterpret_cast<__m256i>(spread_mask<V>(mask)));
    return select_lanes(mask, reinterpret_cast<V>(loaded), others);
  }
#endif
  return load_lane_by_lane(from, mask, others);
}

/// The lanes whose word has one of these bits.
template <int Width>
KOKKOS_FORCEINLINE_FUNCTION LaneMask lanes_with(const std::uint32_t (&words)[Width],
                                                std::uint32_t bits) {
#ifdef LAMINA_HAS_LANE_MASKS
  if constexpr (Width == 16)
    return _mm512_test_epi32_mask(_mm512_loadu_si512(words),
                                  _mm512_set1_epi32(static_cast<int>(bits)));
  if constexpr (Width == 8)
    return _mm256_test_epi32_mask(_mm256_loadu_epi32(words),
                                  _mm256_set1_epi32(static_cast<int>(bits)));
#elif defined(LAMINA_HAS_MASKED_LOADS)
  if constexpr (Width == 8) {
    const auto found = (load_pack<Pack<std::uint32_t, 8>>(words) & bits) != 0;
    return _mm256_movemask_ps(reinterpret_cast<__m256>(found));
  }
#endif
  LaneMask mask = 0;
  for (int lane = 0; lane < Width; ++lane) mask |= (words[lane] & bits) != 0 ? 1U << lane : 0;
  return mask;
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
  store_lane_by_lane(to, mask, pack);
}

}  // namespace lamina::detail
