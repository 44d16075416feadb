// The real Fourier transform of a grid, by cuFFT or by the FFTW3 interface.
#pragma once

#include <functional>

#include "fourier/ladder/ladder.hpp"

namespace lamina::fourier::detail {

enum class Direction {
  to_spectrum,  ///< Σ nodes exp(-iθ)
  to_nodes      ///< Σ spectrum exp(iθ)
};

template <class Real, class Space>
class Transform {
 public:
  /// Whether Lamina was built with a library for this space.
  static bool exists();

  /// Only the waves up to the `largest` indices are wanted, or are other than 0. A run overwrites
  /// its input, and does not wait.
  Transform(const Extents& size, const Extents& largest, Direction direction);

  /// The spectrum's complex numbers along x.
  int pitch = 0;
  Index work_bytes = 0;
  std::function<void(const Space& exec, Real* nodes, Real* spectrum, char* work)> run;
};

}  // namespace lamina::fourier::detail
