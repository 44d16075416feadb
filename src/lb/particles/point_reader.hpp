#pragma once

#include "lb/grid/any_array.hpp"
#include "lb/particles/faults.hpp"
#include "lb/particles/stencil.hpp"

namespace lamina::lb::detail {

/// One point, in the kernels' axes.
struct alignas(16) PointData {
  Vector<double> position;
  /// A particle's velocity half a step on, without the drag; or a bare point's force.
  Vector<double> load;
  double friction;
  double inverse_mass;
  std::uint64_t tag;
  /// In the caller's arrays.
  std::int32_t index;
  Fault fault;
};

/// The caller's arrays. Bare points have no velocities, and may have no forces.
struct PointReader {
  Index count = 0;
  AnyArray<2> positions, velocities, forces;
  AnyArray<1> masses, frictions, tags;
  double shared_mass = 0;
  double shared_friction = 0;
  /// The caller's component for each of the kernels' axes.
  Point component{};
  /// If not null, the same points in the order of their nodes.
  const PointData* sorted = nullptr;

  KOKKOS_FORCEINLINE_FUNCTION Vector<double> position(Index i) const {
    return sorted != nullptr ? sorted[i].position : vector_at(positions, i);
  }

  KOKKOS_FORCEINLINE_FUNCTION PointData operator()(Index i) const {
    if (sorted != nullptr) return sorted[i];
    const Vector<double> force = forces.is_given() ? vector_at(forces, i) : Vector<double>{};
    PointData point{vector_at(positions, i),
                    force,
                    0,
                    0,
                    tags.is_given() ? integer_at(tags, i) : static_cast<std::uint64_t>(i),
                    static_cast<std::int32_t>(i),
                    Fault::none};
    if (velocities.is_given()) {
      const double mass = masses.is_given() ? real_at(masses, i) : shared_mass;
      const Vector<double> velocity = vector_at(velocities, i);
      point.friction = frictions.is_given() ? real_at(frictions, i) : shared_friction;
      point.inverse_mass = 1 / mass;
      for (int a = 0; a < 3; ++a)
        point.load[a] = Kokkos::fma(point.inverse_mass / 2, force[a], velocity[a]);
      if (!(point.friction >= 0 && is_finite(point.friction))) point.fault = Fault::friction;
      if (!(mass > 0 && is_finite(point.inverse_mass))) point.fault = Fault::mass;
      if (!all_finite(velocity)) point.fault = Fault::velocity;
    }
    if (!all_finite(force)) point.fault = Fault::force;
    if (!Stencil::reaches(point.position)) point.fault = Fault::position;
    return point;
  }

  KOKKOS_FORCEINLINE_FUNCTION Vector<double> vector_at(const AnyArray<2>& array, Index i) const {
    // One branch, so that the three loads do not wait for each other.
    const auto read = [&](const auto& typed) -> Vector<double> {
      return {typed(i, component[0]), typed(i, component[1]), typed(i, component[2])};
    };
    return array.bytes == sizeof(float) ? read(array.as<float>()) : read(array.as<double>());
  }
  KOKKOS_FORCEINLINE_FUNCTION void set_vector(const AnyArray<2>& array, Index i,
                                              const Vector<double>& value) const {
    LAMINA_UNROLL
    for (int a = 0; a < 3; ++a) set_real(array, value[a], i, component[a]);
  }

  KOKKOS_FORCEINLINE_FUNCTION static bool all_finite(const Vector<double>& v) {
    return is_finite(v[0]) && is_finite(v[1]) && is_finite(v[2]);
  }
};

}  // namespace lamina::lb::detail
