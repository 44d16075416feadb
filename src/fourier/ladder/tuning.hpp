// The shapes of the grid's kernels on each backend.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include "fourier/tuning.hpp"

namespace lamina::fourier::detail {

/// The nodes that a particle meets along each axis.
template <class Real>
using WindowWidths = std::conditional_t<sizeof(Real) == 4, std::integer_sequence<int, 5, 6, 7>,
                                        std::integer_sequence<int, 10, 11, 12, 13, 14>>;

/// Calls visit(std::integral_constant<int, width>) for each.
template <class Real, class Visit>
void for_each_width(const Visit& visit) {
  [&]<int... Widths>(std::integer_sequence<int, Widths...> /*widths*/) {
    (visit(std::integral_constant<int, Widths>{}), ...);
  }
  (WindowWidths<Real>{});
}

template <class Real>
inline constexpr int window_degree = sizeof(Real) == 4 ? 7 : 12;

/// A tile's sums hold a chunk of this many particles, each with this many bits. In float, half as
/// many may have one more.
template <class Real>
inline constexpr int most_in_chunk = sizeof(Real) == 4 ? 2048 : 512;
template <class Real>
inline constexpr int least_fraction_bits = sizeof(Real) == 4 ? 20 : 45;
template <class Real>
inline constexpr int most_extra_bits = sizeof(Real) == 4 ? 2 : 0;

/// Amplitudes count in units of this many times their root mean square, or of the largest if that
/// is less. Those beyond one unit are spread apart from the others, on coarser scales.
inline constexpr double unit_over_rms = 2.5;

/// A tile holds the nodes that the particles of one bin meet. It fills a GPU team's scratch, or a
/// CPU's first-level cache with rows of whole vectors.
template <class Real, class Space, int Width>
struct TileShape {
  static constexpr bool is_device = Backend<Space>::is_device;
  static constexpr bool is_wide = Width > 12;

  static constexpr int x = Tuning<Real, Space>::pick(is_wide ? 24 : 16, 24, 18);
  static constexpr int y = Tuning<Real, Space>::pick(sizeof(Real) == 4 ? 24 : Width + 5, 20, 18);
  static constexpr int z = Tuning<Real, Space>::pick(y, 20, is_wide ? 18 : 17);

  static constexpr int threads = Tuning<Real, Space>::pick(1, 256, 128);
  /// Neighbouring threads that share the planes of one particle.
  static constexpr int sharers = Tuning<Real, Space>::pick(1, 1, is_wide ? 16 : 4);
  /// Particles whose first nodes differ modulo this use different banks of a GPU's scratch.
  static constexpr int classes = is_device ? 128 / static_cast<int>(sizeof(Real)) / sharers : 1;
  /// An odd multiple of `classes` keeps the sharers on different banks too.
  static constexpr int plane = sharers == 1 ? x * y : (x * y / classes | 1) * classes;
  static_assert(plane >= x * y);
};

/// In nanoseconds, measured on an H100 and on two cores with AVX-512. Only their ratios to each
/// other and to those of fourier/tuning.hpp matter.
struct GridCosts {
  double call, node, particle, term, tile_node;
  /// More for each particle, if millions of them are sorted into thousands of bins.
  double scatter = 0;
};

template <class Real, class Space>
constexpr GridCosts grid_costs(bool of_forces) {
  constexpr bool is_float = sizeof(Real) == 4;
  if (!Backend<Space>::is_device) {
    if (of_forces)
      return is_float ? GridCosts{30e3, 2, 11, 0.03, 0.03} : GridCosts{120e3, 4.7, 45, 0.029, 0.08};
    return is_float ? GridCosts{39e3, 2.4, 10.7, 0.017, 0.06}
                    : GridCosts{150e3, 3.8, 25, 0.032, 0.13};
  }
  if (of_forces)
    return is_float ? GridCosts{46e3, 0.019, 0.045, 0.00036, 0.0014, 0.035}
                    : GridCosts{52e3, 0.026, 0.01, 0.00055, 0.0028};
  return is_float ? GridCosts{45e3, 0.019, 0.01, 0.00044, 0.0021, 0.02}
                  : GridCosts{50e3, 0.031, 0.01, 0.00051, 0.0021};
}

}  // namespace lamina::fourier::detail
