// The shapes of the Fourier kernels on each backend, and the costs by which a plan picks a method.
#pragma once

#include <lamina/fourier/particles.hpp>

#include "core/backend.hpp"

namespace lamina::fourier::detail {

template <class Space>
inline constexpr int team_size = Backend<Space>::is_device ? 128 : 1;

/// The particles that one thread works on side by side.
template <class Real, class Space>
using Value = Pack<Real, Backend<Space>::template lanes<Real>>;

template <class Real, class Space>
struct Tuning {
  static constexpr int pick(int cpu, int gpu_float, int gpu_double) {
    return !Backend<Space>::is_device ? cpu : (sizeof(Real) == 4 ? gpu_float : gpu_double);
  }

  /// Of particles, in one team.
  static constexpr int least_batches = pick(16, 1, 1);
  static constexpr int waves_per_team = pick(128, 32, 16);

  // Particles in each lane of a thread.
  static constexpr int mode_batch = pick(4, 12, 8);
  static constexpr int force_batch = pick(2, 4, 4);
  static constexpr int light_force_batch = pick(2, 4, 2);
  static constexpr int virial_batch = pick(2, 4, 2);

  // Teams on one multiprocessor.
  static constexpr int mode_teams = pick(1, 4, 3);
  static constexpr int force_teams = pick(1, 8, 4);
  static constexpr int light_force_teams = pick(1, 10, 6);
  static constexpr int virial_teams = 4;

  /// Forces from fewer waves than this are light: memory bounds them.
  static constexpr int light_force_waves = pick(0, 48, 9);

  // The separable method.
  static constexpr int tile_width = pick(1, 2, 2);
  static constexpr int tile_depth = 3;
  static constexpr int tiles_per_thread = pick(128, 1, 1);
  static constexpr int table_rows = pick(8, 64, 32);
  static constexpr int table_factors = pick(31, 49, 49);  // odd: no bank conflicts
};

/// Up to here the direct sums serve any list, as they are the most exact and need no set-up.
inline constexpr Index few_particles = 100;

/// The nanoseconds of a method that sums each particle with each of its items: waves, or tiles.
/// They were fitted on an H100, and on two cores with AVX-512. Only their ratios matter.
struct PairCosts {
  double of(Index particles, double items) const {
    return call + items * item + (items * pair + particle) * static_cast<double>(particles);
  }

  double call, item, pair, particle;
};

template <class Real, class Space>
struct Costs {
  static constexpr PairCosts pick(PairCosts cpu_float, PairCosts cpu_double, PairCosts gpu_float,
                                  PairCosts gpu_double) {
    if (Backend<Space>::is_device) return sizeof(Real) == 4 ? gpu_float : gpu_double;
    return sizeof(Real) == 4 ? cpu_float : cpu_double;
  }

  static constexpr PairCosts direct_modes =
      pick({700, 35, 0.108, 0.6}, {3500, 230, 0.30, 0.9}, {10e3, 0.24, 0.00064, 0.003},
           {10e3, 2, 0.002, 0.007});
  static constexpr PairCosts separable_modes = pick({12e3, 200, 0.19, 0.1}, {13e3, 300, 0.38, 1.1},
                                                    {24e3, 5, 0.003, 0}, {17e3, 5, 0.0058, 0});
  static constexpr PairCosts direct_forces =
      pick({2200, 105, 0.073, 1.1}, {4700, 180, 0.21, 2.1}, {10e3, 4.2, 0.00042, 0.004},
           {10e3, 8, 0.00133, 0.008});
};

/// Teams that fill a GPU with `resident` on each multiprocessor, of about 2048 threads. On a CPU it
/// is a constant, so that the order of addition does not depend on the number of threads.
template <class Space>
Index busy_teams(const Space& exec, int resident) {
  return Backend<Space>::is_device ? Index{resident} * ceil_div(exec.concurrency(), 2048) : 512;
}

}  // namespace lamina::fourier::detail
