// Makes the steps of a call: two a pass where that pays, and otherwise one.
#pragma once

#include <memory>

#include "lb/step/step.hpp"
#include "lb/step/tiling.hpp"

namespace lamina::lb::detail {

template <class Space>
struct TwoStepPlan {
  std::array<Tiles, 2> phases;
  /// Those of RowsLeft, in `memory`.
  RowList first;
  std::array<RowList, 2> middle, between, last;
  DeviceArray<int, Space> memory;
  /// With more work than this, single steps are as fast.
  Extra heaviest = Extra::none;
};

/// Gives the storage a plan if two steps a pass can pay on its block. Tests name a number of teams,
/// to get one wherever it can run. Waits.
template <class Real, class Space>
void plan_two_steps(const Space& exec, FluidStorage<Real, Space>& storage, int forced_teams = 0);

/// Makes one step for each of storage.coming_motions.
template <class Real, class Space>
void make_planned_steps(const Space& exec, FluidStorage<Real, Space>& storage);

}  // namespace lamina::lb::detail
