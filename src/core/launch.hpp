#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <functional>
#include <string>

#include <lamina/core/index.hpp>

#include "core/backend.hpp"
#include "core/device_array.hpp"
#include "core/policies.hpp"
#ifdef LAMINA_SIMULATED_DEVICE
#include "simulated_device/teams.hpp"
#else
#include "core/teams.hpp"
#endif

namespace lamina::detail {

/// Gives each of a CPU's threads one stretch of [0, count). All kernels share this function, so
/// that Kokkos's launch is compiled once.
template <class Space>
void for_each_stretch(const std::string& label, const Space& exec, Index count,
                      const std::function<void(Index, Index)>& run) {
  const int threads = exec.concurrency();
  Kokkos::parallel_for(label, Kokkos::RangePolicy<Space>(exec, 0, threads), [&](Index thread) {
    run(count * thread / threads, count * (thread + 1) / threads);
  });
}

/// Runs body(i) for i in [0, count). The bounds are those of Kokkos::LaunchBounds.
template <unsigned MaxThreads = 0, unsigned MinTeams = 0, class Space, class Body>
void for_each(const std::string& label, const Space& exec, Index count, const Body& body) {
  static_assert(MaxThreads * MinTeams <= most_team_threads,
                "the smallest card could not launch it");
  if (count <= 0) return;
  if constexpr (runs_on_host<Space>) {
    for_each_stretch(label, exec, count, [&body](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) body(i);
    });
  } else {
    using Policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>,
                                       Kokkos::LaunchBounds<MaxThreads, MinTeams>>;
    Kokkos::parallel_for(label, light_weight(Policy(exec, 0, count)), body);
  }
}

/// Runs body(team) for each team, with fast scratch. A GPU thread gets few enough registers
/// for `Resident` teams of `Threads` to share a multiprocessor, if the card has room for them.
template <unsigned Threads = 0, unsigned Resident = 0, Cache TheCache = Cache::any, class Space,
          class Body>
void for_each_team(const std::string& label, const Space& exec, const TeamShape& shape,
                   const Body& body) {
  if (shape.teams > 0)
    launch_teams<TeamBounds<Threads, Resident>, TheCache>(label, exec, shape, body);
}

/// Scratch to ask for, so that team_scratch<T>(team, count) succeeds.
template <class T>
constexpr std::size_t scratch_bytes(std::size_t count) {
  return count * sizeof(T) + alignof(T);
}

template <class T, class Member>
KOKKOS_FORCEINLINE_FUNCTION T* team_scratch(const Member& team, std::size_t count) {
  constexpr int level = scratch_level<typename Member::execution_space>;
  return static_cast<T*>(team.team_scratch(level).get_shmem_aligned(count * sizeof(T), alignof(T)));
}

/// True in the whole of exactly one of `teams` teams, the last to call, which then sees all that
/// the others wrote before calling. `arrivals` starts at 0 and is left at 0.
template <class Member>
KOKKOS_FORCEINLINE_FUNCTION bool is_last_team(const Member& team, unsigned* arrivals,
                                              unsigned teams) {
  int is_last = 0;
  team.team_barrier();
  if (team.team_rank() == 0) {
    Kokkos::memory_fence();
    is_last = Kokkos::atomic_fetch_add(arrivals, 1U) == teams - 1 ? 1 : 0;
    if (is_last != 0) {
      Kokkos::atomic_store(arrivals, 0U);
      Kokkos::memory_fence();
    }
  }
  team.team_broadcast(is_last, 0);
  return is_last != 0;
}

}  // namespace lamina::detail
