// The shapes of the lattice Boltzmann kernels on each backend.
#pragma once

#include <lamina/lb/node.hpp>

#include "core/backend.hpp"

namespace lamina::lb::detail {

/// How far ahead a CPU thread asks for memory.
inline constexpr int prefetch_bytes = 256;

/// The longest rows for two steps a pass: a team has two threads for each node of a row, and each
/// needs 128 registers in float and 168 in double. The same on every backend, as it guides the
/// axes.
template <class Real>
inline constexpr int longest_tile_row = sizeof(Real) == sizeof(float) ? 256 : 160;

template <class Space>
struct Tuning {
  static constexpr bool is_device = Backend<Space>::is_device;

  /// Threads in a GPU's block.
  static constexpr int team_size = 128;
  static constexpr int packs_per_item = is_device ? 1 : 64;
  /// The nodes of a thread that has no vector lanes.
  template <class Real>
  static constexpr int thread_nodes = is_device ? 8 / sizeof(Real) : 1;
  /// Teams on one multiprocessor. A thread gets 128 registers in float. It gets 168 in double, and
  /// where it draws its noise early: there spills cost more than the lost occupancy.
  template <class Real>
  static constexpr unsigned resident_teams(bool draws_early = false) {
    return sizeof(Real) == sizeof(float) && !draws_early ? 4 : 3;
  }

  /// The nodes of a work item that looks for walls.
  static constexpr int run_nodes = is_device ? 1 : 64;

  /// The threads that write a caller's interleaved field together.
  static constexpr int staging_threads = is_device ? team_size : 1;
  /// The packs that wait for the exchange, next to a face that cuts the rows.
  static constexpr int shell_packs = is_device ? 16 : 1;
  /// Whether steps sweep forwards and backwards in turn.
  static constexpr bool alternates = is_device;
  /// Elements that one work item copies to or from a message.
  static constexpr int copy_length = is_device ? 1 : 1024;

  /// Sampling waits for scattered loads, so it wants many threads.
  static constexpr unsigned sampling_teams = 6;
  /// Small, so that a few thousand points reach all multiprocessors.
  static constexpr int point_team_size = 64;
  /// With fewer nodes a point, one sweep samples them all.
  static constexpr Index dense_nodes_per_point = is_device ? 40 : 160;
  /// Points are sorted if they are this many, on a block too large for the caches.
  static constexpr Index sorts_from_points = 20000;
  static constexpr Index sorts_from_slots = is_device ? 400000 : 20000;

  // Two steps a pass pay on a block too large for the cache, whose rows fill the warps and whose
  // marches are long. It needs so many nodes for each multiprocessor, and more with walls or noise.
  static constexpr Index tiles_from_bytes = 50'000'000;
  template <class Real>
  static constexpr Index tiles_from_nodes = sizeof(Real) == sizeof(float) ? 10'500 : 15'000;
  static constexpr Index ample_nodes = 60'000;
  /// Bytes a second for each multiprocessor, on the H100 where those limits were found.
  static constexpr double bandwidth_share = 25.4e9;
  static constexpr int shortest_tile_row = 40;
  static constexpr int shortest_march = 16;
  static constexpr int warp = 32;
  /// The threads of diamonds that one multiprocessor has registers for.
  template <class Real>
  static constexpr int tile_threads = sizeof(Real) == sizeof(float) ? 512 : 384;

  // The sums over planes: the fewest packs of a worker, and the most workers.
  static constexpr int min_share = is_device ? 2 : 128;
  static constexpr int partial_sums = is_device ? 131072 : 16384;
};

}  // namespace lamina::lb::detail
