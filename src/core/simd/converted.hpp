#pragma once

#include <cstdint>
#include <type_traits>

#include <lamina/core/detail/pack.hpp>

namespace lamina::detail {

/// Reads consecutive integers as reals.
template <class V>
KOKKOS_FORCEINLINE_FUNCTION V load_converted(const std::int32_t* from) {
#ifndef LAMINA_DEVICE_COMPILER
  // From the loop below GCC makes half vectors of doubles, and joins them through memory.
  if constexpr (!std::is_arithmetic_v<V> && !std::is_class_v<V>)
    return __builtin_convertvector(load_pack<Pack<std::int32_t, width_v<V>>>(from), V);
#endif
  V reals{};
  for (int lane = 0; lane < width_v<V>; ++lane)
    set_lane(reals, lane, static_cast<Lane<V>>(from[lane]));
  return reals;
}

}  // namespace lamina::detail
