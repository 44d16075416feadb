#pragma once

#include "lb/storage/storage.hpp"

namespace lamina::lb::detail {

/// Streams with the current offset and collides with the shear velocity given.
template <class Real, class Space>
void stream_and_collide(const Space& exec, FluidStorage<Real, Space>& storage,
                        double shear_velocity);

}  // namespace lamina::lb::detail
