#pragma once

#include <lamina/fourier/forces.hpp>

#include "fourier/waves/phase_coordinates.hpp"

namespace lamina::fourier::detail {

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION void write_to(Real& target, Real value, Write write) {
  target = write == Write::accumulate ? target + value : value;
}

/// b, if it lies in device memory: in the caller's View, or unrounded in the plan's.
template <class Real>
struct DeviceBias {
  KOKKOS_FORCEINLINE_FUNCTION double times(double factor) const {
    if (given != nullptr) return factor * *given;
    return unrounded != nullptr ? factor * *unrounded : factor;
  }

  const Real* given = nullptr;
  const double* unrounded = nullptr;
};

/// What any method of forces is asked for.
template <class Real>
struct ForceRequest {
  /// Whether the virials asked for need a term from each particle.
  bool sums_virials(const PhaseCoordinates<Real>& coordinates) const {
    const bool is_known = coordinates.box_bound && (!per_volume || order_parameter != nullptr);
    return outputs.has_full_virials || outputs.has_upper_virials ||
           (outputs.has_virial && !is_known);
  }

  KOKKOS_FORCEINLINE_FUNCTION Real force_factor(const PhaseCoordinates<Real>& coordinates) const {
    return static_cast<Real>(bias.times(scale * coordinates.wave_unit));
  }

  /// Box-bound phases do not change under strain, so only a factor 1/V is left: W = b s I or 0.
  KOKKOS_FUNCTION void store_box_bound_virial() const {
    const auto diagonal = static_cast<Real>(per_volume ? bias.times(*order_parameter) : 0);
    for (int i = 0; i < 9; ++i)
      write_to(outputs.virial(i / 3, i % 3), i % 4 == 0 ? diagonal : 0, write);
  }

  ForceData<Real> outputs;
  Write write;
  double scale = 1;
  DeviceBias<Real> bias{};   ///< multiplies the scale
  bool per_volume = false;   ///< U carries a factor 1/V, which adds to the virial's diagonal
  double* virial = nullptr;  ///< gets this rank's total as well
  const double* order_parameter = nullptr;  ///< s, if it is known
};

}  // namespace lamina::fourier::detail
