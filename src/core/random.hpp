#pragma once

#include <Kokkos_Core.hpp>
#include <array>
#include <cstdint>

#define R123_CUDA_DEVICE KOKKOS_FUNCTION
#define R123_USE_SSE 0
#include <Random123/philox.h>

#include "core/wide_product.hpp"

namespace lamina::detail {

inline constexpr int philox_rounds = 10;

KOKKOS_FORCEINLINE_FUNCTION philox4x32_ctr_t counter_of(std::uint64_t step, std::uint64_t site,
                                                        std::uint32_t draw) {
  using Word = std::uint32_t;
  return {{static_cast<Word>(site), static_cast<Word>(site >> 32) | (draw << 16),
           static_cast<Word>(step), static_cast<Word>(step >> 32)}};
}

KOKKOS_FORCEINLINE_FUNCTION philox4x32_key_t key_of(std::uint64_t seed) {
  return {{static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32)}};
}

/// 128 random bits that depend only on the arguments (Philox4x32-10). `site` is a global index
/// below 2⁴⁸, `step` is below 2⁶⁴, and `draw` < 2¹⁶ tells apart the calls for one site and step.
KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<std::uint32_t, 4> random_bits(std::uint64_t seed,
                                                                        std::uint64_t step,
                                                                        std::uint64_t site,
                                                                        std::uint32_t draw) {
  const philox4x32_ctr_t bits =
      philox4x32_R(philox_rounds, counter_of(step, site, draw), key_of(seed));
  return {bits.v[0], bits.v[1], bits.v[2], bits.v[3]};
}

/// As [word][call].
template <int Calls>
using RandomWords = Kokkos::Array<Kokkos::Array<std::uint32_t, Calls>, 4>;

#ifdef LAMINA_HAS_WIDE_PRODUCTS
/// Random123's rounds, for a counter in each lane. The compiler's own vectors of them spend most of
/// their time on shuffles.
inline std::array<Words, 4> philox_in_lanes(std::array<Words, 4> counter, std::uint64_t seed) {
  philox4x32_key_t key = key_of(seed);
  for (int round = 0; round < philox_rounds; ++round) {
    const WideProduct first = wide_product(counter[0], PHILOX_M4x32_0);
    const WideProduct second = wide_product(counter[2], PHILOX_M4x32_1);
    counter = {second.high ^ counter[1] ^ key.v[0], second.low, first.high ^ counter[3] ^ key.v[1],
               first.low};
    key = {{key.v[0] + PHILOX_W32_0, key.v[1] + PHILOX_W32_1}};
  }
  return counter;
}
#endif

/// The random_bits of several sites and draws.
template <int Calls>
KOKKOS_FORCEINLINE_FUNCTION RandomWords<Calls> random_words(std::uint64_t seed, std::uint64_t step,
                                                            const std::uint64_t (&sites)[Calls],
                                                            const std::uint32_t (&draws)[Calls]) {
  RandomWords<Calls> words;
#ifdef LAMINA_HAS_WIDE_PRODUCTS
  if constexpr (Calls % width_v<Words> == 0) {
    for (int i = 0; i < Calls; ++i) {
      const philox4x32_ctr_t counter = counter_of(step, sites[i], draws[i]);
      for (int k = 0; k < 4; ++k) words[k][i] = counter.v[k];
    }
    for (int i = 0; i < Calls; i += width_v<Words>) {
      std::array<Words, 4> lanes;
      for (int k = 0; k < 4; ++k) lanes[k] = load_pack<Words>(&words[k][i]);
      lanes = philox_in_lanes(lanes, seed);
      for (int k = 0; k < 4; ++k) store_pack(&words[k][i], lanes[k]);
    }
    return words;
  }
#endif
  for (int i = 0; i < Calls; ++i) {
    const auto bits = random_bits(seed, step, sites[i], draws[i]);
    LAMINA_UNROLL
    for (int k = 0; k < 4; ++k) words[k][i] = bits[k];
  }
  return words;
}

}  // namespace lamina::detail
