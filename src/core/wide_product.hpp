// Both halves of the products of 32-bit lanes, on CPUs that have an instruction for it.
#pragma once

#include <cstdint>

#include <lamina/core/detail/pack.hpp>

#if defined(__AVX2__) && !defined(LAMINA_DEVICE_COMPILER)
#include <immintrin.h>
#define LAMINA_HAS_WIDE_PRODUCTS

namespace lamina::detail {

using Words = Pack<std::uint32_t, 8>;

struct WideProduct {
  Words high;
  Words low;
};

inline WideProduct wide_product(Words words, std::uint32_t factor) {
  constexpr int odd_lanes = 0b10101010;
  const auto lanes = reinterpret_cast<__m256i>(words);
  const __m256i factors = _mm256_set1_epi64x(factor);
  const __m256i even = _mm256_mul_epu32(lanes, factors);
  const __m256i odd = _mm256_mul_epu32(_mm256_srli_epi64(lanes, 32), factors);
  return {reinterpret_cast<Words>(_mm256_blend_epi32(_mm256_srli_epi64(even, 32), odd, odd_lanes)),
          reinterpret_cast<Words>(_mm256_blend_epi32(even, _mm256_slli_epi64(odd, 32), odd_lanes))};
}

}  // namespace lamina::detail
#endif
