// Teams as Kokkos runs them. The tests' simulated device has a twin of this file.
#pragma once

#include <Kokkos_Core.hpp>
#include <functional>
#include <string>

#include "core/policies.hpp"

namespace lamina::detail {

template <class Space>
using Team = typename Kokkos::TeamPolicy<Space>::member_type;

/// The most fast scratch that a team of this size gets. Kokkos's own figure sets a double aside for
/// each thread of the largest team.
template <class Space>
std::size_t granted_scratch(int threads) {
  return Kokkos::TeamPolicy<Space>::scratch_size_max(scratch_level<Space>) +
         (most_team_threads - threads) * sizeof(double);
}

template <class Bounds, Cache TheCache, class Space, class Body>
void launch_teams(const std::string& label, const Space& exec, const TeamShape& shape,
                  const Body& body) {
  // A CPU's kernels all reach Kokkos as one type, so that its launch is compiled once.
  using HostKernel = std::function<void(const Team<Space>&)>;
  if constexpr (runs_on_host<Space> && !std::is_same_v<Body, HostKernel>) {
    launch_teams<Kokkos::LaunchBounds<>, Cache::any>(label, exec, shape,
                                                     HostKernel(std::cref(body)));
  } else {
    auto policy = with_cache<TheCache>(light_weight(
        Kokkos::TeamPolicy<Space, Bounds>(exec, static_cast<int>(shape.teams), shape.threads)));
    policy.set_scratch_size(scratch_level<Space>, Kokkos::PerTeam(shape.scratch_bytes));
    Kokkos::parallel_for(label, policy, body);
  }
}

}  // namespace lamina::detail
