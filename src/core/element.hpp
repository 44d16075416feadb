// Reads and writes an element of a caller's array. Kokkos::complex asks for twice the alignment of
// its parts, which the complex arrays of C, Fortran and std::complex do not promise.
#pragma once

#include <Kokkos_Macros.hpp>

#include <lamina/core/scalar.hpp>

namespace lamina::detail {

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T load_element(const T* from) {
  if constexpr (is_complex_v<T>) {
    const auto* parts = reinterpret_cast<const real_t<T>*>(from);
    return {parts[0], parts[1]};
  } else {
    return *from;
  }
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION void store_element(T* to, const T& value) {
  if constexpr (is_complex_v<T>) {
    auto* parts = reinterpret_cast<real_t<T>*>(to);
    parts[0] = value.real();
    parts[1] = value.imag();
  } else {
    *to = value;
  }
}

}  // namespace lamina::detail
