// Σ weight · (3 − Re Tr W) for the three kinds of loop in the standard actions, on unitary links.
// Their shapes are known to the compiler, so they share loads and need little addressing.
#pragma once

#include <algorithm>
#include "gauge/fields/staples.hpp"
#include "gauge/observables/site_sum.hpp"
#include "gauge/paths/steps.hpp"

namespace lamina::gauge::detail {

/// A sum over all sites does not depend on where a loop starts, so each has one of a few weights.
struct LoopWeights {
  Kokkos::Array<SumPair, 16> pairs{};
  bool is_used = false;

  bool add(int place, const SumPair& weight) {
    pairs[place] = plus(pairs[place], weight);
    return is_used = true;
  }

  /// For the loop that goes out along one line and back along the other.  The trace needs only
  /// the upper left corner of their product, and the compiler drops the rest.
  template <class V>
  KOKKOS_FORCEINLINE_FUNCTION void add_loop(SiteTerms<V>& sums, int place, const Matrix<V, 2>& out,
                                            const Matrix<V, 2>& back) const {
    const V deficit = 3 - real_trace(complete(out * adjoint(complete(back))));
    sums.add(0, deficit, pairs[place][0]);
    sums.add(1, deficit, pairs[place][1]);
  }
};

template <class Real, class Space>
struct PlaquetteDeficits {
  using V = Lanes<Real, Space>;
  LinkAccess<Real, Space> links;
  Navigation navigation{links.padded};
  /// At 4 μ + ν, for μ < ν.
  LoopWeights weights{};

  bool try_to_add(const Steps& loop, const SumPair& weight) {
    if (!is_plaquette(loop)) return false;
    const auto [mu, nu] = std::minmax({axis_of(loop[0]), axis_of(loop[1])});
    return weights.add(4 * mu + nu, weight);
  }

  KOKKOS_FORCEINLINE_FUNCTION SiteTerms<V> operator()(const Site& site) const {
    const Position position = navigation.position_of(site);
    const LinkAddress here = address_of(position);
    const auto corner = [&](int a, int b) {
      return links.template rows<V>(here, a) *
             complete(links.template rows<V>(navigation.axis_at(position, a).ahead(here), b));
    };
    SiteTerms<V> sums{};
    LAMINA_UNROLL
    for (int plane = 0; plane < 12; ++plane) {
      const int mu = plane / 4;
      const int nu = plane % 4;
      if (mu < nu) weights.add_loop(sums, plane, corner(mu, nu), corner(nu, mu));
    }
    return sums;
  }
};

/// A rectangle is the two staples of the link across its middle.
template <class Real, class Space>
struct RectangleDeficits {
  using V = Lanes<Real, Space>;
  LinkAccess<Real, Space> links;
  Navigation navigation{links.padded};
  /// At 4 · (the short axis) + (the long one).
  LoopWeights weights{};
  /// A plaquette is one of those staples and that link. As in PlaquetteDeficits.
  LoopWeights squares{};

  bool try_to_add(Steps loop, const SumPair& weight) {
    for (int turn = 0; turn < 3 && loop.size() == 6; ++turn) {
      const int a = loop[0];
      const int b = loop[2];
      if (axis_of(a) != axis_of(b) && loop == Steps{a, a, b, opposite(a), opposite(a), opposite(b)})
        return weights.add(4 * axis_of(b) + axis_of(a), weight);
      std::rotate(loop.begin(), loop.begin() + 1, loop.end());
    }
    return false;
  }

