// Normal variates by Box and Muller's method, in each lane of V. The logarithm and the sine are
// series, since the C library has none for packs.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <type_traits>

#include <lamina/core/detail/sine.hpp>
#include <lamina/core/scalar.hpp>
#include <lamina/gauge/detail/lanes.hpp>

namespace lamina::gauge::detail {

/// ln x for a positive normal x.
template <class V>
KOKKOS_FORCEINLINE_FUNCTION V series_log(const V& x) {
  using Real = Lane<V>;
  constexpr bool single = sizeof(Real) == 4;
  using Word = std::conditional_t<single, std::uint32_t, std::uint64_t>;
  using Bits = Pack<Word, width_v<V>>;
  constexpr int fraction_bits = single ? 23 : 52;
  // Split x into 2^exponent · m with m in [1/√2, √2). The exponent is kept with its bias.
  const auto lowest = Kokkos::bit_cast<Word>(static_cast<Real>(0.70710678118654752));
  const auto one = Kokkos::bit_cast<Word>(Real{1});
  const Bits biased = (Kokkos::bit_cast<Bits>(x) + (one - lowest)) >> fraction_bits;
  const V m = Kokkos::bit_cast<V>(Kokkos::bit_cast<Bits>(x) + one - (biased << fraction_bits));
  constexpr Real shift = lamina::detail::rounding_shift<Real>;
  const V exponent = Kokkos::bit_cast<V>(biased + Kokkos::bit_cast<Word>(shift)) -
                     (shift + static_cast<Real>(one >> fraction_bits));
  const V z = (m - 1) / (m + 1);
  V sum{};
  LAMINA_UNROLL
  for (int k = single ? 9 : 21; k > 0; k -= 2) sum = sum * (z * z) + Real{2} / static_cast<Real>(k);
  return exponent * static_cast<Real>(0.69314718055994531) + z * sum;
}

/// Two independent normal variates of variance ½, from a word of each array for each lane.
/// With IsRough, a GPU takes its hardware's logarithm and sine, which are good to 4e-7 in float.
template <class V, bool IsRough = false>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<V, 2> normal_pair(const std::uint32_t* radius_bits,
                                                            const std::uint32_t* angle_bits) {
  using Real = Lane<V>;
  V uniform{}, sign{}, turns{};
  for (int lane = 0; lane < width_v<V>; ++lane) {
    set_lane(uniform, lane, static_cast<Real>(radius_bits[lane]));
    // The lowest bit picks the half of the circle, and the others the angle in it.
    set_lane(sign, lane, static_cast<Real>(1 - 2 * static_cast<int>(angle_bits[lane] & 1U)));
    set_lane(turns, lane, static_cast<Real>(static_cast<std::int32_t>(angle_bits[lane] | 1U)));
  }
  uniform = (uniform + Real{0.5}) * Real{0x1p-32};
#ifdef __CUDA_ARCH__
  if constexpr (IsRough) {
    const float square = fmaxf(-__logf(uniform), 1e-30F);
    const float length = sign * square * rsqrtf(square);
    const float radians = turns * (two_pi<float> * 0x1p-33F);
    return {length * __cosf(radians), length * __sinf(radians)};
  }
#endif
  const V radius = sign * square_root(-series_log(uniform));
  const lamina::detail::PolynomialPair<V> angle(turns * Real{0x1p-33});
  return {radius * angle.cos(), radius * angle.sin()};
}

}  // namespace lamina::gauge::detail
