// Which rows of a block the diamonds of a pass update, and which are left to single steps.
//
// Diamonds keep clear of the shear plane and of exchanged faces, so the rows there all reach each
// time together, and the face buffers work as ever.
#pragma once

#include <array>
#include <vector>

#include "lb/storage/geometry.hpp"

namespace lamina::lb::detail {

/// What a fluid has besides shear and a uniform force, from the least work to the most.
enum class Extra : std::uint8_t { none, force_field, noise, walls };

inline constexpr int tile_rows = 4;

/// Part of one tile: the rows from `first_z` on, in the planes from `begin` to before `end`.
struct March {
  int first_z;
  int begin;
  int end;

  /// A level needs its neighbours' last level, so each reaches one plane less far at both ends.
  KOKKOS_FORCEINLINE_FUNCTION bool reaches(int level, int y) const {
    return y >= begin + level - 1 && y < end - level + 1;
  }
};

/// The tiles of one pass. Their planes, tile after tile, are dealt out evenly to the teams.
struct Tiles {
  int first_z;
  int count;
  /// Of a tile: y runs from 1 to this.
  int planes;
  int teams;

  KOKKOS_FORCEINLINE_FUNCTION int share_start(int team) const {
    return static_cast<int>(Index{count} * planes * team / teams);
  }

  /// The first march of a share.
  KOKKOS_FORCEINLINE_FUNCTION March march(int start, int stop) const {
    const int tile = start / planes;
    const int begin = start - tile * planes;
    return {first_z + tile_rows * tile, 1 + begin, 1 + Kokkos::min(planes, begin + stop - start)};
  }
};

/// Passes take turns between two phases, whose tiles lie two rows apart. The count is 0 if none
/// fits.
Tiles tiles_of(const Geometry& geometry, int phase, int most_teams);

/// Rows as y + z * extent[1].
struct RowsLeft {
  /// By level 1 of the first pass.
  std::vector<int> first;
  // The rest are by phase.
  /// By level 2.
  std::array<std::vector<int>, 2> middle;
  /// By level 3 and by level 1 of the next pass, which make the same step.
  std::array<std::vector<int>, 2> between;
  /// By level 3 of the last pass.
  std::array<std::vector<int>, 2> last;
};

RowsLeft rows_left_by(const std::array<Tiles, 2>& phases, const Geometry& geometry);

}  // namespace lamina::lb::detail