  KOKKOS_FORCEINLINE_FUNCTION SiteTerms<V> operator()(const Site& site) const {
    const Position position = navigation.position_of(site);
    const LinkAddress here = address_of(position);
    SiteTerms<V> sums{};
    for (int turn = 0; turn < 12; ++turn) {
      // The two rectangles of a plane follow each other, and share links in the cache.
      const int first = turn / 2 < 3 ? 3 : turn / 2 - 3;
      const int second = turn / 2 < 3 ? turn / 2 : (first + 1) % 3;
      const int mu = turn % 2 == 0 ? first : second;
      const Axis nu = navigation.axis_at(position, first + second - mu);
      const Staples<V> staples{here, navigation.axis_at(position, mu).ahead(here), mu};
      const auto above = top_rows<2>(staples.beside(links, links, nu, false));
      if (squares.is_used && mu < nu.index)
        squares.add_loop(sums, 4 * mu + nu.index, links.template rows<V>(here, mu), above);
      weights.add_loop(sums, 4 * mu + nu.index, top_rows<2>(staples.beside(links, links, nu, true)),
                       above);
    }
    return sums;
  }
};

/// A twisted loop goes round a cube, past all its corners but two opposite ones.
template <class Real, class Space>
struct TwistedDeficits {
  using V = Lanes<Real, Space>;
  LinkAccess<Real, Space> links;
  Navigation navigation{links.padded};
  /// At 4 · (the axis that the cube lacks) + (the axis of a corner that is left out and lies next
  /// to the cube's first; or the lacking axis again, if the first corner itself is left out).
  LoopWeights weights{};

  bool try_to_add(const Steps& loop, const SumPair& weight) {
    if (loop.size() != 6) return false;
    const auto [a, b, c] = std::array{loop[0], loop[1], loop[2]};
    const int lacking = 6 - axis_of(a) - axis_of(b) - axis_of(c);
    if (axis_of(a) == axis_of(b) || axis_of(b) == axis_of(c) || axis_of(a) == axis_of(c) ||
        loop != Steps{a, b, c, opposite(a), opposite(b), opposite(c)})
      return false;
    // The corners that are left out lie a − b + c apart.
    const auto [back_a, back_b, back_c] =
        std::array{is_backward(a), !is_backward(b), is_backward(c)};
    int odd_one = lacking;
    if (back_a != back_b) odd_one = axis_of(back_a == back_c ? b : a);
    if (back_a == back_b && back_b != back_c) odd_one = axis_of(c);
    return weights.add(4 * lacking + odd_one, weight);
  }

  KOKKOS_FORCEINLINE_FUNCTION SiteTerms<V> operator()(const Site& site) const {
    const Position position = navigation.position_of(site);
    const LinkAddress here = address_of(position);
    const auto link = [&](const LinkAddress& from, const Axis& axis) {
      return links.template rows<V>(from, axis.index);
    };
    const auto detour = [&](const Axis& a, const Axis& b, const Axis& c) {
      return link(a.ahead(here), b) * adjoint(complete(link(b.ahead(here), a))) *
             complete(link(b.ahead(here), c));
    };
    SiteTerms<V> sums{};
    for (int chosen = 0; chosen < 4; ++chosen) {
      const Axis b = navigation.axis_at(position, chosen);
      Axis others[3];
      Matrix<V, 2> corners[3];
      LAMINA_UNROLL
      for (int k = 0; k < 3; ++k) {
        others[k] = navigation.axis_at(position, (chosen + 1 + k) % 4);
        corners[k] = link(here, others[k]) * complete(link(others[k].ahead(here), b));
      }
      // The three loops whose halves both have their middle step along b.
      const auto diagonal = [&](int first, int last) {
        return corners[first] * complete(link(b.ahead(others[first].ahead(here)), others[last]));
      };
      LAMINA_UNROLL
      for (int k = 0; k < 3; ++k) {
        weights.add_loop(sums, 4 * others[(k + 2) % 3].index + chosen, diagonal(k, (k + 1) % 3),
                         diagonal((k + 1) % 3, k));
      }
      // In the cube that lacks b, the loop that leaves out this site.
      weights.add_loop(sums, 5 * chosen, detour(others[0], others[1], others[2]),
                       detour(others[0], others[2], others[1]));
    }
    return sums;
  }
};

}  // namespace lamina::gauge::detail
