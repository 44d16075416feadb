#pragma once

#include <span>
#include <string>
#include <vector>

#include "gauge/fields/checks.hpp"
#include "reduce/ordered_sum.hpp"

namespace lamina::gauge::detail {

/// Every observable is a few sums over sites, taken in double.
template <int Count>
using Sums = Kokkos::Array<double, Count>;
using SumPair = Sums<2>;

/// A site's sums, in each lane of V.
template <class V, int Count = 2>
struct SiteTerms {
  static constexpr int count = Count;
  Kokkos::Array<Kokkos::Array<double, width_v<V>>, Count> lanes;

  KOKKOS_FORCEINLINE_FUNCTION void add(int sum, const V& term, double weight = 1) {
    for (int lane = 0; lane < width_v<V>; ++lane) {
      lanes[sum][lane] += weight * static_cast<double>(get_lane(term, lane));
    }
  }
};

/// The terms of ordered_sums: a batch is `packs` consecutive packs of the block.
template <class V, class Term>
struct SumOfLanes {
  using Terms = decltype(std::declval<const Term&>()(Site{}));

  Block block;
  Term term;
  Index packs;
  int first_batch;

  KOKKOS_FORCEINLINE_FUNCTION Sums<Terms::count> operator()(Index batch, Index i) const {
    const Site site = block.pack((first_batch + batch) * packs + i, width_v<V>);
    Sums<Terms::count> sums{};
    if (site[0] >= block.extent[0]) return sums;
    const Terms terms = term(site);
    const int lanes = lanes_within(site, block.extent[0]).last;
    for (int lane = 0; lane < width_v<V> && lane < lanes; ++lane) {
      LAMINA_UNROLL
      for (int k = 0; k < Terms::count; ++k) sums[k] += terms.lanes[k][lane];
    }
    return sums;
  }
};

/// The sums of term(site), a SiteTerms<V>, over each of `parts` equal parts of this rank's block.
/// Waits.
template <class V, class Space, class Term>
auto sum_over_parts(const std::string& label, const Space& exec, const Block& block, int parts,
                    const Term& term) {
  using Source = SumOfLanes<V, Term>;
  using Value = Sums<Source::Terms::count>;
  const Workspace<Space> workspace(exec);
  constexpr int room = Workspace<Space>::result_bytes / sizeof(Value);
  Value* const results = workspace.template results<Value>();
  std::vector<Value> sums;
  const Index packs = block.packs(width_v<V>) / parts;
  for (int first = 0; first < parts; first += room) {
    const int count = std::min(room, parts - first);
    launch_ordered_sums(label, exec, workspace, count, packs,
                        PlainTerms<Source, 1, summing_teams<Lane<V>>>{{block, term, packs, first}},
                        StoreInArray<Value>{results});
    exec.fence(label);
    sums.insert(sums.end(), results, results + count);
  }
  return sums;
}

template <class V, class Space, class Term>
auto sum_over_sites(const std::string& label, const Space& exec, const Block& block,
                    const Term& term) {
  return sum_over_parts<V>(label, exec, block, 1, term).front();
}

/// The public form of an observable. check(field, shared) runs among the call's checks, and
/// measure(field) gives this rank's sums.
template <class Real, class Space, class Check, class Measure>
auto observe(const char* function, const Space& exec, const Links<Real, Space>& links,
             const Check& check, const Measure& measure) {
  agree(ranks_of(links), function, [&](SharedArguments& shared) {
    check(usable_links(function, links), shared);
    Workspace<Space>::prepare(exec);
  });
  auto sums = measure(field_of(links));
  field_of(links).sum_and_require_sound(function, std::span(sums.data(), sums.size()));
  for (const double sum : std::span(sums.data(), sums.size()))
    require<ErrorKind::blow_up>(is_finite(sum), function, "a sum", sum,
                                "the links are not finite, or too large");
  return sums;
}

}  // namespace lamina::gauge::detail
