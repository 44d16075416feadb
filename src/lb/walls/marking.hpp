// Visits the nodes of a shape, in the caller's axes.
#pragma once

#include <cmath>

#include <lamina/lb/shapes.hpp>

#include "core/launch.hpp"
#include "lb/grid/any_array.hpp"
#include "lb/grid/checks.hpp"
#include "lb/grid/numbering.hpp"

namespace lamina::lb::detail {

inline void check_shape(std::string_view function, const Shape& shape) {
  const auto is_moderate = [](double x) { return std::abs(x) <= 0x1p40; };
  require(std::ranges::all_of(shape.center, is_moderate), function, "center", shape.center,
          "must be finite and within 2^40");
  require(shape.radius >= 0 && is_moderate(shape.radius), function, "radius", shape.radius,
          "must be from 0 to 2^40");
  const bool needs_normal = shape.kind == Shape::Kind::half_space;
  require(std::ranges::all_of(shape.direction, is_moderate) &&
              (!needs_normal || shape.direction != std::array<double, 3>{}),
          function, "normal", shape.direction, "must be finite and not zero");
}

template <class Visit>
struct InShape {
  Visit visit;
  Numbering numbering;
  /// Of the box that is searched, which may wrap around the grid.
  Vector<Index> first;
  Vector<Index> size, origin, extent;
  Vector<double> center, direction;
  double radius;
  bool is_round, is_inverted;

  KOKKOS_FUNCTION void operator()(Index item) const {
    Point node = numbering(static_cast<int>(item));
    Vector<double> arm{};
    double height = 0;
    double distance_squared = 0;
    for (int a = 0; a < 3; ++a) {
      const Index coordinate = (first[a] + node[a]) % size[a];
      if (coordinate < origin[a] || coordinate >= origin[a] + extent[a]) return;
      node[a] = static_cast<int>(coordinate - origin[a]);
      arm[a] = static_cast<double>(coordinate) + 0.5 - center[a];
      const auto length = static_cast<double>(size[a]);
      if (is_round) arm[a] -= length * Kokkos::nearbyint(arm[a] / length);
      height += arm[a] * direction[a];
      distance_squared += direction[a] == 0 ? arm[a] * arm[a] : 0;
    }
    if ((is_round ? distance_squared <= radius * radius : height <= 0) != is_inverted)
      visit(node, arm);
  }
};

/// Calls visit(node, arm) for the block's nodes in the shape; the arm leads from the centre to the
/// node.
template <class Space, class Visit>
void for_nodes_in(const Space& exec, const Shape& shape, const Size& size, const Box& block,
                  const Visit& visit) {
  const bool is_round = shape.kind != Shape::Kind::half_space;
  InShape<Visit> kernel{
      visit, {}, {}, {}, {}, {}, {}, {}, shape.radius, is_round, shape.is_inverted};
  Size count = block.extent;
  for (int a = 0; a < 3; ++a) {
    kernel.first[a] = kernel.origin[a] = block.origin[a];
    kernel.size[a] = size[a];
    kernel.extent[a] = block.extent[a];
    kernel.center[a] = shape.center[a];
    kernel.direction[a] = shape.direction[a];
    const Index width = static_cast<Index>(2 * shape.radius) + 3;
    if (is_round && !shape.is_inverted && shape.direction[a] == 0 && width < count[a]) {
      kernel.first[a] =
          modulo(static_cast<Index>(std::floor(shape.center[a] - shape.radius)) - 1, size[a]);
      count[a] = width;
    }
  }
  kernel.numbering = {static_cast<int>(count[0]), static_cast<int>(count[1])};
  for_each("lamina::lb::mark", exec, count[0] * count[1] * count[2], kernel);
}

struct GiveLabel {
  AnyArray<3> labels;
  std::uint8_t label;

  KOKKOS_FUNCTION void operator()(const Point& node, const Vector<double>& /*arm*/) const {
    set_integer(labels, label, node[0], node[1], node[2]);
  }
};

template <class Real>
struct GiveVelocity {
  Strided<Real, 4> field;
  Vector<double> velocity, angular_velocity;

  KOKKOS_FUNCTION void operator()(const Point& node, const Vector<double>& arm) const {
    for (int a = 0; a < 3; ++a) {
      const int b = (a + 1) % 3;
      const int c = (a + 2) % 3;
      field(node[0], node[1], node[2], a) = static_cast<Real>(
          velocity[a] + angular_velocity[b] * arm[c] - angular_velocity[c] * arm[b]);
    }
  }
};

}  // namespace lamina::lb::detail
