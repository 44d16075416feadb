#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>
#include <lamina/gauge/paths.hpp>
#include <string>

#include <lamina/gauge/detail/namespace.hpp>

namespace lamina::gauge::detail {

using Displacement = std::array<int, 4>;

inline void advance(Displacement& position, int step) {
  position.at(axis_of(step)) += is_backward(step) ? -1 : 1;
}

inline bool is_spatial(int step) { return axis_of(step) != 3; }

/// How far along each axis a loop gets from its first site.
inline Displacement reach_of(const Steps& loop) {
  Displacement position{};
  Displacement reach{};
  for (const int step : loop) {
    advance(position, step);
    const int axis = axis_of(step);
    reach[axis] = std::max(reach[axis], std::abs(position[axis]));
  }
  return reach;
}

inline bool is_plaquette(const Steps& loop) {
  // A closed loop that starts a, b, −a ends with −b.
  return loop.size() == 4 && axis_of(loop[0]) != axis_of(loop[1]) && loop[2] == opposite(loop[0]);
}

/// How an anisotropy ξ enters: as in an Action, as in a bare PathTable, or not at all.
enum class Weighing { action, table, none };

/// A loop is weighed by ξ to this power.
inline int anisotropy_power(const Steps& loop, Weighing weighing) {
  if (weighing == Weighing::none) return 0;
  const auto spatial = std::ranges::count_if(loop, is_spatial);
  if (weighing == Weighing::table) return static_cast<int>(-spatial);
  return spatial == std::ssize(loop) ? -1 : 1;
}

/// Throws unless the steps are valid and sum to `wanted`, and the coefficient is finite.
void require_walk(const char* function, const std::string& argument, const Steps& steps,
                  double coefficient, const Displacement& wanted);

}  // namespace lamina::gauge::detail
