// Kernels' and checks' access to a caller's array of any element type.
#pragma once

#include <cstdint>

#include <lamina/lb/detail/any_array.hpp>

#include "core/checks/arrays.hpp"
#include "lb/grid/axis_order.hpp"

namespace lamina::lb::detail {

/// Calls work(Strided) with unsigned integers of the elements' size.
template <int Rank, class Work>
KOKKOS_FORCEINLINE_FUNCTION auto as_unsigned(const AnyArray<Rank>& array, const Work& work) {
  if (array.bytes == 1) return work(array.template as<std::uint8_t>());
  if (array.bytes == 2) return work(array.template as<std::uint16_t>());
  if (array.bytes == 4) return work(array.template as<std::uint32_t>());
  return work(array.template as<std::uint64_t>());
}

/// A negative one comes out large.
template <int Rank, class... Indices>
KOKKOS_FORCEINLINE_FUNCTION std::uint64_t integer_at(const AnyArray<Rank>& array, Indices... at) {
  return as_unsigned(array, [&](const auto& typed) -> std::uint64_t { return typed(at...); });
}

template <int Rank, class... Indices>
KOKKOS_FORCEINLINE_FUNCTION void set_integer(const AnyArray<Rank>& array, std::uint8_t value,
                                             Indices... at) {
  as_unsigned(array, [&](const auto& typed) { typed(at...) = value; });
}

template <int Rank, class... Indices>
KOKKOS_FORCEINLINE_FUNCTION double real_at(const AnyArray<Rank>& array, Indices... at) {
  return array.bytes == sizeof(float) ? array.template as<float>()(at...)
                                      : array.template as<double>()(at...);
}

template <int Rank, class... Indices>
KOKKOS_FORCEINLINE_FUNCTION void set_real(const AnyArray<Rank>& array, double value,
                                          Indices... at) {
  if (array.bytes == sizeof(float)) {
    array.template as<float>()(at...) = static_cast<float>(value);
  } else {
    array.template as<double>()(at...) = value;
  }
}

/// A field whose first three indices are those of the kernels' axes.
template <class Array>
Array in_kernel_axes(Array field, const AxisOrder& axes) {
  const Array given = field;
  for (int a = 0; a < 3; ++a) {
    field.extent[a] = given.extent[axes.axis[a]];
    field.stride[a] = given.stride[axes.axis[a]];
  }
  return field;
}

template <class Extents, class Expected>
void check_extents(std::string_view function, std::string_view argument, const Extents& extents,
                   const Expected& expected) {
  if (!std::equal(expected.begin(), expected.end(), extents.data())) {
    fail(function, std::string(argument) + ".extents", extents, "must be ", expected);
  }
}

enum class Role { input, output };

/// Returns its bytes, for require_apart.
template <int Rank>
Footprint check_any_array(std::string_view function, std::string_view argument,
                          const AnyArray<Rank>& array,
                          const std::type_identity_t<std::array<Index, Rank>>& extents, Role role) {
  require(array.is_given(), function, argument, "left out", "must be given");
  check_extents(function, argument, array.extent, extents);
  const auto check = [&]<class T>(T /*zero*/) {
    role == Role::output ? check_array(function, argument, array.template as<T>())
                         : check_array(function, argument, array.template as<const T>());
    return Footprint(argument, array.template as<T>());
  };
  if (array.bytes == 1) return check(std::uint8_t{});
  if (array.bytes == 2) return check(std::uint16_t{});
  return array.bytes == 4 ? check(std::uint32_t{}) : check(std::uint64_t{});
}

}  // namespace lamina::lb::detail
