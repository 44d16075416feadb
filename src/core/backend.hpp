#pragma once

#include <type_traits>

#include <Kokkos_Core.hpp>

#include <lamina/core/detail/pack.hpp>

namespace lamina::detail {

#if defined(LAMINA_DEVICE_COMPILER)
inline constexpr int host_vector_bytes = 0;
#elif defined(__AVX512F__)
inline constexpr int host_vector_bytes = 64;
#elif defined(__AVX__)
inline constexpr int host_vector_bytes = 32;
#else
inline constexpr int host_vector_bytes = 16;
#endif

/// In the tests' simulated device, the host runs every kernel in the shape that a GPU gets.
#ifdef LAMINA_SIMULATED_DEVICE
inline constexpr bool simulates_device = true;
#else
inline constexpr bool simulates_device = false;
#endif

template <class Space>
inline constexpr bool runs_on_host =
    Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible;

/// What kernels may know of their backend; each module's tuning.hpp builds on it. It depends on the
/// compiler's target, so no installed header may include it.
template <class Space>
struct Backend {
  static constexpr bool is_device = simulates_device || !runs_on_host<Space>;

  /// Memory that both kernels and the host can reach.
  using PinnedSpace =
      std::conditional_t<runs_on_host<Space>, Kokkos::HostSpace, Kokkos::SharedHostPinnedSpace>;

  /// Elements that one thread works on side by side.
  template <class Real>
  static constexpr int lanes = is_device || host_vector_bytes == 0
                                   ? 1
                                   : host_vector_bytes / static_cast<int>(sizeof(Real));
};

}  // namespace lamina::detail
