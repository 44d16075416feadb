#pragma once

#include <lamina/gauge/links.hpp>
#include <lamina/gauge/su3.hpp>

namespace lamina::gauge::detail {

inline constexpr const char* why_not_projectable =
    "its first two rows are dependent, not finite, or too large or small to square; or it is minus "
    "an SU(3) matrix, as with staggered phases or a boundary sign that were not declared";

/// Reunitarises `link`, or leaves it alone and returns false.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION bool project_to_su3(Matrix<Real>& link) {
  // The second pass removes the rounding that nearly parallel rows leave in the first.
  const Matrix<Real> projected = reunitarized(reunitarized(link));
  // Rebuilding the third row of −U would give neither U nor −U.
  const Real norm = Kokkos::sqrt(row_overlap(link, 0, 0)[0]);
  const bool is_negated = distance_from_su3(scaled(-1 / norm, link)) < Real(0.01);
  const bool is_good = !is_negated && distance_from_su3(projected) <= unitarity_bound<Real>;
  if (is_good) link = projected;
  return is_good;
}

}  // namespace lamina::gauge::detail
