// The shapes, bounds and hints of a launch.
#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstddef>

#include <lamina/core/index.hpp>

#include "core/backend.hpp"

namespace lamina::detail {

struct TeamShape {
  Index teams = 0;
  int threads = 1;
  std::size_t scratch_bytes = 0;
};

/// `large` leaves to a GPU's first-level cache all the memory that scratch does not need.
enum class Cache { any, large };

/// On the host both levels are ordinary memory, and level 0 is limited to 32 KiB.
template <class Space>
inline constexpr int scratch_level = runs_on_host<Space> ? 1 : 0;

/// No card has larger teams, and every card's multiprocessor holds one this large.
inline constexpr unsigned most_team_threads = 1024;

/// Turing's assembler warns of bounds beyond the threads of its multiprocessors.
#ifdef KOKKOS_ARCH_TURING75
inline constexpr unsigned most_resident_threads = most_team_threads;
#else
inline constexpr unsigned most_resident_threads = 1536;
#endif

/// Kokkos refuses a launch unless the card holds the threads and the scratch of as many teams as
/// the bounds name. The compiler only divides the registers by their product, so name the fewest
/// teams, and leave how many are resident to the card.
constexpr unsigned bound_threads(unsigned threads, unsigned resident) {
  return std::min(threads * std::max(resident, 1U), most_resident_threads);
}
constexpr unsigned bound_teams(unsigned threads, unsigned resident) {
  return resident == 0 ? 0 : ceil_div(bound_threads(threads, resident), most_team_threads);
}

template <unsigned Threads, unsigned Resident>
using TeamBounds = Kokkos::LaunchBounds<bound_threads(Threads, Resident) /
                                            std::max(bound_teams(Threads, Resident), 1U),
                                        bound_teams(Threads, Resident)>;

// Hints are for devices only: adding one to a Serial team policy makes it forget its instance.

/// Without this hint CUDA sends a functor of 512 bytes or more through one constant buffer that
/// all instances share, and waits for its last user.
template <class Policy>
auto light_weight(const Policy& policy) {
  if constexpr (runs_on_host<typename Policy::execution_space>) {
    return policy;
  } else {
    return Kokkos::Experimental::require(policy,
                                         Kokkos::Experimental::WorkItemProperty::HintLightWeight);
  }
}

/// Kokkos chooses the split between cache and scratch only if an occupancy is named.
template <Cache TheCache, class Policy>
auto with_cache(const Policy& policy) {
  if constexpr (TheCache == Cache::any || runs_on_host<typename Policy::execution_space>) {
    return policy;
  } else {
    return Kokkos::Experimental::prefer(policy, Kokkos::Experimental::DesiredOccupancy(100));
  }
}

}  // namespace lamina::detail
