// Shapes for Fluid::mark. Node (x, y, z) belongs to one if the point (x + ½, y + ½, z + ½) does.
#pragma once

#include <array>

#include <lamina/lb/box.hpp>

namespace lamina::lb {

/// A region of space, as plane, sphere, cylinder and outside make it.
struct Shape {
  enum class Kind { half_space, sphere, cylinder };

  Kind kind = Kind::sphere;
  std::array<double, 3> center{};
  /// A half space's outward normal, or a unit vector along a cylinder's axis.
  std::array<double, 3> direction{};
  double radius = 0;
  bool is_inverted = false;
};

/// All that lies behind the plane through `point`. The normal points away from it, into the fluid.
Shape plane(const std::array<double, 3>& point, const std::array<double, 3>& normal);

/// With its periodic images.
Shape sphere(const std::array<double, 3>& center, double radius);

/// Endless, and with its periodic images.
Shape cylinder(const std::array<double, 3>& center, Axis axis, double radius);

/// All that the shape leaves out: outside(cylinder(...)) is a pipe.
Shape outside(Shape shape);

/// The surface of a body moves with velocity + angular_velocity x (r - center).
struct RigidMotion {
  std::array<double, 3> velocity{};
  std::array<double, 3> angular_velocity{};
};

}  // namespace lamina::lb
