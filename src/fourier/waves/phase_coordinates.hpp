#pragma once

#include <algorithm>
#include <cmath>

#include <lamina/core/scalar.hpp>
#include <lamina/fourier/detail/mode_list.hpp>
#include <lamina/fourier/phase.hpp>

#include "core/simd/wide.hpp"
#include "fourier/waves/followed_box.hpp"

namespace lamina::fourier::detail {

/// A phase in turns is `along` · f + `extra`, for a particle with coordinates f.
template <class Real>
struct alignas(wide_bytes) Wave {
  Real along[3];
  Real extra;
};

template <class Real>
Wave<Real> to_wave(const Vector& along, double extra) {
  return {{static_cast<Real>(along[0]), static_cast<Real>(along[1]), static_cast<Real>(along[2])},
          static_cast<Real>(extra)};
}

/// What the direct sums need of a wave for its force.
template <class Real>
struct ForceWave {
  Wave<Real> phase;
  Wave<Real> push;  ///< the wave times its magnitude, and the magnitude
};

template <class Real, class V>
KOKKOS_FORCEINLINE_FUNCTION V dot(const Real (&a)[3], const V (&b)[3]) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// The coordinates f in which a listed vector's phase is its dot product with f, in turns:
/// fractional coordinates for Miller indices, and r / 2π for fixed wave vectors.
template <class Real>
struct PhaseCoordinates {
  /// Throws if Real cannot hold the wave vectors.
  PhaseCoordinates(const char* function, const FollowedBox& box, const ModeList& modes)
      : box_bound(modes.box_bound) {
    constexpr double turn = 1 / two_pi<double>;
    const Matrix linear =
        box_bound ? box.to_fractional() : Matrix{{{turn, 0, 0}, {0, turn, 0}, {0, 0, turn}}};
    double largest_entry = 0;
    for (int i = 0; i < 9; ++i)
      largest_entry = std::max(largest_entry, std::abs(linear[i / 3][i % 3]));
    const double longest_wave_vector = two_pi<double> * largest_entry * modes.largest_component;
    require(fits_in<Real>(largest_entry) && fits_in<Real>(longest_wave_vector), function,
            box_bound ? "the box's wave vectors" : "vectors", longest_wave_vector,
            "must be finite in this precision");
    constexpr int safe_exponent = 100;
    wave_unit = modes.largest_component == 0
                    ? 1
                    : std::ldexp(1.0, std::clamp(std::ilogb(longest_wave_vector), -safe_exponent,
                                                 safe_exponent));

    for (int i = 0; i < 3; ++i) {
      double at_origin = 0;
      for (int axis = 0; axis < 3; ++axis) {
        from_position[i][axis] = static_cast<Real>(linear[i][axis]);
        to_wave_vector[axis][i] = static_cast<Real>(two_pi<double> * linear[i][axis] / wave_unit);
        at_origin += linear[i][axis] * box.box().origin()[axis];
      }
      at_zero[i] = box_bound ? static_cast<Real>(std::round(at_origin) - at_origin) : 0;
    }
  }

  template <class V, int Count>
  KOKKOS_FORCEINLINE_FUNCTION void of(V (&f)[Count][3], const V (&position)[Count][3]) const {
    LAMINA_UNROLL
    for (int i = 0; i < 3 * Count; ++i) {
      const Real(&row)[3] = from_position[i % 3];
      const V(&r)[3] = position[i / 3];
      f[i / 3][i % 3] = at_zero[i % 3] + row[0] * r[0] + row[1] * r[1] + row[2] * r[2];
    }
    if (!box_bound) return;
    LAMINA_UNROLL
    for (int i = 0; i < 3 * Count; ++i) f[i / 3][i % 3] = wrap(f[i / 3][i % 3]);
  }

  Real from_position[3][3];
  /// f at r = 0.
  Real at_zero[3];
  /// Gives q in `wave_unit`s.
  Real to_wave_vector[3][3];
  /// A power of two near the longest q. With it a force's factor has the size of the force itself,
  /// and so fits a float in any system of units.
  double wave_unit;
  bool box_bound;
};

}  // namespace lamina::fourier::detail
