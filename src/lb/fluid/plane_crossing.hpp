#pragma once

#include <lamina/lb/node.hpp>

#include "lb/storage/geometry.hpp"

namespace lamina::lb::detail {

/// Takes the populations that are about to cross the shear plane into the frame of the image.
template <class Real>
class PlaneCrossing {
 public:
  PlaneCrossing(const Geometry& geometry, double shear_velocity) : row_(geometry.plane_rows()) {
    boost_[geometry.flow / 2] = static_cast<Real>(shear_velocity);
  }

  /// The Galilean shift boosts the mass that would cross at equilibrium. Noise makes another mass
  /// cross, and unless that is boosted too the momentum along the flow walks at random.
  template <bool IsThermal = false, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void shift(Populations<Value>& f, const Moments<Value>& m,
                                         int y) const {
    LAMINA_UNROLL
    for (int side = 0; side < 2; ++side) {
      if (y != row_[side]) continue;
      const int outward = 2 * side - 1;
      const Real along_x = -outward * boost_[0];
      const Real along_z = -outward * boost_[1];
      if constexpr (IsThermal) boost_excess_mass(f, m, outward, along_x, along_z);
      galilean_shift<Real>(f, m, outward, broadcast<Value>(along_x), broadcast<Value>(along_z));
    }
  }

 private:
  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION static void boost_excess_mass(Populations<Value>& f,
                                                            const Moments<Value>& m, int outward,
                                                            Real along_x, Real along_z) {
    Value excess = (Real(-1) / 6) * m.excess - (Real(0.5) * outward) * m.momentum[1];
    LAMINA_UNROLL
    for (int i = 1; i < directions; ++i) {
      if (lattice_velocity(i, 1) == outward) excess += f[i];
    }
    LAMINA_UNROLL
    for (int i = 1; i < directions; ++i) {
      if (lattice_velocity(i, 1) != outward) continue;
      add_multiple<Real>(f[i], lattice_velocity(i, 0), (along_x / 2) * excess);
      add_multiple<Real>(f[i], lattice_velocity(i, 2), (along_z / 2) * excess);
    }
  }

  Kokkos::Array<Real, 2> boost_{};
  Kokkos::Array<int, 2> row_;
};

}  // namespace lamina::lb::detail
