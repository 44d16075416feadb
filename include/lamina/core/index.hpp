#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <type_traits>

#include <lamina/core/error.hpp>

namespace lamina {

/// Every size, stride and offset in Lamina.
using Index = std::int64_t;

namespace detail {

template <class T>
KOKKOS_INLINE_FUNCTION constexpr bool is_negative([[maybe_unused]] T x) {
  if constexpr (std::is_signed_v<T>) {
    return x < 0;
  } else {
    return false;
  }
}

/// In [0, period), for any value.
template <class T>
KOKKOS_INLINE_FUNCTION constexpr T modulo(T value, std::type_identity_t<T> period) {
  return (value % period + period) % period;
}

KOKKOS_INLINE_FUNCTION void refuse_divisor([[maybe_unused]] Index divisor) {
  KOKKOS_IF_ON_HOST((fail("lamina::ceil_div", "divisor", divisor, "must be positive");))
  KOKKOS_IF_ON_DEVICE((Kokkos::abort("lamina::ceil_div: the divisor must be positive");))
}

}  // namespace detail

/// ⌈dividend / divisor⌉ for any dividend, without overflow. The divisor must be positive: on the
/// host any other throws, and on a device, which cannot throw, it aborts the kernel.
template <class Dividend, class Divisor>
KOKKOS_INLINE_FUNCTION constexpr Dividend ceil_div(Dividend dividend, Divisor divisor) {
  static_assert(std::is_integral_v<Dividend> && std::is_integral_v<Divisor>,
                "lamina::ceil_div takes integers");
  if (divisor == 0 || detail::is_negative(divisor)) {
    detail::refuse_divisor(static_cast<Index>(divisor));
    return 0;
  }
  // Divide magnitudes: the usual conversions would wrap a negative dividend by an unsigned divisor.
  using Magnitude = std::make_unsigned_t<std::common_type_t<Dividend, Divisor, int>>;
  const auto a = static_cast<Magnitude>(dividend);
  const auto b = static_cast<Magnitude>(divisor);
  return static_cast<Dividend>(detail::is_negative(dividend) ? 0 - (0 - a) / b
                                                             : a / b + (a % b != 0 ? 1 : 0));
}

/// Column-major offsets from zero-based indices and leading dimensions, computed in 64 bits.
KOKKOS_INLINE_FUNCTION constexpr Index offset(Index i0, Index i1, Index d0) { return i0 + d0 * i1; }

KOKKOS_INLINE_FUNCTION constexpr Index offset(Index i0, Index i1, Index i2, Index d0, Index d1) {
  return offset(i0, offset(i1, i2, d1), d0);
}

KOKKOS_INLINE_FUNCTION constexpr Index offset(Index i0, Index i1, Index i2, Index i3, Index d0,
                                              Index d1, Index d2) {
  return offset(i0, offset(i1, i2, i3, d1, d2), d0);
}

}  // namespace lamina
