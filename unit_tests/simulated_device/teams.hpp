// A GPU's teams on the host, in place of src/core/teams.hpp. Kokkos's host backends cannot give a
// team hundreds of threads, so here each is a fiber that runs until its next barrier.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <cstring>
#include <functional>
#include <string>

#include "core/policies.hpp"

namespace lamina::detail {

/// What the threads of one team share.
struct SimulatedTeam;

/// One thread's handle on its team, with the members of Kokkos's that the kernels use.
class SimulatedThread {
 public:
  using execution_space = Kokkos::DefaultExecutionSpace;

  SimulatedThread(SimulatedTeam& team, int rank) : team_(team), rank_(rank) {}

  int team_rank() const { return rank_; }
  int team_size() const;
  int league_rank() const;
  void team_barrier() const;
  void team_broadcast(int& value, int root) const;

  const SimulatedThread& team_scratch(int /*level*/) const { return *this; }
  void* get_shmem_aligned(std::size_t bytes, std::size_t alignment) const;

 private:
  SimulatedTeam& team_;
  int rank_;
  mutable std::size_t scratch_used_ = 0;
};

template <class Space>
using Team = SimulatedThread;

/// As with Kokkos 4 on any of the cards.
template <class Space>
std::size_t granted_scratch(int threads) {
  return std::size_t{48} * 1024 - (threads + 3) * sizeof(double);
}

/// Throws, as Kokkos would there, if any of the cards in use cannot run teams of this shape.
void require_launch_on_every_card(const std::string& label, const TeamShape& shape,
                                  unsigned most_threads, unsigned least_teams);

void run_team(const TeamShape& shape, int league_rank,
              const std::function<void(const SimulatedThread&)>& body);

template <class Bounds, Cache TheCache, class Space, class Body>
void launch_teams(const std::string& label, const Space& exec, const TeamShape& shape,
                  const Body& body) {
  require_launch_on_every_card(label, shape, Bounds::maxTperB, Bounds::minBperSM);
  Kokkos::parallel_for(label, Kokkos::RangePolicy<Space>(exec, 0, shape.teams),
                       [&](int team) { run_team(shape, team, std::cref(body)); });
}

}  // namespace lamina::detail
