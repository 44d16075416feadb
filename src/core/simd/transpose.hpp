#pragma once

#include <utility>

#include <lamina/core/detail/pack.hpp>

namespace lamina::detail {

template <int Part, int Width>
constexpr int interleaved_lane(int lane) {
  return Part * Width / 2 + lane / 2 + lane % 2 * Width;
}

/// The lanes of the lower (0) or upper (1) halves of two Packs, taken in turn.
template <int Part, class V, int... Lanes>
KOKKOS_FORCEINLINE_FUNCTION V interleave(const V& a, const V& b,
                                         std::integer_sequence<int, Lanes...> /*lanes*/) {
#if defined(LAMINA_DEVICE_COMPILER)
  static_assert(width_v<V> == 1, "a device compiler gets no packs");
#elif defined(__clang__)
  return __builtin_shufflevector(a, b, interleaved_lane<Part, width_v<V> >(Lanes)...);
#else
  using Indices = decltype(a < b);
  return __builtin_shuffle(a, b, Indices{interleaved_lane<Part, width_v<V> >(Lanes)...});
#endif
}

/// Swaps rows and lanes of a square of Packs, in registers.
template <class V>
KOKKOS_FORCEINLINE_FUNCTION void transpose(V (&rows)[width_v<V>]) {
  constexpr int width = width_v<V>;
  constexpr std::make_integer_sequence<int, width> lanes;
  LAMINA_UNROLL
  for (int round = 1; round < width; round *= 2) {
    V next[width];
    LAMINA_UNROLL
    for (int i = 0; i < width / 2; ++i) {
      next[2 * i] = interleave<0>(rows[i], rows[i + width / 2], lanes);
      next[2 * i + 1] = interleave<1>(rows[i], rows[i + width / 2], lanes);
    }
    LAMINA_UNROLL
    for (int i = 0; i < width; ++i) rows[i] = next[i];
  }
}

}  // namespace lamina::detail
