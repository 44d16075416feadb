// The D3Q19 velocity set, in the order in which populations are read and written.
#pragma once

#include <Kokkos_Array.hpp>
#include <Kokkos_Macros.hpp>

namespace lamina::lb {

inline constexpr int directions = 19;

template <class Value>
using Populations = Kokkos::Array<Value, directions>;

template <class Value>
using Vector = Kokkos::Array<Value, 3>;

template <class Value>
using Tensor = Kokkos::Array<Vector<Value>, 3>;

/// Component `axis` (0, 1 or 2) of lattice velocity `i`.
KOKKOS_FORCEINLINE_FUNCTION constexpr int lattice_velocity(int i, int axis) {
  // A table in an array would be copied wherever this is inlined, and slow compilers down manyfold.
  // clang-format off
  const char sign = axis == 0 ? "000-+00-+-+00-+00-+"[i]
                  : axis == 1 ? "0+-0000++--+-00+-00"[i]
                              : "00000+-0000++++----"[i];
  // clang-format on
  return (sign == '+' ? 1 : 0) - (sign == '-' ? 1 : 0);
}

KOKKOS_FORCEINLINE_FUNCTION constexpr int opposite(int i) {
  if (i <= 6) return i == 0 ? 0 : ((i - 1) ^ 1) + 1;
  if (i <= 10) return 17 - i;
  return (lattice_velocity(i, 0) == 0 ? 27 : 31) - i;
}

/// True for one direction of each opposite pair: the one whose first non-zero component is +1.
KOKKOS_FORCEINLINE_FUNCTION constexpr bool is_forward(int i) {
  return 9 * lattice_velocity(i, 0) + 3 * lattice_velocity(i, 1) + lattice_velocity(i, 2) > 0;
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION constexpr Real weight(int i) {
  if (i == 0) return Real(1) / 3;
  return i <= 6 ? Real(1) / 18 : Real(1) / 36;
}

}  // namespace lamina::lb
