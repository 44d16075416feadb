#include "lb/step/tiling.hpp"

#include <algorithm>
#include <cstdint>

namespace lamina::lb::detail {
namespace {

/// For each row, bit `level` is set if the pass makes that level.
std::vector<std::uint8_t> levels_of(const Tiles& tiles, const Point& extent) {
  std::vector<std::uint8_t> levels(Index{extent[1]} * extent[2]);
  const auto mark = [&](const March& march, int level, int row) {
    const int z = (march.first_z + row) % extent[2];
    for (int y = march.begin; y < march.end; ++y)
      levels[offset(y, z, extent[1])] |= march.reaches(level, y) ? 1 << level : 0;
  };
  for (int team = 0; team < tiles.teams; ++team) {
    const int stop = tiles.share_start(team + 1);
    for (int start = tiles.share_start(team); start < stop;) {
      const March march = tiles.march(start, stop);
      for (const int row : {0, 1, 2, 3}) mark(march, 2, row);
      for (const int inner : {1, 2}) {
        mark(march, 1, inner);
        mark(march, 3, inner);
      }
      start += march.end - march.begin;
    }
  }
  return levels;
}

}  // namespace

Tiles tiles_of(const Geometry& geometry, int phase, int most_teams) {
  const int planes = std::max(geometry.extent[1] - 2, 0);
  const bool has_faces = geometry.is_exchanged(2);
  const int first_z = 2 * phase + (has_faces ? 1 : 0);
  const int count =
      planes == 0 ? 0 : std::max(geometry.extent[2] - (has_faces ? first_z + 1 : 0), 0) / tile_rows;
  // A whole number of teams for each tile makes the fewest seams, and is worth a few idle teams.
  const int even = most_teams / std::max(count, 1) * count;
  return {first_z, count, planes, 100 * even >= 90 * most_teams ? even : most_teams};
}

RowsLeft rows_left_by(const std::array<Tiles, 2>& phases, const Geometry& geometry) {
  const std::array levels{levels_of(phases[0], geometry.extent),
                          levels_of(phases[1], geometry.extent)};
  RowsLeft left;
  for (int row = 0; row < std::ssize(levels[0]); ++row) {
    const auto misses = [&](int phase, int level) {
      return (levels[phase][row] >> level & 1) == 0;
    };
    if (misses(0, 1)) left.first.push_back(row);
    for (const int phase : {0, 1}) {
      if (misses(phase, 2)) left.middle[phase].push_back(row);
      if (misses(phase, 3) && misses(1 - phase, 1)) left.between[phase].push_back(row);
      if (misses(phase, 3)) left.last[phase].push_back(row);
    }
  }
  return left;
}

}  // namespace lamina::lb::detail
