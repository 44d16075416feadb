// Launches over the sites or the links of this rank's block.
#pragma once

#include <string>

#include "gauge/geometry/tile_order.hpp"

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

template <int Width, class Space, class Body>
struct OnTiledLinks {
  static constexpr int group = Tuning<Space>::team_packs;
  /// A team takes so many groups of packs, each in its four directions.
  static constexpr int groups = 2;

  TileOrder order;
  int row_length;
  Divisor fields;

  Body body;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team<Space>& team) const {
    const int tile = fields.quotient(team.league_rank());
    const int field = team.league_rank() - tile * fields.value();
    for (unsigned i = team.team_rank(); i < 4U * group * groups; i += team.team_size()) {
      Site site;
      if (!order.locate(site, (tile * groups + i / (4 * group)) * group + i % group)) continue;
      site[0] = site[0] / 2 * (2 * Width) + site[0] % 2;
      if (site[0] < row_length) body(site, static_cast<int>(i / group % 4), field);
    }
  }
};

/// Runs body(site, μ, field) for the links of several fields, in the order that suits a body that
/// reads their neighbours. A GPU's thread gets `Registers`.
template <class V, int Registers, class Space, class Body>
void for_each_link_by_tiles(const std::string& label, const Space& exec, const Block& block,
                            int fields, const Body& body) {
  using Sweep = OnTiledLinks<width_v<V>, Space, Body>;
  constexpr int most_threads = Tuning<Space>::threads_with(Registers);
  Site count = block.extent;
  count[0] = 2 * ceil_div(count[0], 2 * width_v<V>);
  const TileOrder order(count, {2, 1, 1});

  for_each_team<most_threads, 1, Cache::large>(
      label, exec,
      {Index{fields} * ceil_div(order.size(), Sweep::groups * Sweep::group),
       std::min(most_threads, 4 * Sweep::groups * Sweep::group)},
      Sweep{order, block.extent[0], Divisor(fields), body});
}

}  // namespace lamina::gauge::detail
