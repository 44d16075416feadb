#pragma once

#include <string>

#include "gauge/fields/checks.hpp"
#include "reduce/ordered_sum.hpp"

namespace lamina::gauge::detail {

/// Every observable is one or two sums over sites, taken in double.
using SumPair = Kokkos::Array<double, 2>;

/// A site's two sums, in each lane of V.
template <class V>
struct TermPair {
  Kokkos::Array<Kokkos::Array<double, width_v<V>>, 2> lanes;

  KOKKOS_FORCEINLINE_FUNCTION void add(int sum, const V& term, double weight = 1) {
    for (int lane = 0; lane < width_v<V>; ++lane) {
      lanes[sum][lane] += weight * static_cast<double>(get_lane(term, lane));
    }
  }
};

/// Re Tr(a b†).
template <class V>
KOKKOS_FORCEINLINE_FUNCTION V real_overlap(const Matrix<V>& a, const Matrix<V>& b) {
  Kokkos::Array<V, 3> rows{};
  LAMINA_UNROLL
  for (int i = 0; i < 18; ++i) rows[i / 6] += a.reals[i] * b.reals[i];
  return rows[0] + rows[1] + rows[2];
}

template <class V, class Term>
struct SumOfLanes {
  Block block;
  Term term;

  KOKKOS_FORCEINLINE_FUNCTION SumPair operator()(Index i) const {
    const Site site = block.pack(i, width_v<V>);
    SumPair sums{};
    if (site[0] >= block.extent[0]) return sums;
    const TermPair<V> terms = term(site);
    const int lanes = lanes_within(site, block.extent[0]).last;
    for (int lane = 0; lane < width_v<V> && lane < lanes; ++lane) {
      sums[0] += terms.lanes[0][lane];
      sums[1] += terms.lanes[1][lane];
    }
    return sums;
  }
};

/// The sums of term(site), a TermPair<V>, over the sites of this rank's block.
template <class V, class Space, class Term>
SumPair sum_over_sites(const std::string& label, const Space& exec, const Block& block,
                       const Term& term) {
  return ordered_sum(label, exec, block.packs(width_v<V>), SumOfLanes<V, Term>{block, term});
}

/// The public form of an observable. check(field, shared) runs among the call's checks, and
/// measure(field) gives this rank's sums.
template <class Real, class Space, class Check, class Measure>
SumPair observe(const char* function, const Space& exec, const Links<Real, Space>& links,
                const Check& check, const Measure& measure) {
  agree(ranks_of(links), function, [&](SharedArguments& shared) {
    check(usable_links(function, links), shared);
    Workspace<Space>::prepare(exec);
  });
  SumPair sums = measure(field_of(links));
  field_of(links).sum_and_require_sound(function, std::span(sums.data(), sums.size()));
  require<ErrorKind::blow_up>(is_finite(sums[0]) && is_finite(sums[1]), function, "the sum", sums,
                              "the links are not finite, or too large");
  return sums;
}

}  // namespace lamina::gauge::detail
