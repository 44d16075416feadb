#pragma once

#include <cmath>

#include <lamina/lb/shear.hpp>

namespace lamina::lb::detail {

/// Lamina's own protocols, in a form that a checkpoint can recognise.
struct LinearShear {
  double velocity;

  Motion operator()(double time) const { return {velocity * time, velocity}; }
};

struct OscillatoryShear {
  double amplitude;
  double angular_frequency;

  Motion operator()(double time) const {
    const double phase = angular_frequency * time;
    return {amplitude * std::sin(phase), amplitude * angular_frequency * std::cos(phase)};
  }
};

}  // namespace lamina::lb::detail
