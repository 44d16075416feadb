// Smearing as its formulas. It shares no code with the library.
#pragma once

#include <bit>
#include <functional>
#include <map>
#include <tuple>
#include "reference/gauge_observables.hpp"

namespace lamina::reference::gauge {

/// Climbs to a maximum of Re Tr W†M from `w`, in short steps along the gradient.
inline Matrix nearest_su3(const Matrix& m, Matrix w) {
  const double step = std::sqrt(1 / trace(product(m, dagger(m))).real());
  for (int iteration = 0; iteration < 20000; ++iteration) {
    const Matrix gradient = plus({}, step, project(product(m, dagger(w))));
    w = product(exponential(gradient), w);
    if (std::abs(trace(product(gradient, gradient))) < 1e-28) break;
  }
  return w;
}

using LinkOf = std::function<Matrix(const Point& x, int mu)>;

/// S_μν(x).
inline Matrix staples(const Point& extents, const LinkOf& u, const Point& x, int mu, int nu) {
  const Point below = moved(extents, x, 7 - nu);
  return plus(
      product(product(u(x, nu), u(moved(extents, x, nu), mu)),
              dagger(u(moved(extents, x, mu), nu))),
      1, product(product(dagger(u(below, nu)), u(below, mu)), u(moved(extents, below, mu), nu)));
}

/// Replaces the links along the first `axes` axes.
inline Array with_links(const Point& extents, Array links, int axes, const LinkOf& make) {
  for (std::size_t rank = 0; rank < volume(extents); ++rank) {
    const Point x = point_of(extents, rank);
    for (int mu = 0; mu < axes; ++mu) set_link(links, link_index(extents, x, mu), make(x, mu));
  }
  return links;
}

inline LinkOf links_in(const Point& extents, const Array& links) {
  return [extents, &links](const Point& x, int mu) {
    return link_at(links, link_index(extents, x, mu));
  };
}

inline Array stout(const Point& extents, const Array& links, double rho, int axes = 4) {
  const LinkOf u = links_in(extents, links);
  return with_links(extents, links, axes, [&](const Point& x, int mu) {
    Matrix sum{};
    for (int nu = 0; nu < axes; ++nu) {
      if (nu != mu) sum = plus(sum, rho, staples(extents, u, x, mu, nu));
    }
    return product(exponential(project(product(sum, dagger(u(x, mu))))), u(x, mu));
  });
}

/// APE for one α, and HYP for several. A level's links avoid the axes of the planes above it.
inline Array nested_ape(const Point& extents, const Array& links, const std::vector<double>& alphas,
                        int axes = 4) {
  const LinkOf thin = links_in(extents, links);
  std::map<std::tuple<Point, int, unsigned>, Matrix> known;
  std::function<Matrix(const Point&, int, unsigned)> fat = [&](const Point& x, int mu,
                                                               unsigned avoided) {
    const auto level = static_cast<std::size_t>(std::popcount(avoided));
    if (level == alphas.size()) return thin(x, mu);
    if (known.contains({x, mu, avoided})) return known.at({x, mu, avoided});
    Matrix blend = plus({}, 1 - alphas[level], thin(x, mu));
    for (int nu = 0; nu < axes; ++nu) {
      if (nu == mu || (avoided >> nu & 1U) != 0) continue;
      const LinkOf inner = [&](const Point& y, int along) {
        return fat(y, along, avoided | 1U << (mu + nu - along));
      };
      blend = plus(blend, alphas[level] / 2 / (axes - 1 - static_cast<int>(level)),
                   staples(extents, inner, x, mu, nu));
    }
    return known[{x, mu, avoided}] = nearest_su3(blend, thin(x, mu));
  };
  return with_links(extents, links, axes, [&](const Point& x, int mu) { return fat(x, mu, 0); });
}

/// Links as rough as those of a fine lattice.
inline Array smooth_links(const Point& extents, unsigned seed) {
  Array links(72 * volume(extents));
  for (std::size_t i = 0; i < 4 * volume(extents); ++i) set_link(links, i, unit);
  return updated_links(links, random_momenta(extents, seed), 0.4);
}

/// g(x) U_μ(x) g(x + μ)†, with a random g.
inline Array gauge_transformed(const Point& extents, const Array& links, unsigned seed) {
  const Array rotations = random_links(extents, seed);
  const LinkOf g = links_in(extents, rotations);
  return with_links(extents, links, 4, [&](const Point& x, int mu) {
    return product(product(g(x, 0), links_in(extents, links)(x, mu)),
                   dagger(g(moved(extents, x, mu), 0)));
  });
}

inline double wilson_loop(const Point& extents, const Array& links, int r, int t) {
  std::vector<std::vector<int>> loops(3);
  for (int axis = 0; axis < 3; ++axis) {
    for (const auto& [count, step] : {std::pair{r, axis}, {t, 3}, {r, 7 - axis}, {t, 4}})
      loops[axis].insert(loops[axis].end(), count, step);
  }
  return mean_trace(extents, links, loops).real();
}

}  // namespace lamina::reference::gauge
