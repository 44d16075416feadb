#pragma once

// The gauge force as its formula, on arrays in MILC order. It shares no code with the library.

#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
#include <lamina/gauge/action.hpp>
#include <random>
#include <vector>

namespace lamina::reference::gauge {

using Complex = std::complex<double>;
using Matrix = std::array<Complex, 9>;
using Point = std::array<int, 4>;
using Array = std::vector<double>;

inline constexpr Matrix unit{1, 0, 0, 0, 1, 0, 0, 0, 1};

inline Matrix product(const Matrix& a, const Matrix& b) {
  Matrix c{};
  for (int i = 0; i < 9; ++i) {
    for (int k = 0; k < 3; ++k) c[i] += a[i / 3 * 3 + k] * b[3 * k + i % 3];
  }
  return c;
}

inline Matrix dagger(const Matrix& a) {
  Matrix c;
  for (int i = 0; i < 9; ++i) c[i] = std::conj(a[i % 3 * 3 + i / 3]);
  return c;
}

inline Matrix plus(Matrix a, double factor, const Matrix& b) {
  for (int i = 0; i < 9; ++i) a[i] += factor * b[i];
  return a;
}

inline Complex trace(const Matrix& a) { return a[0] + a[4] + a[8]; }

inline Matrix project(const Matrix& a) {
  Matrix c = plus({}, 0.5, plus(a, -1, dagger(a)));
  const Complex mean = trace(c) / 3.0;
  for (const int i : {0, 4, 8}) c[i] -= mean;
  return c;
}

inline std::size_t volume(const Point& extents) {
  return std::size_t{1} * extents[0] * extents[1] * extents[2] * extents[3];
}

inline Point point_of(const Point& extents, std::size_t rank) {
  Point x{};
  for (int axis = 0; axis < 4; ++axis) {
    x[axis] = static_cast<int>(rank % extents[axis]);
    rank /= extents[axis];
  }
  return x;
}

/// The place of link (x, μ) in MILC order.
inline std::size_t link_index(const Point& extents, const Point& x, int mu) {
  std::size_t rank = 0;
  for (int axis = 3; axis >= 0; --axis) rank = rank * extents[axis] + x[axis];
  return 4 * ((x[0] + x[1] + x[2] + x[3]) % 2 * volume(extents) / 2 + rank / 2) + mu;
}

inline Point moved(const Point& extents, Point x, int step) {
  const int axis = step < 4 ? step : 7 - step;
  x[axis] = (x[axis] + (step < 4 ? 1 : extents[axis] - 1)) % extents[axis];
  return x;
}

inline Matrix link_at(const Array& links, std::size_t index) {
  Matrix u;
  for (std::size_t i = 0; i < 9; ++i) {
    u[i] = {links[18 * index + 2 * i], links[18 * index + 2 * i + 1]};
  }
  return u;
}

inline void set_link(Array& links, std::size_t index, const Matrix& u) {
  for (std::size_t i = 0; i < 9; ++i) {
    links[18 * index + 2 * i] = u[i].real();
    links[18 * index + 2 * i + 1] = u[i].imag();
  }
}

inline Matrix momentum_at(const Array& momenta, std::size_t index) {
  const double* p = &momenta[10 * index];
  return {{{0, p[6]},
           {p[0], p[1]},
           {p[2], p[3]},
           {-p[0], p[1]},
           {0, p[7]},
           {p[4], p[5]},
           {-p[2], p[3]},
           {-p[4], p[5]},
           {0, p[8]}}};
}

inline void set_momentum(Array& momenta, std::size_t index, const Matrix& p) {
  const std::array<double, 10> reals{
      p[1].real(), p[1].imag(), p[2].real(), p[2].imag(), p[5].real(),
      p[5].imag(), p[0].imag(), p[4].imag(), p[8].imag(), 0};
  for (std::size_t i = 0; i < 10; ++i) momenta[10 * index + i] = reals[i];
}

inline Matrix walk(const Point& extents, const Array& links, Point x,
                   const std::vector<int>& steps) {
  Matrix line = unit;
  for (const int step : steps) {
    const Point next = moved(extents, x, step);
    line = product(line, step < 4 ? link_at(links, link_index(extents, x, step))
                                  : dagger(link_at(links, link_index(extents, next, 7 - step))));
    x = next;
  }
  return line;
}

/// TA(P − eb3 · U Σ c Q) for one link.
inline Matrix updated_momentum(const Point& extents, const Array& momenta, const Array& links,
                               const lamina::gauge::PathTable& table, double eb3, const Point& x,
                               int mu) {
  Matrix staples{};
  for (const auto& path : table.paths(mu)) {
    staples =
        plus(staples, path.coefficient, walk(extents, links, moved(extents, x, mu), path.steps));
  }
  const std::size_t index = link_index(extents, x, mu);
  return project(plus(momentum_at(momenta, index), -eb3, product(link_at(links, index), staples)));
}

inline Array updated_momenta(const Point& extents, Array momenta, const Array& links,
                             const lamina::gauge::PathTable& table, double eb3) {
  for (std::size_t i = 0; i < 4 * volume(extents); ++i) {
    const Point x = point_of(extents, i / 4);
    const int mu = static_cast<int>(i % 4);
    set_momentum(momenta, link_index(extents, x, mu),
                 updated_momentum(extents, momenta, links, table, eb3, x, mu));
  }
  return momenta;
}

/// S / β.
inline double action_value(const Point& extents, const Array& links,
                           const lamina::gauge::Action& action) {
  double sum = 0;
  for (std::size_t rank = 0; rank < volume(extents); ++rank) {
    for (const auto& loop : action.loops()) {
      sum += loop.coefficient *
             (1 - trace(walk(extents, links, point_of(extents, rank), loop.steps)).real() / 3);
    }
  }
  return sum;
}

inline Matrix random_su3(std::mt19937_64& generator) {
  std::uniform_real_distribution<double> uniform(-1, 1);
  Matrix u{};
  for (int i = 0; i < 6; ++i) u[i] = {uniform(generator), uniform(generator)};
  const auto normalise = [&u](int first) {
    const double norm =
        std::sqrt(std::norm(u[first]) + std::norm(u[first + 1]) + std::norm(u[first + 2]));
    for (int k = 0; k < 3; ++k) u[first + k] /= norm;
  };
  normalise(0);
  for (int pass = 0; pass < 2; ++pass) {  // the second removes the rounding of nearly parallel rows
    const Complex overlap =
        u[3] * std::conj(u[0]) + u[4] * std::conj(u[1]) + u[5] * std::conj(u[2]);
    for (int k = 0; k < 3; ++k) u[3 + k] -= overlap * u[k];
    normalise(3);
  }
  for (int k = 0; k < 3; ++k) {
    u[6 + k] = std::conj(u[(k + 1) % 3] * u[3 + (k + 2) % 3] - u[(k + 2) % 3] * u[3 + (k + 1) % 3]);
  }
  return u;
}

inline Array random_links(const Point& extents, unsigned seed) {
  std::mt19937_64 generator(seed);
  Array links(72 * volume(extents));
  for (std::size_t i = 0; i < 4 * volume(extents); ++i) set_link(links, i, random_su3(generator));
  return links;
}

/// These have a trace, which the update must remove.
inline Array random_momenta(const Point& extents, unsigned seed) {
  std::mt19937_64 generator(seed);
  std::uniform_real_distribution<double> uniform(-1, 1);
  Array momenta(40 * volume(extents));
  for (std::size_t i = 0; i < momenta.size(); ++i) {
    momenta[i] = i % 10 == 9 ? 0 : uniform(generator);
  }
  return momenta;
}

}  // namespace lamina::reference::gauge
