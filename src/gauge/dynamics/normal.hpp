#pragma once

// Normal variates by Box-Muller. The logarithm and the sine are series without branches or
// library calls, so that a loop over sites vectorises.

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <type_traits>

#include <lamina/core/detail/pack.hpp>
#include <lamina/core/detail/sine.hpp>

namespace lamina::gauge::detail {

/// ln x for a positive normal x.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real series_log(Real x) {
  constexpr bool single = sizeof(Real) == 4;
  using Bits = std::conditional_t<single, std::int32_t, std::int64_t>;
  constexpr int fraction_bits = single ? 23 : 52;
  // Split x into 2^exponent · m with m in [1/√2, √2).
  const auto bits = Kokkos::bit_cast<Bits>(x);
  const auto lowest = Kokkos::bit_cast<Bits>(static_cast<Real>(0.70710678118654752));
  const Bits exponent = (bits - lowest) >> fraction_bits;
  const auto m = Kokkos::bit_cast<Real>(bits - exponent * (Bits{1} << fraction_bits));
  const Real z = (m - 1) / (m + 1);
  Real sum = 0;
  LAMINA_UNROLL
  for (int k = single ? 9 : 21; k > 0; k -= 2) sum = sum * (z * z) + Real{2} / static_cast<Real>(k);
  return static_cast<Real>(static_cast<int>(exponent)) * static_cast<Real>(0.69314718055994531) +
         z * sum;
}

/// Two independent normal variates of variance ½.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<Real, 2> normal_pair(std::uint32_t radius_bits,
                                                               std::uint32_t angle_bits) {
  const Real uniform = (static_cast<Real>(radius_bits) + Real{0.5}) * static_cast<Real>(0x1p-32);
  const Real length = Kokkos::sqrt(-series_log(uniform));
  // The lowest bit picks the half of the circle, and the others the angle in it.
  const Real radius = static_cast<Real>(1 - 2 * static_cast<int>(angle_bits & 1U)) * length;
  const lamina::detail::PolynomialPair<Real> angle(
      static_cast<Real>(static_cast<std::int32_t>(angle_bits | 1U)) * static_cast<Real>(0x1p-33));
  return {radius * angle.cos(), radius * angle.sin()};
}

}  // namespace lamina::gauge::detail
