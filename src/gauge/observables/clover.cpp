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

/// With G = 4F, the sums of −Tr G_μν² / 2 over the planes without time and with it, and of
/// −Tr(G_μν G_ρσ) / 2 over dual pairs.
template <class Real, class Space, int Rows>
struct CloverTerms {
  using V = Lanes<Real, Space>;
  LinkAccess<Real, Space> links;
  Navigation navigation{links.padded};

  /// TA of the four leaves. Those on the side of −ν are walked backwards, which negates their TA,
  /// so that each shares a link with another.
  KOKKOS_FORCEINLINE_FUNCTION AntiHermitian<V> leaves(const LinkAddress& centre, const Axis& mu,
                                                      const Axis& nu) const {
    const auto link = [&](const LinkAddress& site) {
      return complete(links.template rows<V, Rows>(site, mu.index));
    };
    const auto way_back = [&](const LinkAddress& start, const LinkAddress& end) {
      return adjoint(Staples<V, Rows>{start, end, mu.index}.both(links, links, nu, -1));
    };
    const Matrix<V> ahead = way_back(centre, mu.ahead(centre));
    auto sum = traceless_antihermitian(link(centre) * ahead);
    const Matrix<V> behind = way_back(mu.behind(centre), centre);
    add_scaled(sum, Real{1}, traceless_antihermitian(behind * link(mu.behind(centre))));
    return sum;
  }

  KOKKOS_FORCEINLINE_FUNCTION SiteTerms<V, 3> operator()(const Site& site) const {
    const Position position = navigation.position_of(site);
    V spatial{}, temporal{}, dual{};
    AntiHermitian<V> previous{};
    // The planes xy, zt; yz, xt; zx, yt: each pair is an even permutation of xyzt.
    for (int plane = 0; plane < 6; ++plane) {
      const int axis = plane / 2;
      const bool has_time = plane % 2 == 1;
      const auto field = leaves(address_of(position),
                                navigation.axis_at(position, has_time ? (axis + 2) % 3 : axis),
                                navigation.axis_at(position, has_time ? 3 : (axis + 1) % 3));
      if (has_time) {
        temporal += half_inner_product(field, field);
        dual += half_inner_product(field, previous);
      } else {
        spatial += half_inner_product(field, field);
      }
      previous = field;
    }
    SiteTerms<V, 3> sums{};
    sums.add(0, spatial);
    sums.add(1, temporal);
    sums.add(2, dual);
    return sums;
  }
};

template <class Real, class Space>
std::vector<CloverParts> measure_slices(const char* function, const Space& exec,
                                        const Links<Real, Space>& links) {
  const auto measure = [&](LinkField<Real, Space>& field) {
    const Block& block = field.block;
    const auto reader = field.reader_with_halo(exec, 1);
    const auto over_slices = [&](const auto& terms) {
      return sum_over_parts<Lanes<Real, Space>>(function, exec, block, block.extent[3], terms);
    };
    const auto own = field.is_unitary() ? over_slices(CloverTerms<Real, Space, 2>{reader})
                                        : over_slices(CloverTerms<Real, Space, 3>{reader});
    std::vector<double> all(Index{3} * block.global_extent[3]);
    for (Index t = 0; t < block.extent[3]; ++t)
      std::copy_n(own[t].data(), 3, &all[3 * (block.origin[3] + t)]);
    return all;
  };
  const std::vector<double> sums = observe(
      function, exec, links, [&](auto& field, auto& /*shared*/) { field.prepare_halo(exec, 1); },
      measure);
  const double sites = static_cast<double>(links.lattice().volume()) / links.lattice().extents()[3];
  std::vector<CloverParts> slices;
  for (std::size_t i = 0; i < sums.size(); i += 3)
    slices.push_back({sums[i] / 8 / sites, sums[i + 1] / 8 / sites,
                      sums[i + 2] / 8 / (two_pi<double> * two_pi<double>)});
  return slices;
}

}  // namespace detail

template <class Real, class Space>
std::vector<CloverParts> clover_slices(const Space& exec, const Links<Real, Space>& links) {
  return detail::measure_slices("lamina::gauge::clover_slices", exec, links);
}

template <class Real, class Space>
CloverParts clover_parts(const Space& exec, const Links<Real, Space>& links) {
  const auto slices = detail::measure_slices("lamina::gauge::clover", exec, links);
  CloverParts total;
  for (const CloverParts& slice : slices) {
    total.spatial_energy += slice.spatial_energy / static_cast<double>(slices.size());
    total.temporal_energy += slice.temporal_energy / static_cast<double>(slices.size());
    total.topological_charge += slice.topological_charge;
  }
  return total;
}

LAMINA_FUNCTION_OF_REALS(clover_slices);
LAMINA_FUNCTION_OF_REALS(clover_parts);

}  // namespace lamina::gauge
