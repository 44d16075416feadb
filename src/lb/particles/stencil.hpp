// The eight nodes around a point, which may lie in any Lees-Edwards image.
#pragma once

#include <cmath>

#include "lb/storage/geometry.hpp"

namespace lamina::lb::detail {

inline constexpr int corners = 8;

struct Corner {
  /// In the whole grid.
  Vector<Index> node;
  double weight;
  /// How many boxes up the gradient the node's image lies.
  double image;
};

class Stencil {
 public:
  /// Coordinates must be smaller than this.
  static constexpr double farthest = 0x1p31;

  Stencil(const Geometry& geometry, double offset)
      : flow_(geometry.flow),
        offset_(std::fmod(offset, static_cast<double>(std::max<Index>(geometry.size[flow_], 1)))),
        pitch_(geometry.pitch),
        extent_(geometry.extent) {
    for (int a = 0; a < 3; ++a) {
      size_[a] = static_cast<double>(geometry.size[a]);
      per_size_[a] = 1 / size_[a];
      origin_[a] = geometry.block.origin[a];
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static bool reaches(const Vector<double>& position) {
    return Kokkos::abs(position[0]) < farthest && Kokkos::abs(position[1]) < farthest &&
           Kokkos::abs(position[2]) < farthest;
  }

  /// Bit a of `which` chooses the upper node along axis a.
  KOKKOS_FORCEINLINE_FUNCTION Corner corner(const Vector<double>& position, int which) const {
    const OnAxis y = along(1, position[1], which);
    // Two kernels must find the same node, so no rounding is left to the compiler.
    const auto in_image = [&](int a) {
      return Kokkos::fma(-y.laps, a == flow_ ? offset_ : 0.0, position[a]);
    };
    const OnAxis x = along(0, in_image(0), which);
    const OnAxis z = along(2, in_image(2), which);
    return {{x.node, y.node, z.node}, x.weight * y.weight * z.weight, y.laps};
  }

  KOKKOS_FORCEINLINE_FUNCTION bool is_in_block(const Vector<Index>& node) const {
    const auto holds = [&](int a) {
      return static_cast<std::uint64_t>(node[a] - origin_[a]) <
             static_cast<std::uint64_t>(extent_[a]);
    };
    return holds(0) && holds(1) && holds(2);
  }
  KOKKOS_FORCEINLINE_FUNCTION Point in_block(const Vector<Index>& node) const {
    const auto local = [&](int a) { return static_cast<int>(node[a] - origin_[a]); };
    return {local(0), local(1), local(2)};
  }
  KOKKOS_FORCEINLINE_FUNCTION Index slot(const Point& node) const {
    return offset(node[0], node[1], node[2], pitch_, extent_[1]);
  }

  KOKKOS_FORCEINLINE_FUNCTION int flow() const { return flow_; }

 private:
  struct OnAxis {
    Index node;
    double weight;
    double laps;
  };

  KOKKOS_FORCEINLINE_FUNCTION OnAxis along(int axis, double coordinate, int which) const {
    const bool is_upper = (which >> axis & 1) != 0;
    const double lower = Kokkos::floor(coordinate - 0.5);
    const double beyond = coordinate - 0.5 - lower;
    const double unwrapped = lower + (is_upper ? 1 : 0);
    // The half keeps the product far from a whole number, so its rounding does not matter.
    const double laps = Kokkos::floor((unwrapped + 0.5) * per_size_[axis]);
    return {static_cast<Index>(unwrapped - laps * size_[axis]), is_upper ? beyond : 1 - beyond,
            laps};
  }

  int flow_;
  double offset_;
  int pitch_;
  Point extent_;
  Vector<double> size_{};
  Vector<double> per_size_{};
  Vector<Index> origin_{};
};

}  // namespace lamina::lb::detail
