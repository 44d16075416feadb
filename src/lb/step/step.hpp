#pragma once

#include "lb/storage/storage.hpp"

#include <span>

namespace lamina::lb::detail {

/// Rows of a block, each as y + z * extent[1], where kernels can read them.
using RowList = std::span<const int>;

/// Streams with the current offset, collides with the velocity of `next`, and moves the clock on.
/// If `rows` are given it updates those alone, and the face buffers must be up to date.
template <class Real, class Space>
void single_step(const Space& exec, FluidStorage<Real, Space>& storage, const Motion& next,
                 const RowList* rows = nullptr);

}  // namespace lamina::lb::detail
