// The three-link paths that run beside a link, from its start to its end.
#pragma once

#include "gauge/fields/access.hpp"
#include "gauge/geometry/navigation.hpp"

namespace lamina::gauge::detail {

/// The first rows of a link or of its adjoint.
template <class V, int Rows>
KOKKOS_FORCEINLINE_FUNCTION Matrix<V, Rows> first_factor(const Matrix<V, Rows>& link,
                                                         bool is_adjoint) {
  if (is_adjoint) return top_rows<Rows>(adjoint(complete(link)));
  return link;
}

template <class V, int Rows>
KOKKOS_FORCEINLINE_FUNCTION Matrix<V, Rows> times(const Matrix<V, Rows>& left,
                                                  const Matrix<V>& link, bool is_adjoint) {
  if (is_adjoint) return left * adjoint(link);
  return left * link;
}

/// Of the link U_μ between two sites. V is Real for one site or Lanes for several. Products of
/// unitary links need only two rows. The links need a halo of depth 1.
template <class V, int Rows = 2>
struct Staples {
  LinkAddress start;
  LinkAddress end;
  int mu;

  /// On the side of +ν, or of −ν. HYP smearing takes the sides and the middle from different
  /// fields.
  template <class Links>
  KOKKOS_FORCEINLINE_FUNCTION Matrix<V> beside(const Links& sides, const Links& middle,
                                               const Axis& nu, bool is_below) const {
    const auto side = [&](const LinkAddress& site) {
      return sides.template rows<V, Rows>(is_below ? nu.behind(site) : site, nu.index);
    };
    const auto across = middle.template rows<V, Rows>(nu.moved(start, is_below), mu);
    return complete(times(first_factor(side(start), is_below) * complete(across),
                          complete(side(end)), !is_below));
  }

  /// The upper staple plus `sign` times the lower.
  template <class Links>
  KOKKOS_FORCEINLINE_FUNCTION Matrix<V> both(const Links& sides, const Links& middle,
                                             const Axis& nu, Lane<V> sign = 1) const {
    Matrix<V> sum = beside(sides, middle, nu, false);
    add_scaled(sum, sign, beside(sides, middle, nu, true));
    return sum;
  }
};

}  // namespace lamina::gauge::detail
