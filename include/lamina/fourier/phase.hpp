#pragma once

#include <lamina/core/detail/sine.hpp>

// The mathematics of one phase, for any kernel. V is float or double, and angles are in turns:
// 1 is 2π radians.
namespace lamina::fourier {

/// A point on the unit circle.
template <class V>
struct alignas(sizeof(V) < 16 ? 2 * sizeof(V) : sizeof(V)) Phasor {
  V cos, sin;
};

/// exp(2πi turns).
template <class V>
KOKKOS_FORCEINLINE_FUNCTION Phasor<V> phasor(V turns) {
  const lamina::detail::Angle<V, lamina::detail::PolynomialPair<V>> angle(turns);
  return {angle.cos(), angle.sin()};
}

/// sin(2π turns).
template <class V>
KOKKOS_FORCEINLINE_FUNCTION V sine(V turns) {
  return lamina::detail::Angle<V, lamina::detail::PolynomialSine<V>>(turns).sin();
}

/// The same angle, or the same fractional coordinate, within [-1/2, 1/2].
template <class V>
KOKKOS_FORCEINLINE_FUNCTION V wrap(V turns) {
  LAMINA_KEEP_GROUPING
  using lamina::detail::rounded_here;
  constexpr auto shift = lamina::detail::rounding_shift<lamina::detail::Lane<V>>;
  turns = rounded_here(turns);
  const V nearest = rounded_here<V>(rounded_here<V>(turns + shift) - shift);
  return rounded_here<V>(turns - nearest);
}

}  // namespace lamina::fourier
