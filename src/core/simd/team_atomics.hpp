// Integer operations on scratch that the threads of one team share. A CPU's team is one thread.
#pragma once

#include <Kokkos_Core.hpp>

#include "core/backend.hpp"

namespace lamina::detail {

/// Returns the earlier value. Kokkos's own atomics would address scratch as if it could be any
/// memory, which takes several times the instructions.
template <class Space, class T>
KOKKOS_FORCEINLINE_FUNCTION T add_in_team(T* sum, T term) {
#ifdef __CUDA_ARCH__
  __builtin_assume(__isShared(sum));
  return atomicAdd(sum, term);
#else
  if constexpr (Backend<Space>::is_device) return Kokkos::atomic_fetch_add(sum, term);
  *sum += term;
  return *sum - term;
#endif
}

template <class Space, class T>
KOKKOS_FORCEINLINE_FUNCTION void max_in_team(T* largest, T value) {
#ifdef __CUDA_ARCH__
  __builtin_assume(__isShared(largest));
  atomicMax(largest, value);
#else
  if constexpr (Backend<Space>::is_device) return Kokkos::atomic_max(largest, value);
  *largest = Kokkos::max(*largest, value);
#endif
}

}  // namespace lamina::detail
