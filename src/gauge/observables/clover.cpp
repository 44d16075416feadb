#include <lamina/core/scalar.hpp>
#include <lamina/gauge/exponential.hpp>
#include <lamina/gauge/observables.hpp>

#include "gauge/instantiate.hpp"
#include "gauge/link_field.hpp"
#include "gauge/observables/site_sum.hpp"

namespace lamina::gauge {
namespace detail {

/// With G = 4F, the sums of −Tr G_μν² / 2 over the planes and −Tr(G_μν G_ρσ) / 2 over dual pairs.
template <class Real, class Space>
struct CloverTerms {
  using V = Lanes<Real, Space>;
  Block block;
  LinkAccess<Real, Space> links;

  /// TA of the four leaves. Two of them are walked backwards, which negates their TA, so that each
  /// shares its first link with another.
  KOKKOS_FORCEINLINE_FUNCTION AntiHermitian<V> leaves(const Site& centre, int mu, int nu) const {
    AntiHermitian<V> sum{};
    for (int half = 0; half < 2; ++half) {
      const int out = half == 0 ? mu : opposite(mu);
      Site tip = centre;
      const Matrix<V> first = links.template walk<V>(block, tip, out);
      Matrix<V> staples{};
      for (int side = 0; side < 2; ++side) {
        const int up = side == 0 ? nu : opposite(nu);
        Site site = tip;
        Matrix<V> staple = links.template walk<V>(block, site, up);
        staple = staple * links.template walk<V>(block, site, opposite(out));
        staple = staple * links.template walk<V>(block, site, opposite(up));
        add_scaled(staples, static_cast<Real>(half == side ? 1 : -1), staple);
      }
      add_scaled(sum, Real{1}, traceless_antihermitian(first * staples));
    }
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
  auto& field = links.field();
  const auto sums = detail::sum_over_sites<detail::Lanes<Real, Space>>(
      "lamina::gauge::clover", exec, field.block,
      detail::CloverTerms<Real, Space>{field.block, field.reader_with_halo(exec, 1)},
      links.lattice().communicator());
  return {sums[0] / 8 / static_cast<double>(links.lattice().volume()),
          sums[1] / 8 / (two_pi<double> * two_pi<double>)};
}

#define LAMINA_INSTANCE(Real, Space) \
  template Clover clover(const Space&, const Links<Real, Space>&);
LAMINA_GAUGE_INSTANCES
#undef LAMINA_INSTANCE

}  // namespace lamina::gauge
