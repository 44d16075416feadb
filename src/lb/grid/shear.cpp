#include <lamina/lb/shear.hpp>

#include <cmath>

#include "lb/grid/checks.hpp"

namespace lamina::lb {

Shear no_shear() { return {}; }

Shear linear(double velocity) {
  detail::check_speed("lamina::lb::linear", "velocity", velocity);
  return [velocity](double time) { return Motion{velocity * time, velocity}; };
}

Shear oscillatory(double amplitude, double angular_frequency) {
  constexpr std::string_view function = "lamina::lb::oscillatory";
  detail::check_finite(function, "amplitude", amplitude);
  detail::check_finite(function, "angular_frequency", angular_frequency);
  detail::check_speed(function, "amplitude * angular_frequency", amplitude * angular_frequency);
  return [=](double time) {
    const double phase = angular_frequency * time;
    return Motion{amplitude * std::sin(phase), amplitude * angular_frequency * std::cos(phase)};
  };
}

}  // namespace lamina::lb
