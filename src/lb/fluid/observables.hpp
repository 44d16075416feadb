// Sweeps that stream the populations in without storing them, and look at their moments.
#pragma once

#include <vector>

#include "lb/fluid/caller_fields.hpp"
#include "lb/storage/storage.hpp"

namespace lamina::lb::detail {

/// What sum_planes adds up over the nodes, in the kernels' axes.
namespace sums {
/// The stress is stored as xx, yy, zz, xy, yz, zx.
enum : int {
  excess = 0,
  momentum = 1,
  velocity = 4,
  stress = 7,
  unphysical = 13,
  solid = 14,
  count = 15
};
}  // namespace sums

template <class Real, class Space>
void read_fields(const Space& exec, FluidStorage<Real, Space>& storage,
                 const Hydrodynamics<Real>& fields);

/// Allocates what sum_planes needs.
template <class Real, class Space>
void prepare_plane_sums(const Space& exec, FluidStorage<Real, Space>& storage, int axis);

/// sums::count sums in stored units for each plane of this rank's block normal to `axis` of the
/// kernels' axes. Waits.
template <class Real, class Space>
std::vector<double> sum_planes(const Space& exec, FluidStorage<Real, Space>& storage, int axis);

}  // namespace lamina::lb::detail
