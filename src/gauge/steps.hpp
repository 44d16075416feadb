#pragma once

#include <array>
#include <lamina/gauge/paths.hpp>
#include <string>

#include <lamina/gauge/detail/namespace.hpp>

namespace lamina::gauge::detail {

using Displacement = std::array<int, 4>;

inline void advance(Displacement& position, int step) {
  position.at(axis_of(step)) += is_backward(step) ? -1 : 1;
}

/// Throws unless the steps are valid and sum to `wanted`, and the coefficient is finite.
void require_walk(const char* function, const std::string& argument, const Steps& steps,
                  double coefficient, const Displacement& wanted);

}  // namespace lamina::gauge::detail
