#include <lamina/lb/shear.hpp>

#include "lb/grid/checks.hpp"
#include "lb/grid/protocols.hpp"

namespace lamina::lb {

Shear no_shear() { return {}; }

Shear linear(double velocity) {
  detail::check_speed("lamina::lb::linear", "velocity", velocity);
  return detail::LinearShear{velocity};
}

Shear oscillatory(double amplitude, double angular_frequency) {
  constexpr std::string_view function = "lamina::lb::oscillatory";
  detail::check_finite(function, "amplitude", amplitude);
  detail::check_finite(function, "angular_frequency", angular_frequency);
  detail::check_speed(function, "amplitude * angular_frequency", amplitude * angular_frequency);
  return detail::OscillatoryShear{amplitude, angular_frequency};
}

}  // namespace lamina::lb
