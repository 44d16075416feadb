#pragma once

#include "mode_writer.hpp"
#include "team_sums.hpp"

namespace lamina::fourier::detail {

/// Adds up a table with a row for each slice of the particles, and writes the modes. A Slot says
/// how many sums a slot has, and how they give a mode.
template <class Real, class Space, class Slot>
struct CombineSlices {
  static constexpr int team_slots = team_size<Space> > 1 ? 2 : 16;
  using Columns = ColumnSums<Space, team_slots * Slot::sums>;

  KOKKOS_FUNCTION void operator()(const Team<Space>& team) const {
    const Index first = Index{team.league_rank()} * team_slots;
    const auto count = static_cast<int>(Kokkos::min<Index>(Index{team_slots}, slots - first));
    const double* totals = Columns(team)(partials + first * Slot::sums, slices,
                                         row_step(slices, slots * Slot::sums), count * Slot::sums);
    members.write<Slot>(team, targets, first, count, totals);
  }

  void run(const Space& exec) const {
    static const std::string label = "lamina::fourier::combine_slices";
    for_each_team<team_size<Space>>(
        label, exec, {ceil_div(slots, team_slots), team_size<Space>, Columns::scratch}, *this);
  }

  const double* partials;
  Index slots;
  int slices;
  Members members;
  ModeTargets<Real> targets;
};

}  // namespace lamina::fourier::detail
