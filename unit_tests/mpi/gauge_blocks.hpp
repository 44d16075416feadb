// Lattices cut in every way, and their parts of a whole array.
#pragma once

#include "gauge/fields.hpp"

namespace lamina::test {

/// This rank's part of a whole array in MILC order: its even sites, then its odd ones.
inline GaugeArray block_of(const gauge::Lattice& lattice, const GaugeArray& whole) {
  const std::size_t per_site = whole.size() / lattice.volume();
  GaugeArray block;
  for (int parity = 0; parity < 2; ++parity) {
    for (Index rank = 0; rank < lattice.local_volume(); ++rank) {
      auto x = reference::gauge::point_of(lattice.local_extents(), rank);
      for (int axis = 0; axis < 4; ++axis) x[axis] += lattice.local_origin()[axis];
      if ((x[0] + x[1] + x[2] + x[3]) % 2 != parity) continue;
      const double* site =
          &whole[reference::gauge::link_index(lattice.extents(), x, 0) / 4 * per_site];
      block.insert(block.end(), site, site + per_site);
    }
  }
  return block;
}

inline std::vector<std::vector<int>> every_grid() {
  std::vector<std::vector<int>> grids;
  for (std::size_t i = 0; i < 256; ++i) {
    auto grid = reference::gauge::point_of({4, 4, 4, 4}, i);
    for (int& parts : grid) ++parts;
    if (static_cast<int>(reference::gauge::volume(grid)) == world().size()) {
      grids.emplace_back(grid.begin(), grid.end());
    }
  }
  return grids;
}

}  // namespace lamina::test
