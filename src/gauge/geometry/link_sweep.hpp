#pragma once

#include <string>

#include "gauge/geometry/sites.hpp"

namespace lamina::gauge::detail {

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
