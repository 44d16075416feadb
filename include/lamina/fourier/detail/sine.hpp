#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <type_traits>

#include <lamina/core/detail/pack.hpp>

namespace lamina::fourier::detail {

using namespace lamina::detail;

/// Adding this rounds to a whole number, whose parity is then the last bit of the sum. Unlike
/// rint it works on packs, and on a GPU it leaves the special-function unit to the sines.
template <class Real>
inline constexpr Real rounding_shift = std::is_same_v<Real, float> ? 0x1.8p23 : 0x1.8p52;

template <class V, class... Lower>
KOKKOS_FORCEINLINE_FUNCTION V horner(V x, double highest, Lower... lower) {
  V sum = broadcast<V>(static_cast<Lane<V>>(highest));
  ((sum = sum * x + static_cast<Lane<V>>(lower)), ...);
  return sum;
}

/// Sine and cosine of an angle in turns, as Chebyshev fits within a quarter turn of the nearest
/// half turn. The fits are good to one epsilon.
template <class V>
class PolynomialAngle {
  using Real = Lane<V>;
  static constexpr bool is_float = std::is_same_v<Real, float>;
  using Bits = Pack<std::conditional_t<is_float, std::uint32_t, std::uint64_t>, width_v<V>>;

 public:
  KOKKOS_FORCEINLINE_FUNCTION explicit PolynomialAngle(V turns) {
    const V half_turns = turns * Real{2} + rounding_shift<Real>;
    rest_ = turns - (half_turns - rounding_shift<Real>)*Real{0.5};
    sign_ = Kokkos::bit_cast<Bits>(half_turns) << (8 * sizeof(Real) - 1);
  }

  KOKKOS_FORCEINLINE_FUNCTION V sin() const {
    if constexpr (is_float) {
      return with_sign(rest_ * horner(rest_ * rest_, 39.7598270853191, -76.58117264427872,
                                      81.60247636892518, -41.34168061334652, 6.283185280154407));
    } else {
      return with_sign(rest_ * horner(rest_ * rest_, -0.6925067010720717, 3.817365633469135,
                                      -15.09450614073429, 42.05868995395094, -76.70585968962867,
                                      81.60524927557977, -41.341702240398284, 6.283185307179585));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION V cos() const {
    if constexpr (is_float) {
      return with_sign(horner(rest_ * rest_, -25.21816227351394, 60.179038290533356,
                              -85.45535748485729, 64.939382634935, -19.73920878794794, 1.0));
    } else {
      return with_sign(horner(rest_ * rest_, 0.2730491551892733, -1.7134856385866277,
                              7.903488624557531, -26.4262553864964, 60.24464134967237,
                              -85.45681720652034, 64.93939402266777, -19.739208802178716, 1.0));
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION V with_sign(V x) const {
    return Kokkos::bit_cast<V>(Kokkos::bit_cast<Bits>(x) ^ sign_);
  }

  V rest_;
  Bits sign_;
};

#ifdef __CUDA_ARCH__
/// The hardware's sine is good to 4e-7, but only between -π and π, so whole turns are taken off
/// first. That costs one more rounding of the angle.
class HardwareAngle {
  // 2π, rounded up to where its product with the rounding shift is exact.
  static constexpr float turn = 0x1.921fb8p2F;

 public:
  KOKKOS_FORCEINLINE_FUNCTION explicit HardwareAngle(float turns) {
    constexpr float shift = rounding_shift<float>;
    radians_ = fmaf(turns, turn, fmaf(turns + shift, -turn, turn * shift));
  }
  KOKKOS_FORCEINLINE_FUNCTION float sin() const { return __sinf(radians_); }
  KOKKOS_FORCEINLINE_FUNCTION float cos() const { return __cosf(radians_); }

 private:
  float radians_;
};

template <class V>
using Angle = std::conditional_t<std::is_same_v<V, float>, HardwareAngle, PolynomialAngle<V>>;
#else
template <class V>
using Angle = PolynomialAngle<V>;
#endif

}  // namespace lamina::fourier::detail
