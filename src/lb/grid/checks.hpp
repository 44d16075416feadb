// Argument checks that several calls share.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include <string_view>

#include <lamina/core/detail/strided.hpp>
#include <lamina/lb/fields.hpp>

#include "core/checks/arrays.hpp"

namespace lamina::lb::detail {

inline void check_finite(std::string_view function, std::string_view argument, double value) {
  require(is_finite(value), function, argument, value, "must be finite");
}

template <class Real>
void check_force(std::string_view function, const std::array<double, 3>& force) {
  require(std::all_of(force.begin(), force.end(), fits_in<Real>), function, "force", force,
          "must be finite");
}

inline bool is_subsonic(double velocity) { return std::abs(velocity) < std::sqrt(1.0 / 3); }

inline void check_speed(std::string_view function, std::string_view argument, double velocity) {
  require(is_subsonic(velocity), function, argument, velocity,
          "must be finite and below the speed of sound, 0.577");
}

inline void check_axis(std::string_view function, std::string_view argument, Axis axis) {
  const int number = static_cast<int>(axis);
  require(number >= 0 && number < 3, function, argument, number, "must be Axis::x, y or z");
}

inline void check_axes(std::string_view function, Axis flow, Axis gradient) {
  check_axis(function, "flow", flow);
  check_axis(function, "gradient", gradient);
  require(flow != gradient, function, "flow", "xyz"[static_cast<int>(flow)],
          "must differ from the gradient axis");
}

template <class Real>
void check_images(std::string_view function, const Images& images, const Strided<Real, 4>& field,
                  Quantity quantity) {
  check_finite(function, "offset", images.offset);
  check_speed(function, "shear_velocity", images.shear_velocity);
  check_axes(function, images.flow, images.gradient);
  require(quantity != Quantity::velocity || field.extent[3] == 3, function, "velocity.extents",
          field.extent, "must end in 3 components");
  check_array(function, quantity == Quantity::velocity ? "velocity" : "field", field);
}

/// The extents of a field without its ghost layers.
template <class T>
Size interior_of(std::string_view function, const Strided<T, 4>& field, int ghost_layers) {
  require(ghost_layers >= 0, function, "ghost_layers", ghost_layers, "must not be negative");
  const bool is_empty = field.extent[0] == 0 || field.extent[1] == 0 || field.extent[2] == 0;
  Size interior{};
  for (int a = 0; a < 3; ++a) {
    interior[a] = field.extent[a] - 2 * Index{ghost_layers};
    require(is_empty || interior[a] >= 0, function, "ghost_layers", ghost_layers,
            "do not fit in a field of extents ", field.extent);
    interior[a] = std::max<Index>(interior[a], 0);
  }
  return interior;
}

inline double volume(const Size& size) {
  return static_cast<double>(size[0]) * static_cast<double>(size[1]) * static_cast<double>(size[2]);
}

}  // namespace lamina::lb::detail
