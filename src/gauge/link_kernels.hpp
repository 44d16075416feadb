#pragma once

// The sweeps behind Links: import, export and the measure of unitarity.

#include <lamina/gauge/links.hpp>

#include "gauge/access.hpp"
#include "gauge/caller_field.hpp"

namespace lamina::gauge::detail {

/// A link in the caller's array is the plain link divided by this.
KOKKOS_FORCEINLINE_FUNCTION double convention_divisor(const Convention& convention,
                                                      const Block& block, const Site& site,
                                                      int mu) {
  const Site x = block.global(site);
  if (mu == 3) return convention.antiperiodic_time && x[3] == block.global_extent[3] - 1 ? -1 : 1;
  const int exponent = x[3] + (mu > 0 ? x[0] : 0) + (mu > 1 ? x[1] : 0);
  return convention.staggered_phases && exponent % 2 == 1 ? -convention.anisotropy
                                                          : convention.anisotropy;
}

/// The second pass removes the rounding that nearly parallel rows leave in the first.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Matrix<Real> projected_to_su3(const Matrix<Real>& link) {
  return reunitarized(reunitarized(link));
}

template <class Real, class Space>
struct ImportLinks {
  LinkAccess<Real, Space> to;
  CallerLayout<const Real> from;
  Convention convention;
  Projection projection;
  bool writes;
  /// The bits of the largest distance from SU(3) beyond the bound; they sort as the numbers do.
  std::uint64_t* excess;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const auto link = from.link(i);
    const auto factor =
        static_cast<Real>(convention_divisor(convention, from.block, link.site, link.mu));
    const auto entry = [&link](int k) {
      return link.entries.data[link.entries.template offset_of<Matrix<Real>>(k)];
    };
    Matrix<Real> matrix;
    LAMINA_UNROLL
    for (int k = 0; k < 12; ++k) matrix.reals[k] = factor * entry(k);
    if (from.reals == 12) {
      matrix = complete(top_rows<2>(matrix));
    } else {
      LAMINA_UNROLL
      for (int k = 12; k < 18; ++k) matrix.reals[k] = factor * entry(k);
    }
    if (projection == Projection::reunitarize) matrix = projected_to_su3(matrix);
    if (writes) to.store(link.site, link.mu, matrix);
    const double distance = distance_from_su3(matrix);
    if (distance <= unitarity_bound<Real>) return;
    const auto bits = Kokkos::bit_cast<std::uint64_t>(distance);
    if (bits > Kokkos::atomic_load(excess)) Kokkos::atomic_max(excess, bits);
  }
};

template <class Real, class Space>
struct LinkToExport {
  LinkAccess<Real, Space> links;
  Convention convention;

  KOKKOS_FORCEINLINE_FUNCTION Matrix<Real> operator()(const Block& block, const Site& site,
                                                      int mu) const {
    return scaled(static_cast<Real>(1 / convention_divisor(convention, block, site, mu)),
                  links.load(site, mu));
  }
};

template <class Real, class Space>
struct MeasureLinks {
  Block block;
  LinkAccess<Real, Space> links;

  KOKKOS_FUNCTION void operator()(Index i, Real& largest) const {
    const Site site = block.site(i);
    for (int mu = 0; mu < 4; ++mu) {
      largest = Kokkos::max(largest, distance_from_su3(links.load(site, mu)));
    }
  }
};

template <class Real, class Space>
void set_to_identity(const Space& exec, const LinkAccess<Real, Space>& links, const Block& block) {
  using V = Lanes<Real, Space>;
  for_each_site<V>(
      "lamina::gauge::unit_links", exec, block, KOKKOS_LAMBDA(const Site& site) {
        for (int mu = 0; mu < 4; ++mu) links.store(site, mu, identity<V>());
      });
}

template <class Real, class Space>
void reunitarize_links(const Space& exec, const LinkAccess<Real, Space>& links,
                       const Block& block) {
  for_each_site<Real>(
      "lamina::gauge::reunitarize", exec, block, KOKKOS_LAMBDA(const Site& site) {
        for (int mu = 0; mu < 4; ++mu) {
          links.store(site, mu, projected_to_su3(complete(links.load_two_rows(site, mu))));
        }
      });
}

}  // namespace lamina::gauge::detail
