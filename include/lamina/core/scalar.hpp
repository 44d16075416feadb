#pragma once

#include <Kokkos_Complex.hpp>
#include <Kokkos_MathematicalConstants.hpp>
#include <type_traits>

#include <lamina/core/detail/ieee.hpp>

namespace lamina {
namespace detail {

template <class T>
struct RealOf {
  using type = T;
};
template <class T>
struct RealOf<Kokkos::complex<T>> {
  using type = T;
};

}  // namespace detail

/// The real type under a complex one, and T itself otherwise; const and references are dropped.
template <class T>
using real_t = typename detail::RealOf<std::remove_cvref_t<T>>::type;

/// Whether T is a Kokkos::complex.
template <class T>
inline constexpr bool is_complex_v = !std::is_same_v<real_t<T>, std::remove_cvref_t<T>>;

/// 2π in the precision of T, so that it never promotes a float expression.
template <class T>
inline constexpr real_t<T> two_pi = 2 * Kokkos::numbers::pi_v<real_t<T>>;

/// Exact: -0 is zero; NaN and subnormals are not.
template <class T>
KOKKOS_INLINE_FUNCTION constexpr bool is_zero(const T& x) {
  if constexpr (is_complex_v<T>) {
    return is_zero(x.real()) && is_zero(x.imag());
  } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
    return detail::magnitude_bits(x) == 0;
  } else {
    return x == 0;
  }
}

}  // namespace lamina
