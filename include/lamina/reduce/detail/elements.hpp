#pragma once

#include <Kokkos_Complex.hpp>
#include <cstdint>
#include <type_traits>

#include <lamina/core/detail/strided.hpp>
#include <lamina/core/scalar.hpp>
#include <lamina/reduce/fixed_point.hpp>

namespace lamina::detail {

template <class T>
inline constexpr bool is_floating_v =
    std::is_same_v<real_t<T>, float> || std::is_same_v<real_t<T>, double>;

template <class T>
inline constexpr bool is_integer_v = std::is_integral_v<T> && (sizeof(T) == 4 || sizeof(T) == 8);

template <class T>
inline constexpr bool is_fixed_point_v = std::is_same_v<T, FixedPoint>;

/// For each element type: the `Sum` that callers get, and the `Stored` type whose kernels serve
/// it. All 64-bit integers and fixed point share one set, since their arithmetic wraps alike.
template <class T>
struct Element {
  static_assert(is_floating_v<T>,
                "Lamina reduces float, double, their Kokkos::complex, 32- and 64-bit integers "
                "and lamina::FixedPoint");
  using Sum = std::conditional_t<is_complex_v<T>, Kokkos::complex<double>, double>;
  using Stored = T;
};
template <class T>
requires is_integer_v<T>
struct Element<T> {
  using Sum = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
  using Stored =
      std::conditional_t<sizeof(T) == 8, std::uint64_t,
                         std::conditional_t<std::is_signed_v<T>, std::int32_t, std::uint32_t>>;
};
template <>
struct Element<FixedPoint> {
  using Sum = FixedPoint;
  using Stored = std::uint64_t;
};

template <class T>
using stored_t = typename Element<T>::Stored;

/// A View's elements as the `Stored` type of the same size, or const `Stored` for a const T.
template <class Stored, class T, int Rank>
Strided<Stored, Rank> stored_as(const Strided<T, Rank>& array) {
  static_assert(sizeof(Stored) == sizeof(T));
  return {reinterpret_cast<Stored*>(array.data), array.extent, array.stride};
}

}  // namespace lamina::detail
