#pragma once

#include <string>

#include <lamina/gauge/force.hpp>
#include <lamina/gauge/su3.hpp>

#include "bench.hpp"

namespace lamina::bench::gauge_inputs {

template <class Real>
using Flat = Kokkos::View<Real*, Exec::memory_space>;

/// [site][4][3][3][2].
template <class Real>
using LinkArray = Kokkos::View<Real*****, Kokkos::LayoutRight, Exec::memory_space>;

using Point = Kokkos::Array<int, 4>;

KOKKOS_INLINE_FUNCTION Point point_of(Index rank, const Point& extents) {
  Point x;
  for (int axis = 0; axis < 4; ++axis) {
    x[axis] = static_cast<int>(rank % extents[axis]);
    rank /= extents[axis];
  }
  return x;
}

KOKKOS_INLINE_FUNCTION Index rank_of(const Point& x, const Point& extents) {
  return offset(x[0], x[1], x[2], x[3], extents[0], extents[1], extents[2]);
}

inline Point to_point(const gauge::Extents& extents) {
  return {extents[0], extents[1], extents[2], extents[3]};
}

/// The random SU(3) link of a site of the whole lattice.
KOKKOS_INLINE_FUNCTION gauge::Matrix<double> seeded_link(Index site, int mu) {
  gauge::Matrix<double> link{};
  for (int i = 0; i < 12; ++i) link.reals[i] = uniform(11, 48 * site + 12 * mu + i) - 0.5;
  return gauge::reunitarized(gauge::reunitarized(link));
}

/// This rank's links times `scale`, in lexicographic order.
template <class Real>
LinkArray<Real> seeded_array(const gauge::Lattice& lattice, double scale = 1) {
  LinkArray<Real> array("links", lattice.local_volume(), 4, 3, 3, 2);
  const Point origin = to_point(lattice.local_origin());
  const Point local = to_point(lattice.local_extents());
  const Point extents = to_point(lattice.extents());
  Kokkos::parallel_for(
      "seed", Kokkos::RangePolicy<Exec>(0, 4 * lattice.local_volume()), KOKKOS_LAMBDA(Index i) {
        Point x = point_of(i / 4, local);
        for (int axis = 0; axis < 4; ++axis) x[axis] += origin[axis];
        const auto link = seeded_link(rank_of(x, extents), static_cast<int>(i % 4));
        for (int k = 0; k < 18; ++k)
          array.data()[18 * i + k] = static_cast<Real>(scale * link.reals[k]);
      });
  return array;
}

template <class Real>
gauge::Links<Real> seeded_links(const gauge::Lattice& lattice, int reals, double scale = 1) {
  gauge::Links<Real> links(Exec(), lattice,
                           reals == 12 ? gauge::Storage::reals12 : gauge::Storage::reals18);
  links.import_sites(Exec(), seeded_array<Real>(lattice, scale), 0);
  links.finish_import(Exec());
  return links;
}

template <class Real>
double element(const Real* data, Index i) {
  Real value = 0;
  Kokkos::deep_copy(value, Kokkos::View<const Real, Exec::memory_space>(data + i));
  return value;
}

inline gauge::Extents sized_extents(gauge::Extents extents) {
  for (int& extent : extents) extent = static_cast<int>(sized(extent, 4));
  return extents;
}

/// "L:16" for a hypercube, and "L:24x24x24x48" otherwise.
inline std::string size_name(const gauge::Extents& extents) {
  std::string name = "L:" + std::to_string(extents[0]);
  if (extents == gauge::Extents{extents[0], extents[0], extents[0], extents[0]}) return name;
  for (int axis = 1; axis < 4; ++axis) name.append("x").append(std::to_string(extents[axis]));
  return name;
}

}  // namespace lamina::bench::gauge_inputs
