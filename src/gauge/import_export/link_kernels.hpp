#pragma once

// The sweeps that move links between a caller's array and a field.

#include <lamina/gauge/exponential.hpp>
#include <lamina/gauge/links.hpp>

#include "gauge/fields/access.hpp"
#include "gauge/fields/projection.hpp"
#include "gauge/import_export/caller_field.hpp"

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

/// The links of a caller's array, without the convention's factors.
template <class Real>
struct CallerLinks {
  CallerLayout<const Real> from;
  Convention convention;

  KOKKOS_FORCEINLINE_FUNCTION Matrix<Real> read(
      const typename CallerLayout<const Real>::Link& link) const {
    const auto factor =
        static_cast<Real>(convention_divisor(convention, from.block, link.site, link.mu));
    const auto entry = [&link](int k) {
      return link.entries.data[link.entries.template offset_of<Matrix<Real>>(k)];
    };
    Matrix<Real> matrix;
    LAMINA_UNROLL
    for (int k = 0; k < 12; ++k) matrix.reals[k] = factor * entry(k);
    if (from.reals == 12) return complete(top_rows<2>(matrix));
    LAMINA_UNROLL
    for (int k = 12; k < 18; ++k) matrix.reals[k] = factor * entry(k);
    return matrix;
  }

  /// Of an array that covers the block.
  KOKKOS_FORCEINLINE_FUNCTION Matrix<Real> load(const Site& site, int mu) const {
    const Site& extent = from.block.extent;
    const Index number =
        offset(site[0], site[1], site[2], site[3], extent[0], extent[1], extent[2]);
    return read(from.link(4 * number + mu));
  }
};

template <class Real, class Space>
struct ImportLinks {
  LinkAccess<Real, Space> to;
  CallerLinks<Real> caller;
  Projection projection;
  bool writes;
  /// The bits of the largest distance from SU(3) beyond the bound; they sort as the numbers do.
  std::uint64_t* excess;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const auto link = caller.from.link(i);
    Matrix<Real> matrix = caller.read(link);
    double distance = distance_from_su3(matrix);
    const bool is_tolerated =
        distance > unitarity_bound<Real> && distance <= caller.convention.tolerance;
    if (is_tolerated) {
      matrix = complete(polished(polished(top_rows<2>(matrix))));
      distance = distance_from_su3(matrix);
    }
    if (projection == Projection::reunitarize && project_to_su3(matrix)) distance = 0;
    if (writes) to.store(link.site, link.mu, matrix);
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

}  // namespace lamina::gauge::detail
