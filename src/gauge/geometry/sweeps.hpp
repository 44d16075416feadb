// Launches over the sites or the links of this rank's block.
#pragma once

#include <string>

#include "gauge/geometry/sites.hpp"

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

template <int Width, class Body>
struct OnPacksOfParity {
  Block block;
  int parity;
  Body body;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index i) const {
    const Site site = block.pack_of_parity(i, Width, parity);
    if (site[0] < block.extent[0]) body(site);
  }
};

/// The same for the even (0) or the odd (1) sites, of which no two are neighbours.
template <class V, unsigned MaxThreads = 0, unsigned MinTeams = 0, class Space, class Body>
void for_each_site_of_parity(const std::string& label, const Space& exec, const Block& block,
                             int parity, const Body& body) {
  for_each<MaxThreads, MinTeams>(label, exec, block.packs(width_v<V>) / 2,
                                 OnPacksOfParity<width_v<V>, Body>{block, parity, body});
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

}  // namespace lamina::gauge::detail
