// The shapes of the gauge kernels on each backend.
#pragma once

#include <algorithm>

#include <lamina/gauge/force.hpp>

#include "core/backend.hpp"

namespace lamina::gauge::detail {

template <class Space>
struct Tuning {
  static constexpr bool is_device = Backend<Space>::is_device;

  /// Lanes lie along half a lattice row, which is seldom longer than 8 sites.
  template <class Real>
  static constexpr int lanes = std::min(Backend<Space>::template lanes<Real>, 8);
  /// The reals of a link that lie side by side.
  static constexpr int chunk_bytes = is_device ? 16 : 1;
  /// Neighbouring packs that the threads of a team work on in step.
  static constexpr int team_packs = is_device ? 32 : 1;
  /// A smaller lattice cannot fill the hardware with one thread for each site.
  static constexpr int filling_sites = is_device ? 32768 : 0;

  /// The launch bound that leaves each thread so many 32-bit registers.
  static constexpr int threads_with(int registers) { return is_device ? 512 / registers * 128 : 1; }
};

/// What a GPU thread needs for one task of the force, without spills.
template <class Real>
constexpr int pair_registers(Scheme scheme) {
  if (sizeof(Real) == sizeof(double)) return scheme == Scheme::action ? 168 : 255;
  if (scheme == Scheme::action) return 96;
  return scheme == Scheme::general ? 128 : 168;
}

template <class Real>
inline constexpr int plane_registers = sizeof(Real) == sizeof(float) ? 128 : 255;

template <class Real>
inline constexpr int star_registers = sizeof(Real) == sizeof(float) ? 80 : 168;

template <class Real>
inline constexpr int smearing_registers = sizeof(Real) == sizeof(float) ? 96 : 168;

/// The teams of a sum over sites that share a multiprocessor.
template <class Real>
inline constexpr unsigned summing_teams = sizeof(Real) == sizeof(float) ? 2 : 1;

}  // namespace lamina::gauge::detail
