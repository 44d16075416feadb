#pragma once

#include <Kokkos_Macros.hpp>
#include <cmath>

#include <lamina/core/detail/pack.hpp>
#include <lamina/core/index.hpp>

namespace lamina::lb::detail {

/// The image across the shear plane at column x is a blend of columns x + shift and x + shift + 1.
template <class Real>
struct Resampling {
  Index shift = 0;
  Real near = 1;
  Real far = 0;

  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION Value blend(const Value& first, const Value& second) const {
    return lamina::detail::fused(lamina::detail::broadcast<Value>(near), first, far * second);
  }
};

/// For the image below (`side` 0) or above (1) a box of `period` columns. The whole and fractional
/// parts both come from the offset itself: adding a column to it first could round across a node.
template <class Real>
Resampling<Real> resampling(double offset, Index period, int side) {
  const double whole = std::floor(offset);
  const auto shift = static_cast<Index>(std::fmod(whole, static_cast<double>(period)));
  // Subtracting twice makes the weights sum to exactly 1, which conserves mass.
  const Real stay = 1 - static_cast<Real>(offset - whole);
  const Real move = 1 - stay;
  if (side == 0) return {lamina::detail::modulo(shift, period), stay, move};
  return {lamina::detail::modulo(-shift - 1, period), move, stay};
}

}  // namespace lamina::lb::detail
