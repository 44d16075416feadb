#pragma once

// Observables, the exponential and the flow as their formulas. It shares no code with the library.

#include <numbers>

#include "reference/gauge.hpp"

namespace lamina::reference::gauge {

/// The mean over sites and lines of the trace, divided by 3.
inline Complex mean_trace(const Point& extents, const Array& links,
                          const std::vector<std::vector<int>>& lines) {
  Complex sum = 0;
  for (std::size_t rank = 0; rank < volume(extents); ++rank) {
    for (const auto& steps : lines)
      sum += trace(walk(extents, links, point_of(extents, rank), steps));
  }
  return sum / static_cast<double>(3 * volume(extents) * lines.size());
}

inline Matrix field_strength(const Point& extents, const Array& links, const Point& x, int mu,
                             int nu) {
  std::vector<int> leaf{mu, nu, 7 - mu, 7 - nu};
  Matrix sum{};
  for (int i = 0; i < 4; ++i) {
    sum = plus(sum, 0.25, walk(extents, links, x, leaf));
    std::rotate(leaf.begin(), leaf.begin() + 1, leaf.end());
  }
  return project(sum);
}

/// The energy density and the topological charge.
inline std::array<double, 2> clover(const Point& extents, const Array& links) {
  double energy = 0;
  double charge = 0;
  for (std::size_t rank = 0; rank < volume(extents); ++rank) {
    const Point x = point_of(extents, rank);
    Point p{0, 1, 2, 3};
    do {
      int sign = 1;
      for (int i = 0; i < 16; ++i) sign *= i / 4 < i % 4 && p[i / 4] > p[i % 4] ? -1 : 1;
      const Matrix f = field_strength(extents, links, x, p[0], p[1]);
      energy -= trace(product(f, f)).real() / 4;
      charge -= sign * trace(product(f, field_strength(extents, links, x, p[2], p[3]))).real();
    } while (std::next_permutation(p.begin(), p.end()));
  }
  return {energy / static_cast<double>(volume(extents)),
          charge / (32 * std::numbers::pi * std::numbers::pi)};
}

/// The Taylor series, applied in pieces small enough for it.
inline Matrix exponential(const Matrix& x) {
  const int pieces = 1 + static_cast<int>(std::sqrt(std::abs(trace(product(x, x)))));
  Matrix piece = unit;
  for (int k = 25; k > 0; --k) piece = plus(unit, 1.0 / k / pieces, product(x, piece));
  Matrix result = unit;
  for (int i = 0; i < pieces; ++i) result = product(result, piece);
  return result;
}

inline Array updated_links(Array links, const Array& momenta, double epsilon) {
  for (std::size_t i = 0; i < links.size() / 18; ++i) {
    const Matrix generator = plus({}, epsilon, project(momentum_at(momenta, i)));
    set_link(links, i, product(exponential(generator), link_at(links, i)));
  }
  return links;
}

inline bool steps_in_time(const lamina::gauge::Steps& steps) {
  return std::ranges::any_of(steps, [](int step) { return step == 3 || step == 4; });
}

/// The isotropic action that `action` is on links with the anisotropy ξ.
inline lamina::gauge::Action with_anisotropy(const lamina::gauge::Action& action, double xi) {
  auto loops = action.loops();
  for (auto& loop : loops) loop.coefficient *= steps_in_time(loop.steps) ? xi : 1 / xi;
  return lamina::gauge::Action(loops);
}

/// The paths of an action's flow on such links.
inline lamina::gauge::PathTable flow_table(const lamina::gauge::Action& action, double xi) {
  std::array<std::vector<lamina::gauge::Path>, 4> paths;
  for (int mu = 0; mu < 4; ++mu) {
    paths[mu] = action.path_table().paths(mu);
    for (auto& path : paths[mu])
      path.coefficient *= mu < 3 && steps_in_time(path.steps) ? xi * xi : 1;
  }
  return lamina::gauge::PathTable(paths);
}

/// One step of Lüscher's scheme, as he states it.
inline Array flowed(const Point& extents, Array links, const lamina::gauge::PathTable& table,
                    double epsilon) {
  constexpr std::array<std::array<double, 3>, 3> weights{
      {{1. / 4, 0, 0}, {-17. / 36, 8. / 9, 0}, {17. / 36, -8. / 9, 3. / 4}}};
  const Array zero(40 * volume(extents));
  std::vector<Array> z;
  for (const auto& row : weights) {
    z.push_back(updated_momenta(extents, zero, links, table, epsilon));
    Array exponent = zero;
    for (std::size_t k = 0; k < z.size(); ++k) {
      for (std::size_t i = 0; i < zero.size(); ++i) exponent[i] += row[k] * z[k][i];
    }
    links = updated_links(links, exponent, 1);
  }
  return links;
}

}  // namespace lamina::reference::gauge
