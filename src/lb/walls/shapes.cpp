#include <lamina/lb/shapes.hpp>

#include "lb/walls/marking.hpp"

namespace lamina::lb {
namespace {

Shape checked(std::string_view function, const Shape& shape) {
  detail::check_shape(function, shape);
  return shape;
}

}  // namespace

Shape plane(const std::array<double, 3>& point, const std::array<double, 3>& normal) {
  return checked("lamina::lb::plane", {Shape::Kind::half_space, point, normal});
}

Shape sphere(const std::array<double, 3>& center, double radius) {
  return checked("lamina::lb::sphere", {Shape::Kind::sphere, center, {}, radius});
}

Shape cylinder(const std::array<double, 3>& center, Axis axis, double radius) {
  constexpr std::string_view function = "lamina::lb::cylinder";
  detail::check_axis(function, "axis", axis);
  std::array<double, 3> direction{};
  direction[static_cast<int>(axis)] = 1;
  return checked(function, {Shape::Kind::cylinder, center, direction, radius});
}

Shape outside(Shape shape) {
  shape.is_inverted = !shape.is_inverted;
  return shape;
}

}  // namespace lamina::lb
