#pragma once

#include <lamina/core/detail/pack.hpp>

/// For a long or rare piece that many kernels share. A GPU inlines it, to keep its arguments in
/// registers. A CPU calls one copy, which is as fast and saves minutes of compiling.
#ifdef LAMINA_DEVICE_COMPILER
#define LAMINA_SUBROUTINE KOKKOS_FORCEINLINE_FUNCTION
#else
#define LAMINA_SUBROUTINE [[gnu::noinline]]
#endif
