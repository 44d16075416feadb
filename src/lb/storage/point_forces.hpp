// The forces that points have spread for the next step. Each node heads a list of its shares, so
// the work follows the number of points. A list's order differs from run to run; its sum, in fixed
// point, does not.
#pragma once

#include <cmath>
#include <cstdint>

#include "core/device_array.hpp"
#include "lb/grid/numbering.hpp"

namespace lamina::lb::detail {

/// What one point puts on one node, in stored units.
template <class Real>
struct alignas(4 * sizeof(Real)) Share {
  Vector<Real> force;
  /// The next share of the node, counted from 1; 0 ends the list. A share on a solid node is in no
  /// list, and has minus the body's label here.
  std::int32_t next;
};

/// Forces as whole numbers.
struct FixedForces {
  explicit FixedForces(double rest_density)
      : unit(std::ldexp(1.0, std::ilogb(rest_density) - 54)),
        per_unit(1 / unit),
        largest(0x1p57 * unit) {}

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t operator()(double force) const {
    return static_cast<std::int64_t>(Kokkos::nearbyint(force * per_unit));
  }

  double unit;
  double per_unit;
  /// Of one point: 4 to 8 times the density, far more than a fluid survives.
  double largest;
};

template <class Real, class Space>
struct PointForces {
  static constexpr Index most_shares = std::numeric_limits<std::int32_t>::max();

  /// The first share of each slot. A step leaves them all at 0.
  DeviceArray<std::int32_t, Space> heads;
  DeviceArray<Share<Real>, Space> shares;
  /// The shares that wait for the next step, or else those of the last.
  Index count = 0;
  bool are_waiting = false;

  void end_step() {
    if (!are_waiting) count = 0;
    are_waiting = false;
  }
  Index bytes() const { return heads.bytes() + shares.bytes(); }
};

}  // namespace lamina::lb::detail
