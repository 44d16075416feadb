#pragma once

// The force's formula as the obvious kernel: a thread for each link, a product for each step.

#include <vector>

#include "gauge_inputs.hpp"

namespace lamina::bench::gauge_inputs {

template <class Real>
using PlainMatrix = Kokkos::Array<Kokkos::complex<Real>, 9>;

template <class Real>
KOKKOS_INLINE_FUNCTION PlainMatrix<Real> plain_product(const PlainMatrix<Real>& a,
                                                       const PlainMatrix<Real>& b) {
  PlainMatrix<Real> c{};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      for (int k = 0; k < 3; ++k) c[3 * i + j] += a[3 * i + k] * b[3 * k + j];
    }
  }
  return c;
}

template <class Real, class Stored>
KOKKOS_INLINE_FUNCTION PlainMatrix<Real> plain_matrix(const Stored* reals, bool is_adjoint) {
  PlainMatrix<Real> m;
  for (int i = 0; i < 9; ++i) {
    const int from = is_adjoint ? i % 3 * 3 + i / 3 : i;
    m[i] = Kokkos::complex<Real>(reals[2 * from],
                                 is_adjoint ? -reals[2 * from + 1] : reals[2 * from + 1]);
  }
  return m;
}

struct PlainPath {
  Kokkos::Array<int, 5> steps;
  int length;
  double coefficient;
};

/// [μ][path], for tables with the same number of short paths in each direction.
inline std::vector<PlainPath> plain_paths(const gauge::PathTable& table) {
  std::vector<PlainPath> paths;
  for (int mu = 0; mu < 4; ++mu) {
    for (const auto& path : table.paths(mu)) {
      paths.push_back({{}, static_cast<int>(path.steps.size()), path.coefficient});
      std::copy(path.steps.begin(), path.steps.end(), paths.back().steps.data());
    }
  }
  return paths;
}

/// Updates the 9 reals of one momentum. `link(site, mu, is_adjoint)` gives a PlainMatrix.
template <class Real, class Link>
KOKKOS_INLINE_FUNCTION void plain_update(Real* momentum, const Link& link, const Point& extents,
                                         const Point& site, int mu, const PlainPath* paths,
                                         int count, Real eb3) {
  PlainMatrix<Real> sum{};
  for (int p = mu * count; p < (mu + 1) * count; ++p) {
    Point x = site;
    x[mu] = (x[mu] + 1) % extents[mu];
    PlainMatrix<Real> line{};
    for (int i = 0; i < paths[p].length; ++i) {
      const bool is_backward = gauge::is_backward(paths[p].steps[i]);
      const int axis = gauge::axis_of(paths[p].steps[i]);
      if (is_backward) x[axis] = (x[axis] + extents[axis] - 1) % extents[axis];
      const auto factor = link(rank_of(x, extents), axis, is_backward);
      if (!is_backward) x[axis] = (x[axis] + 1) % extents[axis];
      line = i == 0 ? factor : plain_product(line, factor);
    }
    for (int i = 0; i < 9; ++i) sum[i] += static_cast<Real>(paths[p].coefficient) * line[i];
  }
  const auto loops = plain_product(link(rank_of(site, extents), mu, false), sum);
  for (int k = 0; k < 3; ++k) {
    const int row = k / 2;
    const int column = k == 0 ? 1 : 2;
    const auto part = (loops[3 * row + column] - Kokkos::conj(loops[3 * column + row])) / Real{2};
    momentum[2 * k] -= eb3 * part.real();
    momentum[2 * k + 1] -= eb3 * part.imag();
    momentum[6 + k] -= eb3 * loops[4 * k].imag();
  }
  const Real mean = (momentum[6] + momentum[7] + momentum[8]) / 3;
  for (int k = 6; k < 9; ++k) momentum[k] -= mean;
}

template <class Real>
struct PlainForce {
  Flat<Real> momenta;
  LinkArray<Real> links;
  Flat<PlainPath> paths;
  Point extents;
  Real eb3;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const Real* reals = links.data();
    const auto link = [reals](Index site, int mu, bool is_adjoint) {
      return plain_matrix<Real>(reals + 18 * (4 * site + mu), is_adjoint);
    };
    plain_update(&momenta(10 * i), link, extents, point_of(i / 4, extents), static_cast<int>(i % 4),
                 paths.data(), paths.extent_int(0) / 4, eb3);
  }
};

/// The seeded links, made as they are needed.
struct SeededLink {
  double scale;

  KOKKOS_FUNCTION PlainMatrix<double> operator()(Index site, int mu, bool is_adjoint) const {
    return plain_matrix<double>(gauge::scaled(scale, seeded_link(site, mu)).reals.data(),
                                is_adjoint);
  }
};

}  // namespace lamina::bench::gauge_inputs
