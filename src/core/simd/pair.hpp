#pragma once

#include <Kokkos_Macros.hpp>

namespace lamina::detail {

/// Two elements in one GPU thread, with the arithmetic of a Pack.
template <class T>
struct alignas(2 * sizeof(T)) Pair {
  T lane[2];

  KOKKOS_FORCEINLINE_FUNCTION T& operator[](int l) { return lane[l]; }
  KOKKOS_FORCEINLINE_FUNCTION const T& operator[](int l) const { return lane[l]; }
  KOKKOS_FORCEINLINE_FUNCTION Pair operator-() const { return {{-lane[0], -lane[1]}}; }

#define LAMINA_LANEWISE(OP)                                                           \
  KOKKOS_FORCEINLINE_FUNCTION friend Pair operator OP(const Pair& a, const Pair& b) { \
    return {{a[0] OP b[0], a[1] OP b[1]}};                                            \
  }                                                                                   \
  KOKKOS_FORCEINLINE_FUNCTION friend Pair operator OP(T a, const Pair& b) {           \
    return Pair {                                                                     \
      { a, a }                                                                        \
    }                                                                                 \
    OP b;                                                                             \
  }                                                                                   \
  KOKKOS_FORCEINLINE_FUNCTION friend Pair operator OP(const Pair& a, T b) {           \
    return a OP Pair{{b, b}};                                                         \
  }                                                                                   \
  KOKKOS_FORCEINLINE_FUNCTION Pair& operator OP##=(const Pair& b) { return *this = *this OP b; }
  LAMINA_LANEWISE(+)
  LAMINA_LANEWISE(-)
  LAMINA_LANEWISE(*)
  LAMINA_LANEWISE(/)
#undef LAMINA_LANEWISE
};

}  // namespace lamina::detail
