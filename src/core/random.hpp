#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#define R123_CUDA_DEVICE KOKKOS_FUNCTION
#define R123_USE_SSE 0
#include <Random123/philox.h>

namespace lamina::detail {

/// 128 random bits that depend only on the arguments (Philox4x32-10). `site` is a global index
/// below 2⁴⁸, `step` is below 2⁶⁴, and `draw` < 2¹⁶ tells apart the calls for one site and step.
KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<std::uint32_t, 4> random_bits(std::uint64_t seed,
                                                                        std::uint64_t step,
                                                                        std::uint64_t site,
                                                                        std::uint32_t draw) {
  using Word = std::uint32_t;
  const philox4x32_ctr_t counter = {{static_cast<Word>(site),
                                     static_cast<Word>(site >> 32) | (draw << 16),
                                     static_cast<Word>(step), static_cast<Word>(step >> 32)}};
  const philox4x32_key_t key = {{static_cast<Word>(seed), static_cast<Word>(seed >> 32)}};
  const philox4x32_ctr_t bits = philox4x32_R(10, counter, key);
  return {bits.v[0], bits.v[1], bits.v[2], bits.v[3]};
}

}  // namespace lamina::detail
