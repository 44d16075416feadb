#pragma once

#include "fourier/grid/tile.hpp"

namespace lamina::fourier::detail {

/// Replaces each binned particle by what the nodes give at its place: as its position the slopes
/// along the grid's axes, and as its amplitude the value.
template <class Real, class Space>
void gather(const Space& exec, const BinnedParticles<Real, Space>& binned, const Real* nodes,
            const GridShape& shape, const Window& window);

}  // namespace lamina::fourier::detail
