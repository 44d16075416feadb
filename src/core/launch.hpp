#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <string>

#include <lamina/core/index.hpp>

#include "core/backend.hpp"

namespace lamina::detail {

// Hints are for devices only: adding one to a Serial team policy makes it forget its instance.

/// Without this hint CUDA sends a functor of 512 bytes or more through one constant buffer that
/// all instances share, and waits for its last user.
template <class Policy>
auto light_weight(const Policy& policy) {
  if constexpr (Backend<typename Policy::execution_space>::is_device) {
    return Kokkos::Experimental::require(policy,
                                         Kokkos::Experimental::WorkItemProperty::HintLightWeight);
  } else {
    return policy;
  }
}

/// Naming an occupancy makes Kokkos leave to the cache all memory that scratch does not need.
template <class Policy>
auto with_large_cache(const Policy& policy) {
  if constexpr (Backend<typename Policy::execution_space>::is_device) {
    return Kokkos::Experimental::prefer(policy, Kokkos::Experimental::DesiredOccupancy(100));
  } else {
    return policy;
  }
}

/// Runs body(i) for i in [0, count). The bounds are those of Kokkos::LaunchBounds.
template <unsigned MaxThreads = 0, unsigned MinTeams = 0, class Space, class Body>
void for_each(const std::string& label, const Space& exec, Index count, const Body& body) {
  if (count <= 0) return;
  using Policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>,
                                     Kokkos::LaunchBounds<MaxThreads, MinTeams>>;
  Kokkos::parallel_for(label, light_weight(Policy(exec, 0, count)), body);
}

template <class Space>
using Team = typename Kokkos::TeamPolicy<Space>::member_type;

struct TeamShape {
  Index teams = 0;
  int threads = 1;
  std::size_t scratch_bytes = 0;
  int vector_length = 1;
};

/// Runs body(team) for each team, with level-0 scratch.
template <unsigned MaxThreads = 0, unsigned MinTeams = 0, class Space, class Body>
void for_each_team(const std::string& label, const Space& exec, const TeamShape& shape,
                   const Body& body) {
  if (shape.teams <= 0) return;
  auto policy = light_weight(Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<MaxThreads, MinTeams>>(
      exec, static_cast<int>(shape.teams), shape.threads, shape.vector_length));
  policy.set_scratch_size(0, Kokkos::PerTeam(shape.scratch_bytes));
  Kokkos::parallel_for(label, policy, body);
}

/// Scratch to ask for, so that team_scratch<T>(team, count) succeeds.
template <class T>
constexpr std::size_t scratch_bytes(std::size_t count) {
  return count * sizeof(T) + alignof(T);
}

template <class T, class Member>
KOKKOS_FORCEINLINE_FUNCTION T* team_scratch(const Member& team, std::size_t count) {
  return static_cast<T*>(team.team_shmem().get_shmem_aligned(count * sizeof(T), alignof(T)));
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

/// An uninitialised View in the memory of `exec`.
template <class T, class Space>
Kokkos::View<T*, typename Space::memory_space> allocate(const std::string& label, const Space& exec,
                                                        Index count) {
  return Kokkos::View<T*, typename Space::memory_space>(
      Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, label),
      static_cast<std::size_t>(count));
}

/// Uninitialised memory that both the host and kernels on Space can reach.
template <class T, class Space>
using PinnedView = Kokkos::View<T*, typename Backend<Space>::PinnedSpace>;

template <class T, class Space>
PinnedView<T, Space> allocate_pinned(const std::string& label, Index count) {
  return PinnedView<T, Space>(Kokkos::view_alloc(Kokkos::WithoutInitializing, label),
                              static_cast<std::size_t>(count));
}

}  // namespace lamina::detail
