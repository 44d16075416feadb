// Launches over the sites or the links of this rank's block.
#pragma once

#include <string>

#include "gauge/geometry/slab_order.hpp"

namespace lamina::gauge::detail {

template <int Width, class Body>
struct OnPacks {
  Block block;
  Body body;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index i) const {
    const Site site = block.pack(i, Width);
    if (site[0] < block.extent[0]) body(site);
  }
};

/// Runs body(site) so that values of type V, a scalar or Lanes, cover every site of the block once.
template <class V, unsigned MaxThreads = 0, unsigned MinTeams = 0, class Space, class Body>
void for_each_site(const std::string& label, const Space& exec, const Block& block,
                   const Body& body) {
  for_each<MaxThreads, MinTeams>(label, exec, block.packs(width_v<V>),
                                 OnPacks<width_v<V>, Body>{block, body});
}

/// The four directions of a group of packs are consecutive work items, as they are in memory.
template <int Width, class Body>
struct OnLinks {
  static constexpr int group = 64;

  Block block;
  Index packs;
  Body body;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index i) const {
    const Index pack = i / (4 * group) * group + i % group;
    if (pack >= packs) return;
    const Site site = block.pack(pack, Width);
    if (site[0] < block.extent[0]) body(site, static_cast<int>(i / group % 4));
  }
};

/// Runs body(site, μ) so that values of type V, a scalar or Lanes, cover every link once.
template <class V, class Space, class Body>
void for_each_link(const std::string& label, const Space& exec, const Block& block,
                   const Body& body) {
  using Sweep = OnLinks<width_v<V>, Body>;
  const Index packs = block.packs(width_v<V>);
  for_each(label, exec, ceil_div(packs, Sweep::group) * 4 * Sweep::group,
           Sweep{block, packs, body});
}

/// A team takes a group of packs, in their four directions.
template <int Width, class Space, class Body>
struct OnLinksBySlab {
  static constexpr int group = Tuning<Space>::team_packs;

  PacksBySlab<Width> packs;
  Divisor fields;
  Body body;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team<Space>& team) const {
    const int number = fields.quotient(team.league_rank());
    const int field = team.league_rank() - number * fields.value();
    const unsigned rank = team.team_rank();
    Site site;
    if (!packs.locate(site, number * group + rank % group)) return;
    for (unsigned i = rank; i < 4 * group; i += team.team_size())
      body(site, static_cast<int>(i / group), field);
  }
};

/// Runs body(site, μ, field) for the links of several fields, in the order that suits a body that
/// reads their neighbours. A GPU's thread gets `Registers`.
template <class V, int Registers, class Space, class Body>
void for_each_link_by_slab(const std::string& label, const Space& exec, const Block& block,
                           int fields, const Body& body) {
  using Sweep = OnLinksBySlab<width_v<V>, Space, Body>;
  constexpr int most_threads = Tuning<Space>::threads_with(Registers);
  const PacksBySlab<width_v<V>> packs(block.extent, slab_depth);
  for_each_team<most_threads, 1, Cache::large>(
      label, exec,
      {Index{fields} * ceil_div(packs.size(), Sweep::group),
       std::min(most_threads, 4 * Sweep::group)},
      Sweep{packs, Divisor(fields), body});
}

}  // namespace lamina::gauge::detail
