#pragma once

#include <lamina/lb/node.hpp>

namespace lamina::lb::detail {

/// Takes the populations that are about to cross the shear plane into the frame of the image.
template <class Real>
class PlaneCrossing {
 public:
  /// `rows` are the bottom and the top row of the grid, or -1 where the sweep has none. `flow` is 0
  /// or 2.
  PlaneCrossing(const Kokkos::Array<int, 2>& rows, int flow, double shear_velocity) : row_(rows) {
    boost_[flow / 2] = static_cast<Real>(shear_velocity);
  }

  /// For nodes of row y. The Galilean shift boosts the mass that would cross at equilibrium. Noise
  /// makes another mass cross, and unless that is boosted too the momentum along the flow walks at
  /// random.
  template <bool IsThermal = false, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void shift(Populations<Value>& f, const Moments<Value>& m,
                                         int y) const {
    shift_rows<IsThermal>(f, m, y, 1,
                          [](Real boost, int /*row*/) { return broadcast<Value>(boost); });
  }

  /// For nodes of `count` rows. in_row(boost, k) is `boost` for the nodes of row `first` + k, and 0
  /// for the others.
  template <bool IsThermal = false, class Value, class InRow>
  KOKKOS_FORCEINLINE_FUNCTION void shift_rows(Populations<Value>& f, const Moments<Value>& m,
                                              int first, int count, const InRow& in_row) const {
    LAMINA_UNROLL
    for (int side = 0; side < 2; ++side) {
      const int row = row_[side] - first;
      if (row < 0 || row >= count) continue;
      const int outward = 2 * side - 1;
      const Value along_x = in_row(-outward * boost_[0], row);
      const Value along_z = in_row(-outward * boost_[1], row);
      if constexpr (IsThermal) boost_excess_mass(f, m, outward, along_x, along_z);
      galilean_shift<Real>(f, m, outward, along_x, along_z);
    }
  }

 private:
  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION static void boost_excess_mass(Populations<Value>& f,
                                                            const Moments<Value>& m, int outward,
                                                            const Value& along_x,
                                                            const Value& along_z) {
    Value excess = (Real(-1) / 6) * m.excess - (Real(0.5) * outward) * m.momentum[1];
    LAMINA_UNROLL
    for (int i = 1; i < directions; ++i) {
      if (lattice_velocity(i, 1) == outward) excess += f[i];
    }
    LAMINA_UNROLL
    for (int i = 1; i < directions; ++i) {
      if (lattice_velocity(i, 1) != outward) continue;
      add_multiple<Real>(f[i], lattice_velocity(i, 0), (Real(0.5) * along_x) * excess);
      add_multiple<Real>(f[i], lattice_velocity(i, 2), (Real(0.5) * along_z) * excess);
    }
  }

  Kokkos::Array<Real, 2> boost_{};
  Kokkos::Array<int, 2> row_;
};

}  // namespace lamina::lb::detail
