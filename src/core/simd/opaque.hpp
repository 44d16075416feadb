#pragma once

#include <Kokkos_Macros.hpp>

namespace lamina::detail {

/// Returns `value`, but a GPU compiler no longer knows that. What is derived from the result is
/// computed again instead of being held in registers since an earlier use.
KOKKOS_FORCEINLINE_FUNCTION int opaque(int value) {
#ifdef __CUDA_ARCH__
  asm volatile("" : "+r"(value));
#endif
  return value;
}

/// Returns `value`, which a GPU compiler then computes here and not where it is used.
KOKKOS_FORCEINLINE_FUNCTION float computed_now(float value) {
#ifdef __CUDA_ARCH__
  asm volatile("" : "+f"(value));
#endif
  return value;
}

}  // namespace lamina::detail
