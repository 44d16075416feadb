#pragma once

#include "lb/storage/storage.hpp"

namespace lamina::lb::detail {

/// Makes one step for each of storage.coming_motions.
template <class Real, class Space>
void make_planned_steps(const Space& exec, FluidStorage<Real, Space>& storage);

}  // namespace lamina::lb::detail
