#pragma once

#include <Kokkos_Core.hpp>
#include <type_traits>

#include <lamina/core/detail/pack.hpp>

/// Expands to EXPAND(Space) for each execution space that the library is compiled for.
#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP) || defined(KOKKOS_ENABLE_SYCL)
#define LAMINA_FOR_EACH_SPACE(EXPAND) \
  EXPAND(Kokkos::DefaultExecutionSpace) EXPAND(Kokkos::DefaultHostExecutionSpace)
#else
#define LAMINA_FOR_EACH_SPACE(EXPAND) EXPAND(Kokkos::DefaultExecutionSpace)
#endif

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

/// The traits table: all that a backend may choose. It depends on the compiler's target, so no
/// installed header may include it.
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

  // reduce
  static constexpr int sum_team_size = is_device ? 256 : 1;
  static constexpr int scale_run_bytes = is_device ? 16 : 16384;

  // fourier
  static constexpr int fourier_team_size = is_device ? 128 : 1;
  static constexpr int fourier_least_batches = is_device ? 1 : 16;  // of particles, in one team
  static constexpr int fourier_tile_width = is_device ? 2 : 1;
  static constexpr int fourier_tile_depth = 3;
  static constexpr int fourier_tiles_per_thread = is_device ? 1 : 128;
  static constexpr int fourier_table_factors = is_device ? 49 : 31;  // odd: no bank conflicts
  template <class Real>
  struct Fourier {
    static constexpr int pick(int cpu, int gpu_float, int gpu_double) {
      return !is_device ? cpu : (sizeof(Real) == 4 ? gpu_float : gpu_double);
    }
    static constexpr int waves_per_team = pick(128, 32, 16);
    static constexpr int table_rows = pick(8, 64, 32);
    // Particles in each lane of a thread.
    static constexpr int mode_batch = pick(4, 12, 8);
    static constexpr int force_batch = pick(2, 4, 4);
    static constexpr int light_force_batch = pick(2, 4, 2);
    static constexpr int virial_batch = pick(2, 4, 2);
    // Teams on one multiprocessor.
    static constexpr int mode_teams = pick(1, 4, 3);
    static constexpr int force_teams = pick(1, 8, 4);
    static constexpr int light_force_teams = pick(1, 10, 6);
    // Forces from fewer waves than this are light: memory bounds them.
    static constexpr int light_force_waves = pick(0, 48, 9);
    // In particle-mode pairs summed directly: ten tiles for a particle, and starting on the tiles.
    static constexpr int ten_tiles_cost = pick(16, 47, 28);
    static constexpr int tiling_cost = pick(50'000, 45'000'000, 11'000'000);
  };

  // lb
  static constexpr int lb_runs_per_item = is_device ? 1 : 64;
  template <class Real>
  static constexpr int lb_thread_nodes = is_device ? 8 / sizeof(Real) : 1;
  static constexpr int lb_staging_threads = is_device ? 128 : 1;
  static constexpr int lb_shell_runs = is_device ? 16 : 1;  // next to a face that cuts the rows
  static constexpr bool lb_alternates = is_device;          // sweeps forwards and backwards in turn
  static constexpr int lb_copy_length = is_device ? 1 : 1024;
  static constexpr int lb_min_share = is_device ? 2 : 128;
  static constexpr int lb_partial_sums = is_device ? 131072 : 16384;

  // gauge
  /// Lanes run along half a lattice row, which is seldom longer than 8 sites.
  template <class Real>
  static constexpr int gauge_lanes = lanes<Real> < 8 ? lanes<Real> : 8;
  static constexpr int gauge_chunk_bytes = is_device ? 16 : 1;
  static constexpr int gauge_team_packs = is_device ? 32 : 1;
  static constexpr int gauge_filling_sites = is_device ? 32768 : 0;
  /// The launch bound that leaves each thread so many 32-bit registers.
  static constexpr int gauge_threads_with(int registers) {
    return is_device ? 512 / registers * 128 : 1;
  }
};

}  // namespace lamina::detail
