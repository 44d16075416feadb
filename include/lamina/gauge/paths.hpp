#pragma once

#include <Kokkos_Macros.hpp>
#include <array>
#include <span>
#include <vector>

namespace lamina::gauge {

/// A step is 0, 1, 2, 3 for +x, +y, +z, +t, and 7, 6, 5, 4 for −x, −y, −z, −t.
using Steps = std::vector<int>;

KOKKOS_INLINE_FUNCTION constexpr int opposite(int step) { return 7 - step; }
KOKKOS_INLINE_FUNCTION constexpr bool is_backward(int step) { return step > 3; }
KOKKOS_INLINE_FUNCTION constexpr int axis_of(int step) {
  return is_backward(step) ? opposite(step) : step;
}

/// The most steps in one path or loop.
inline constexpr int max_steps = 1024;

/// The same line, walked from its other end.
Steps reversed(const Steps& steps);

/// A path of link (x, μ) starts at x + μ and ends at x.
struct Path {
  Steps steps;
  double coefficient = 1;
};

/// The paths of the links of each direction. The constructors check that each path closes.
/// On links with an anisotropy ξ, a loop is weighed by 1/ξ for each spatial link, as in QUDA.
class PathTable {
 public:
  explicit PathTable(std::array<std::vector<Path>, 4> paths);

  /// `steps` is a flat [4][n][longest] array; what follows a path's length is ignored.
  PathTable(std::span<const int> steps, std::span<const int> lengths,
            std::span<const double> coefficients);

  /// QUDA's and MILC's form: `steps[mu][path][i]`.
  PathTable(const int* const* const* steps, std::span<const int> lengths,
            std::span<const double> coefficients);

  [[nodiscard]] const std::vector<Path>& paths(int mu) const&;
  /// A temporary gives a copy, which outlives it.
  [[nodiscard]] std::vector<Path> paths(int mu) const&& { return paths(mu); }

 private:
  std::array<std::vector<Path>, 4> paths_;
};

}  // namespace lamina::gauge
