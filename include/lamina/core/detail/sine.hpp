#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <type_traits>

#include <lamina/core/detail/ieee.hpp>
#include <lamina/core/detail/pack.hpp>

namespace lamina::detail {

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

/// An angle in turns, as a whole number of steps of 1 / Steps and a rest of at most half a step.
template <class V, int Steps>
struct SteppedAngle {
  using Real = Lane<V>;
  static constexpr bool is_float = std::is_same_v<Real, float>;
  using Bits = Pack<std::conditional_t<is_float, std::uint32_t, std::uint64_t>, width_v<V>>;

  KOKKOS_FORCEINLINE_FUNCTION explicit SteppedAngle(V turns) {
    LAMINA_KEEP_GROUPING
    turns = rounded_here(turns);
    const V shifted = rounded_here<V>(turns * Real{Steps} + rounding_shift<Real>);
    const V whole = rounded_here<V>(shifted - rounding_shift<Real>);
    rest = rounded_here<V>(turns - whole * (Real{1} / Steps));
    steps = Kokkos::bit_cast<Bits>(shifted);
  }

  KOKKOS_FORCEINLINE_FUNCTION static V negate_if_odd(V x, Bits count) {
    return Kokkos::bit_cast<V>(Kokkos::bit_cast<Bits>(x) ^ (count << (8 * sizeof(Real) - 1)));
  }

  V rest;
  Bits steps;  ///< only the last bits count
};

/// The sine alone, as a Chebyshev fit around the nearest half turn, good to one epsilon.
template <class V>
struct PolynomialSine : SteppedAngle<V, 2> {
  KOKKOS_FORCEINLINE_FUNCTION explicit PolynomialSine(V turns) : SteppedAngle<V, 2>(turns) {}

  KOKKOS_FORCEINLINE_FUNCTION V sin() const {
    const V x = this->rest;
    if constexpr (SteppedAngle<V, 2>::is_float) {
      return this->negate_if_odd(
          x * horner(x * x, 39.7598270853191, -76.58117264427872, 81.60247636892518,
                     -41.34168061334652, 6.283185280154407),
          this->steps);
    } else {
      return this->negate_if_odd(
          x * horner(x * x, -0.6925067010720717, 3.817365633469135, -15.09450614073429,
                     42.05868995395094, -76.70585968962867, 81.60524927557977, -41.341702240398284,
                     6.283185307179585),
          this->steps);
    }
  }
};

/// Both functions, from shorter fits around the nearest quarter turn, where they may trade places.
template <class V>
class PolynomialPair : SteppedAngle<V, 4> {
 public:
  KOKKOS_FORCEINLINE_FUNCTION explicit PolynomialPair(V turns) : SteppedAngle<V, 4>(turns) {
    const V x = this->rest;
    if constexpr (SteppedAngle<V, 4>::is_float) {
      sin_ = x * horner(x * x, -75.40161270274746, 81.59254287130155, -41.34166257054795,
                        6.283185287812946);
      cos_ = horner(x * x, -84.05566905804444, 64.9312021632054, -19.739201693905102, 1.0);
    } else {
      sin_ =
          x * horner(x * x, 3.7808689593022957, -15.093804209987114, 42.058685020160894,
                     -76.70585970427454, 81.60524927594804, -41.341702240399634, 6.283185307179586);
      cos_ = horner(x * x, 7.823560405842185, -26.424853147906646, 60.244630008143865,
                    -85.45681716509442, 64.93939402261259, -19.739208802178705, 1.0);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION V sin() const {
    return this->negate_if_odd((this->steps & 1) != 0 ? cos_ : sin_, this->steps >> 1);
  }
  KOKKOS_FORCEINLINE_FUNCTION V cos() const {
    return this->negate_if_odd((this->steps & 1) != 0 ? sin_ : cos_, (this->steps + 1) >> 1);
  }

 private:
  V sin_, cos_;
};

#ifdef __CUDA_ARCH__
/// The hardware's sine is good to 4e-7, but only between -π and π, so whole turns are taken off
/// first. That costs one more rounding of the angle.
class HardwareAngle {
  // 2π, rounded up to where its product with the rounding shift is exact.
  static constexpr float turn = 0x1.921fb8p2F;

 public:
  KOKKOS_FORCEINLINE_FUNCTION explicit HardwareAngle(float turns) {
    LAMINA_KEEP_GROUPING
    constexpr float shift = rounding_shift<float>;
    const float shifted = rounded_here(rounded_here(turns) + shift);
    radians_ = fmaf(turns, turn, rounded_here(fmaf(shifted, -turn, turn * shift)));
  }
  KOKKOS_FORCEINLINE_FUNCTION float sin() const { return __sinf(radians_); }
  KOKKOS_FORCEINLINE_FUNCTION float cos() const { return __cosf(radians_); }

 private:
  float radians_;
};

template <class V, class Polynomial>
using Angle = std::conditional_t<std::is_same_v<V, float>, HardwareAngle, Polynomial>;
#else
template <class V, class Polynomial>
using Angle = Polynomial;
#endif

}  // namespace lamina::detail
