#include <lamina/core/scalar.hpp>
#include <lamina/gauge/exponential.hpp>
#include <lamina/gauge/observables.hpp>

#include "core/instantiate.hpp"
#include "gauge/fields/checks.hpp"
#include "gauge/fields/link_field.hpp"
#include "gauge/fields/staples.hpp"
#include "gauge/observables/site_sum.hpp"

namespace lamina::gauge {
namespace detail {

/// With G = 4F, the sums of −Tr G_μν² / 2 over the planes and −Tr(G_μν G_ρσ) / 2 over dual pairs.
template <class Real, class Space>
struct CloverTerms {
  using V = Lanes<Real, Space>;
  Staples<V, Real, Space> staples;

  /// From x + μ back to x: the staple on the side of +ν less the one on the side of −ν.
  KOKKOS_FORCEINLINE_FUNCTION Matrix<V> staple_difference(const Site& x, int mu, int nu) const {
    Matrix<V> difference = staples.upper(x, mu, nu);
    add_scaled(difference, Real{-1}, staples.lower(x, mu, nu));
    return difference;
  }

  /// TA of the four leaves. Those on the side of −ν are walked backwards, which negates their TA,
  /// so that each shares a link with another.
  KOKKOS_FORCEINLINE_FUNCTION AntiHermitian<V> leaves(const Site& centre, int mu, int nu) const {
    auto sum =
        traceless_antihermitian(staples.link(centre, mu) * staple_difference(centre, mu, nu));
    const Site behind = staples.block.neighbour(centre, opposite(mu));
    add_scaled(
        sum, Real{1},
        traceless_antihermitian(staple_difference(behind, mu, nu) * staples.link(behind, mu)));
    return sum;
  }

  KOKKOS_FORCEINLINE_FUNCTION TermPair<V> operator()(const Site& site) const {
    TermPair<V> sums{};
    AntiHermitian<V> previous{};
    // The planes xy, zt; yz, xt; zx, yt: each pair is an even permutation of xyzt.
    for (int plane = 0; plane < 6; ++plane) {
      const int axis = plane / 2;
      const bool has_time = plane % 2 == 1;
      const auto field =
          leaves(site, has_time ? (axis + 2) % 3 : axis, has_time ? 3 : (axis + 1) % 3);
      sums.add(0, half_inner_product(field, field));
      if (has_time) sums.add(1, half_inner_product(field, previous));
      previous = field;
    }
    return sums;
  }
};

}  // namespace detail

template <class Real, class Space>
Clover clover(const Space& exec, const Links<Real, Space>& links) {
  constexpr const char* function = "lamina::gauge::clover";
  const auto sums = detail::observe(
      function, exec, links, [&](auto& field, auto& /*shared*/) { field.prepare_halo(exec, 1); },
      [&](auto& field) {
        return detail::sum_over_sites<detail::Lanes<Real, Space>>(
            function, exec, field.block,
            detail::CloverTerms<Real, Space>{{field.block, field.reader_with_halo(exec, 1)}});
      });
  return {sums[0] / 8 / static_cast<double>(links.lattice().volume()),
          sums[1] / 8 / (two_pi<double> * two_pi<double>)};
}

LAMINA_FUNCTION_OF_REALS(clover);

}  // namespace lamina::gauge
