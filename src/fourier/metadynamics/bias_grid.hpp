// The bias of metadynamics as a kernel sees it: U and dU/ds on a grid, and the walls outside.
#pragma once

#include <lamina/fourier/metadynamics.hpp>

namespace lamina::fourier::detail {

struct BiasValue {
  double energy;
  double slope;
};

struct BiasGrid {
  BiasValue* values;
  Index nodes;
  double s_min;
  double s_max;
  double sigma;
  double wall_stiffness;

  KOKKOS_FUNCTION double spacing() const {
    return (s_max - s_min) / static_cast<double>(nodes - 1);
  }
  KOKKOS_FUNCTION double s_at(Index node) const {
    return s_min + static_cast<double>(node) * spacing();
  }
  KOKKOS_FUNCTION bool covers(double s) const { return s >= s_min && s <= s_max; }

  /// A hill and its mirror images in both edges, without which the edges gather an error that grows
  /// without bound.
  KOKKOS_FUNCTION Kokkos::Array<double, 3> images_of(double center) const {
    return {center, 2 * s_min - center, 2 * s_max - center};
  }

  KOKKOS_FUNCTION void add_hill(Index node, double center, double height) const {
    const Kokkos::Array<double, 3> images = images_of(center);
    for (int i = 0; i < 3; ++i) {
      const double distance = (s_at(node) - images[i]) / sigma;
      const double energy = height * Kokkos::exp(-distance * distance / 2);
      values[node].energy += energy;
      values[node].slope -= energy * distance / sigma;
    }
  }

  /// The cubic Hermite interpolant, so that the slope is exactly that of the energy. NaN stays NaN.
  KOKKOS_FUNCTION BiasValue at(double s) const {
    if (!covers(s)) {
      const double beyond = s - (s < s_min ? s_min : s_max);
      return {values[s < s_min ? 0 : nodes - 1].energy + wall_stiffness * beyond * beyond / 2,
              wall_stiffness * beyond};
    }
    const double position = (s - s_min) / spacing();
    const Index node = Kokkos::min(static_cast<Index>(position), nodes - 2);
    const double t = position - static_cast<double>(node);
    const BiasValue left = values[node];
    const BiasValue right = values[node + 1];
    const double rise = right.energy - left.energy;
    const double linear = left.slope * spacing();
    const double cubic = linear + right.slope * spacing() - 2 * rise;
    const double quadratic = rise - linear - cubic;
    return {left.energy + t * (linear + t * (quadratic + t * cubic)),
            (linear + t * (2 * quadratic + 3 * t * cubic)) / spacing()};
  }
};

}  // namespace lamina::fourier::detail
