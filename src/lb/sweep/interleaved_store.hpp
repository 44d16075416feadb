// A sweep that writes a caller's field whose components are interleaved. Scalar threads that each
// wrote their own node would touch a different memory sector with every word, so a team gathers
// its nodes in scratch memory and writes them out in memory order.
#pragma once

#include <string>

#include "lb/sweep/sweep.hpp"

namespace lamina::lb::detail {

template <class Real, class Space>
struct StagedLanes : ScalarLanes<Real, 1> {
  static constexpr int threads = Tuning<Space>::staging_threads;

  struct Staging {
    Real* nodes[threads];
    Real values[threads * directions];
  };

  const Team<Space>* team;
  Staging* staging;

  template <std::size_t Components>
  KOKKOS_FORCEINLINE_FUNCTION void store_together(
      Real* node, const Kokkos::Array<Index, Components>& component,
      const Kokkos::Array<Real, Components>& values) const {
    constexpr int count = Components;
    const int thread = team->team_rank();
    staging->nodes[thread] = node;
    LAMINA_UNROLL
    for (int i = 0; i < count; ++i)
      *bytes_after(staging->values + thread * count, component[i]) = values[i];
    team->team_barrier();
    LAMINA_UNROLL
    for (int pass = 0; pass < count; ++pass) {
      const unsigned word = pass * threads + thread;
      staging->nodes[word / count][word % count] = staging->values[word];
    }
    team->team_barrier();
  }
};

template <class Real, class Space, class Body>
struct StagedSweep {
  using Lanes = StagedLanes<Real, Space>;

  Body body;
  Numbering numbering;
  Index nodes;
  bool is_transposed;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team<Space>& team) const {
    // Spare threads repeat the last node, which is in their own team, to keep to the barriers.
    const Index item =
        Kokkos::min(Index{team.league_rank()} * Lanes::threads + team.team_rank(), nodes - 1);
    const Point at = numbering(static_cast<int>(item));
    body(Lanes{{at[0], 1}, &team, team_scratch<typename Lanes::Staging>(team, 1)},
         is_transposed ? at[2] : at[1], is_transposed ? at[1] : at[2]);
  }
};

/// Calls body(lanes, y, z) for each pack of a whole block. The body stores to one caller's field.
template <class Real, unsigned MinTeams = 0, class Space, class Body>
void sweep_into(const std::string& label, const Space& exec, const Point& size, Order order,
                bool is_interleaved, const Body& body) {
  if constexpr (Tuning<Space>::staging_threads > 1) {
    using Lanes = StagedLanes<Real, Space>;
    const Index nodes = Index{size[0]} * size[1] * size[2];
    const bool is_transposed = order == Order::transposed;
    if (is_interleaved) {
      return for_each_team<Lanes::threads, MinTeams>(
          label, exec,
          {ceil_div(nodes, Lanes::threads), Lanes::threads,
           scratch_bytes<typename Lanes::Staging>(1)},
          StagedSweep<Real, Space, Body>{body, Numbering(size[0], size[is_transposed ? 2 : 1]),
                                         nodes, is_transposed});
    }
  }
  using Lanes = LanesOf<Real, Space>;
  sweep<Lanes, MinTeams>(label, exec, size, whole<Lanes>(size), order, body);
}

}  // namespace lamina::lb::detail
