// The heat bath as the obvious kernel: a thread for each link of one direction and parity, and
// Kennedy and Pendleton's draw.
#pragma once

#include "gauge_plain.hpp"

namespace lamina::bench::gauge_inputs {

template <class Real>
struct PlainHeatBath {
  using Complex = Kokkos::complex<Real>;

  LinkArray<Real> links;
  Point extents;
  Real beta;
  int sweep = 0;
  int mu = 0;
  int parity = 0;

  KOKKOS_FUNCTION PlainMatrix<Real> link(const Point& x, int axis, bool is_adjoint) const {
    return plain_matrix<Real>(&links(rank_of(x, extents), axis, 0, 0, 0), is_adjoint);
  }

  KOKKOS_FUNCTION Point moved(Point x, int axis, int by) const {
    x[axis] = (x[axis] + by + extents[axis]) % extents[axis];
    return x;
  }

  /// The entries a and b of an SU(2) matrix with the weight exp(α Re a).
  KOKKOS_FUNCTION static Kokkos::Array<Complex, 2> draw(Real alpha, int stream, Index& counter) {
    const auto next = [&] { return static_cast<Real>(1 - uniform(stream, counter++)); };
    constexpr auto turn = static_cast<Real>(2 * Kokkos::numbers::pi);
    Real gap = 0;
    for (bool is_accepted = false; !is_accepted;) {
      const Real cosine = Kokkos::cos(turn * next());
      gap = -Kokkos::log(next()) / alpha;
      gap -= cosine * cosine * Kokkos::log(next()) / alpha;
      const Real test = next();
      is_accepted = test * test <= 1 - gap / 2;
    }
    const Real length = Kokkos::sqrt(gap * (2 - gap));
    const Real height = 2 * next() - 1;
    return {Complex(1 - gap, length * height),
            Kokkos::polar(length * Kokkos::sqrt(1 - height * height), turn * next())};
  }

  KOKKOS_FUNCTION void operator()(Index half) const {
    Point x = point_of(2 * half, extents);
    x[0] += (x[1] + x[2] + x[3] + parity) % 2;
    PlainMatrix<Real> staples{};
    for (int nu = 0; nu < 4; ++nu) {
      if (nu == mu) continue;
      const Point end = moved(x, mu, 1);
      const Point below = moved(x, nu, -1);
      const auto upper = plain_product(
          plain_product(link(end, nu, false), link(moved(x, nu, 1), mu, true)), link(x, nu, true));
      const auto lower =
          plain_product(plain_product(link(moved(end, nu, -1), nu, true), link(below, mu, true)),
                        link(below, nu, false));
      for (int i = 0; i < 9; ++i) staples[i] += upper[i] + lower[i];
    }
    PlainMatrix<Real> u = link(x, mu, false);
    Index counter = 256 * (4 * rank_of(x, extents) + mu);
    for (int subgroup = 0; subgroup < 3; ++subgroup) {
      const int i = subgroup % 2;
      const int j = subgroup == 0 ? 1 : 2;
      const auto v = plain_product(u, staples);
      const Complex a = Kokkos::conj(v[4 * i]) + v[4 * j];
      const Complex b = Kokkos::conj(v[3 * j + i]) - v[3 * i + j];
      const Real norm = Kokkos::sqrt((a * Kokkos::conj(a) + b * Kokkos::conj(b)).real());
      const auto r = draw(beta * norm / 3, 100 + sweep, counter);
      const Complex p = (r[0] * a - r[1] * Kokkos::conj(b)) / norm;
      const Complex q = (r[0] * b + r[1] * Kokkos::conj(a)) / norm;
      for (int k = 0; k < 3; ++k) {
        const Complex top = u[3 * i + k];
        u[3 * i + k] = p * top + q * u[3 * j + k];
        u[3 * j + k] = Kokkos::conj(p) * u[3 * j + k] - Kokkos::conj(q) * top;
      }
    }
    for (int i = 0; i < 9; ++i) {
      links(rank_of(x, extents), mu, i / 3, i % 3, 0) = u[i].real();
      links(rank_of(x, extents), mu, i / 3, i % 3, 1) = u[i].imag();
    }
  }

  void run() {
    for (mu = 0; mu < 4; ++mu) {
      for (parity = 0; parity < 2; ++parity)
        Kokkos::parallel_for("plain", Kokkos::RangePolicy<Exec>(0, links.extent(0) / 2), *this);
    }
    ++sweep;
  }
};

}  // namespace lamina::bench::gauge_inputs
