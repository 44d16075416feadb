// What a scalar does by itself, and a pack lane by lane.
#pragma once

#include <Kokkos_Core.hpp>
#include <lamina/core/detail/pack.hpp>
#include <lamina/gauge/detail/namespace.hpp>

namespace lamina::gauge::detail {

/// Of the result of a comparison.
template <class Mask>
KOKKOS_FORCEINLINE_FUNCTION bool any_lane(const Mask& mask) {
  bool found = false;
  for (int lane = 0; lane < width_v<Mask>; ++lane) found |= get_lane(mask, lane) != 0;
  return found;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T square_root(T x) {
  for (int lane = 0; lane < width_v<T>; ++lane) set_lane(x, lane, Kokkos::sqrt(get_lane(x, lane)));
  return x;
}

/// 1 / √x. A GPU has it in a fifth of the instructions, to two roundings.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T inverse_root(T x) {
  if constexpr (width_v<T> == 1) {
    return Kokkos::rsqrt(x);
  } else {
    return 1 / square_root(x);
  }
}

/// For a Matrix or an AntiHermitian.
template <class Mask, class Element>
KOKKOS_FORCEINLINE_FUNCTION Element select(const Mask& mask, const Element& chosen,
                                           Element others) {
  LAMINA_UNROLL
  for (int i = 0; i < Element::size; ++i)
    others.reals[i] = mask ? chosen.reals[i] : others.reals[i];
  return others;
}

}  // namespace lamina::gauge::detail
