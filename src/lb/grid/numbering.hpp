#pragma once

#include <limits>

#include <lamina/core/index.hpp>
#include <lamina/lb/node.hpp>

#include "core/simd/divisor.hpp"

namespace lamina::lb::detail {

using Point = Kokkos::Array<int, 3>;

/// Work items and node offsets are 32-bit, which keeps the index arithmetic of a GPU short.
inline constexpr Index max_nodes = std::numeric_limits<int>::max();

/// Numbers the points of a box, x fastest, dividing by multiplication.
class Numbering {
 public:
  Numbering() = default;
  Numbering(int columns, int rows) : x_(columns), y_(rows) {}

  KOKKOS_FORCEINLINE_FUNCTION Point operator()(int number) const {
    const int line = x_.quotient(number);
    const int plane = y_.quotient(line);
    return {number - line * x_.value(), line - plane * y_.value(), plane};
  }

 private:
  Divisor x_;
  Divisor y_;
};

/// Brings a coordinate that is less than one period outside back into [0, period).
KOKKOS_FORCEINLINE_FUNCTION int wrap(int coordinate, int period) {
  if (coordinate < 0) return coordinate + period;
  return coordinate >= period ? coordinate - period : coordinate;
}

}  // namespace lamina::lb::detail
