#pragma once

#include <string_view>
#include <vector>

#include "lb/storage/storage.hpp"

namespace lamina::lb::detail {

/// Throws if solids lie at the plane while the images are apart, or move.
template <class Real, class Space>
void check_plane_is_clear(std::string_view function, const WallField<Real, Space>& walls,
                          const Geometry& geometry, double offset, double shear_velocity) {
  if (!walls.touches_plane) return;
  constexpr const char* reason =
      "with shear or an offset, no solid may lie in the first or the last row along the gradient";
  require(shear_velocity == 0, function, "shear velocity", shear_velocity, reason);
  require(std::fmod(offset, static_cast<double>(geometry.size[geometry.flow])) == 0, function,
          "offset", offset, reason);
}

/// Collective; waits. The arrays are in the caller's axes, and their extents have been checked.
/// Without labels there will be no walls. If it throws, the walls stay as they were.
template <class Real, class Space>
void replace_wall_field(std::string_view function, const Space& exec,
                        FluidStorage<Real, Space>& storage, const AnyArray<3>& labels,
                        const Strided<const Real, 4>* velocity);

template <class Real, class Space>
void export_labels(const Space& exec, const FluidStorage<Real, Space>& storage,
                   const AnyArray<3>& labels);

/// Collective; waits.
template <class Real, class Space>
std::vector<WallForce> sum_wall_forces(std::string_view function, const Space& exec,
                                       FluidStorage<Real, Space>& storage);

}  // namespace lamina::lb::detail
