// One level of APE or HYP smearing.
//
// The three planes through a link of direction μ are numbered k = 1, 2, 3 by their other axis,
// ν = μ XOR k. A plane then has the same number for the links of both its axes.
#pragma once

#include <lamina/gauge/nearest_su3.hpp>
#include "gauge/fields/link_field.hpp"
#include "gauge/fields/staples.hpp"
#include "gauge/geometry/sweeps.hpp"

namespace lamina::gauge::detail {

template <class Real, class Space>
struct ApeLevel {
  using V = Lanes<Real, Space>;
  using Access = LinkAccess<Real, Space>;

  /// Where a plane's staples come from. Null pointers leave the plane out.
  struct Plane {
    Access sides{};
    Access middle{};
  };
  struct Output {
    Access links{};
    /// At k − 1.
    Kokkos::Array<Plane, 3> planes{};
  };

  /// All fields that are read have one layout.
  Access thin;
  Navigation navigation;
  Real alpha;
  bool is_spatial;
  Kokkos::Array<Output, 3> outputs{};

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& site, int mu, int field) const {
    const Output& output = outputs[field];
    const Position position = navigation.position_of(site);
    const LinkAddress here = address_of(position);
    const Staples<V> staples{here, navigation.axis_at(position, mu).ahead(here), mu};
    Matrix<V> sum{};
    Real count = 0;
    for (int k = 1; k <= 3; ++k) {
      const Plane& plane = output.planes[k - 1];
      const int nu = mu ^ k;
      if (plane.sides.top.data == nullptr || (is_spatial && (mu == 3 || nu == 3))) continue;
      add_scaled(sum, Real{1},
                 staples.both(plane.sides, plane.middle, navigation.axis_at(position, nu)));
      count += 2;
    }
    const Matrix<V, 2> link = thin.template rows<V>(here, mu);
    Matrix<V> blend = complete(link);
    if (count > 0) {
      blend = scaled(1 - alpha, blend);
      add_scaled(blend, alpha / count, sum);
      blend = nearest_su3(blend, link);
    }
    output.links.store(site, mu, blend);
  }

  void launch(const Space& exec, const Block& block, int fields) const {
    for_each_link_by_slab<V, smearing_registers<Real>>("lamina::gauge::ape_level", exec, block,
                                                       fields, *this);
  }
};

}  // namespace lamina::gauge::detail
