// How a plan arranges its list of modes for the kernels. Host code only.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <lamina/fourier/detail/mode_list.hpp>

namespace lamina::fourier::detail {

using Signs = Kokkos::Array<std::int8_t, 3>;

/// A listed mode, and the slot whose sums give it once the signs of its components are restored.
struct Member {
  Index mode;
  Index slot;
  Signs sign;
};

/// The listed modes sorted by slot: slot s serves members[first[s]] to members[first[s + 1] - 1].
struct Membership {
  std::vector<Member> members;
  std::vector<Index> first;
};

/// The distinct vectors up to sign, in order, one a slot. Repeats and opposite pairs cost nothing
/// extra.
struct WaveLayout {
  std::vector<Vector> waves;
  Membership membership;
};

/// Nothing if the list is such already, as those of half_space and half_grid are.
std::optional<WaveLayout> distinct_waves(const ModeList& modes);

/// Some of the distinct waves, and their extent.
struct WaveSurvey {
  explicit WaveSurvey(const std::vector<Vector>& waves);

  Index count;
  Vector largest{};  ///< of each component
  std::vector<Vector> sample;
};

struct TileLimits {
  int width;    ///< consecutive indices that a tile covers along its second axis
  int depth;    ///< and along its third
  int tiles;    ///< most tiles in a group
  int factors;  ///< most per-axis factors that a group may need
};

/// exp(2πi index f[axis]). A tile's first factor also carries the amplitude.
struct Factor {
  int axis;
  double index;
  bool weighted;
};

/// Positions in the group's factors: one for the first axis, and the starts of two ranges.
struct Tile {
  int first, second, third;
};

/// The tiles that one team sums, and the factors that they share.
struct Group {
  Index first_tile, first_factor;
  int tiles, factors;
};

/// Miller triples covered by tiles of width × depth slots. A slot serves all eight sign choices of
/// one triple of magnitudes; a member's signs follow the tile's order of axes.
struct TileLayout {
  std::vector<Group> groups;
  std::vector<Tile> tiles;
  std::vector<Factor> factors;
  Membership membership;
};

/// Nothing if the triples are so scattered that they need more than `most_tiles`.
std::optional<TileLayout> cover_with_tiles(const ModeList& modes, TileLimits limits,
                                           Index most_tiles);

}  // namespace lamina::fourier::detail
