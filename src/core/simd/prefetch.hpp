#pragma once

#include <Kokkos_Macros.hpp>

namespace lamina::detail {

/// Asks for a line of memory in the cache that all threads of a device share. Only a hint.
KOKKOS_FORCEINLINE_FUNCTION void prefetch_shared_cache([[maybe_unused]] const void* address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
#endif
}

/// Asks for a line of memory in a CPU core's second cache. Only a hint.
KOKKOS_FORCEINLINE_FUNCTION void prefetch_second_cache([[maybe_unused]] const void* address) {
  KOKKOS_IF_ON_HOST((__builtin_prefetch(address, 0, 2);))
}

}  // namespace lamina::detail
