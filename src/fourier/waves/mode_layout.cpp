#include "fourier/waves/mode_layout.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <tuple>

namespace lamina::fourier::detail {
namespace {

std::int8_t sign_of(double value) { return value < 0 ? -1 : 1; }

/// A counting sort, so that the members of a slot keep the order of the list.
Membership sort_by_slot(const std::vector<Member>& members, std::size_t slots) {
  Membership result{std::vector<Member>(members.size()), std::vector<Index>(slots + 1)};
  for (const Member& member : members) ++result.first[member.slot + 1];
  std::partial_sum(result.first.begin(), result.first.end(), result.first.begin());
  std::vector<Index> next = result.first;
  for (const Member& member : members) result.members[next[member.slot]++] = member;
  return result;
}

template <class Key>
std::vector<Key> sorted_distinct(std::vector<Key> keys) {
  std::sort(keys.begin(), keys.end());
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  return keys;
}

template <class Key>
Index position_in(const std::vector<Key>& sorted, const Key& key) {
  return std::lower_bound(sorted.begin(), sorted.end(), key) - sorted.begin();
}

/// Sorting by these keys walks through narrow strips, so that neighbouring tiles share factors.
struct TileKey {
  Index third, strip, first, second;
  bool operator==(const TileKey&) const = default;
  bool operator<(const TileKey& other) const {
    return std::tie(third, strip, first, second) <
           std::tie(other.third, other.strip, other.first, other.second);
  }
};

/// The tiling for one choice of the third axis.
class Tiling {
 public:
  Tiling(const std::vector<Vector>& miller, int third_axis, const TileLimits& limits)
      : axes_{(third_axis + 1) % 3, (third_axis + 2) % 3, third_axis},
        lengths_{1, limits.width, limits.depth} {
    lowest_.fill(std::numeric_limits<Index>::max());
    for (const Vector& triple : miller) {
      for (int role = 0; role < 3; ++role)
        lowest_[role] = std::min(lowest_[role], magnitude(triple, role));
    }
    keys_.reserve(miller.size());
    for (const Vector& triple : miller) {
      const TileKey next = key(triple);
      if (keys_.empty() || next != keys_.back()) keys_.push_back(next);
    }
    keys_ = sorted_distinct(std::move(keys_));
  }

  const std::vector<TileKey>& keys() const { return keys_; }
  int axis(int role) const { return axes_[role]; }

  Member member(const Vector& triple, Index mode) const {
    const Index row = position_in(keys_, key(triple)) * lengths_[1] + within_tile(triple, 1);
    return {mode,
            row * lengths_[2] + within_tile(triple, 2),
            {sign_of(triple[axes_[0]]), sign_of(triple[axes_[1]]), sign_of(triple[axes_[2]])}};
  }

 private:
  Index magnitude(const Vector& triple, int role) const {
    return static_cast<Index>(std::abs(triple[axes_[role]]));
  }

  Index within_tile(const Vector& triple, int role) const {
    return (magnitude(triple, role) - lowest_[role]) % lengths_[role];
  }

  TileKey key(const Vector& triple) const {
    const Index strip_width = 8 * lengths_[1];
    const auto start = [&](int role) {
      return magnitude(triple, role) - within_tile(triple, role);
    };
    return {start(2), (start(1) - lowest_[1]) / strip_width, start(0), start(1)};
  }

  std::array<int, 3> axes_;
  std::array<int, 3> lengths_;
  std::array<Index, 3> lowest_{};
  std::vector<TileKey> keys_;
};

/// Where the last group has `length` factors from `start` on, which are added if it lacks them.
int find_or_add(TileLayout& layout, const Factor& start, int length) {
  Group& group = layout.groups.back();
  for (int i = 0; i < group.factors; ++i) {
    const Factor& factor = layout.factors[group.first_factor + i];
    if (factor.axis == start.axis && factor.index == start.index) {
      return i;
    }
  }
  for (int step = 0; step < length; ++step)
    layout.factors.push_back({start.axis, start.index + step, start.weighted});
  group.factors += length;
  return group.factors - length;
}

void add_tile(TileLayout& layout, const Tiling& tiling, const TileKey& key, TileLimits limits) {
  if (layout.groups.empty() || layout.groups.back().tiles == limits.tiles ||
      layout.groups.back().factors + 1 + limits.width + limits.depth > limits.factors) {
    layout.groups.push_back({std::ssize(layout.tiles), std::ssize(layout.factors), 0, 0});
  }
  const auto place = [&](int role, Index index, int length) {
    return find_or_add(layout, {tiling.axis(role), static_cast<double>(index), role == 0}, length);
  };
  layout.tiles.push_back({place(0, key.first, 1), place(1, key.second, limits.width),
                          place(2, key.third, limits.depth)});
  ++layout.groups.back().tiles;
}

Vector oriented(const Vector& vector) {
  return vector < Vector{} ? Vector{-vector[0], -vector[1], -vector[2]} : vector;
}

/// Gives each member its slot, and returns the slots' waves.
std::vector<Vector> find_slots_by_sorting(std::vector<Member>& members, const ModeList& modes) {
  std::vector<Vector> waves;
  waves.reserve(members.size());
  for (const Vector& vector : modes.vectors) waves.push_back(oriented(vector));
  waves = sorted_distinct(std::move(waves));
  for (Member& member : members)
    member.slot = position_in(waves, oriented(modes.vectors[member.mode]));
  return waves;
}

/// The same through a table of all triples within reach, which is quicker if they are dense.
std::vector<Vector> find_slots_in_table(std::vector<Member>& members, const ModeList& modes) {
  const auto side = static_cast<Index>(2 * modes.largest_component + 1);
  const auto entry_of = [&](const Vector& listed) {
    const Vector n = oriented(listed);
    return (static_cast<Index>(n[0]) * side + static_cast<Index>(n[1])) * side +
           static_cast<Index>(n[2]);
  };
  // An entry holds a mode that has its wave, and then the wave's slot.
  std::vector<Index> table(side * side * side / 2 + 1, -1);
  for (const Member& member : members) table[entry_of(modes.vectors[member.mode])] = member.mode;
  std::vector<Vector> waves;
  for (Index& entry : table) {
    if (entry < 0) continue;
    waves.push_back(oriented(modes.vectors[entry]));
    entry = std::ssize(waves) - 1;
  }
  for (Member& member : members) member.slot = table[entry_of(modes.vectors[member.mode])];
  return waves;
}

}  // namespace

std::optional<WaveLayout> distinct_waves(const ModeList& modes) {
  const std::vector<Vector>& vectors = modes.vectors;
  const bool increases = std::ranges::adjacent_find(vectors, std::greater_equal{}) == vectors.end();
  if (vectors.empty() || (increases && vectors.front() >= Vector{})) return std::nullopt;
  std::vector<Member> members;
  members.reserve(vectors.size());
  for (const Vector& vector : vectors) {
    const std::int8_t sign = vector < Vector{} ? -1 : 1;
    members.push_back({std::ssize(members), 0, {sign, sign, sign}});
  }
  const bool is_dense =
      modes.box_bound && std::pow(2 * modes.largest_component + 1, 3) < 16.0 * std::ssize(vectors);
  WaveLayout layout{
      is_dense ? find_slots_in_table(members, modes) : find_slots_by_sorting(members, modes), {}};
  layout.membership = sort_by_slot(members, layout.waves.size());
  return layout;
}

WaveSurvey::WaveSurvey(const std::vector<Vector>& waves) : count(std::ssize(waves)) {
  for (const Vector& wave : waves) {
    for (int i = 0; i < 3; ++i) largest[i] = std::max(largest[i], std::abs(wave[i]));
  }
  constexpr double golden_ratio = 0.618033988749895;  // in step with no list's rows
  for (Index i = 0; i < std::min<Index>(count, 96); ++i)
    sample.push_back(waves[static_cast<Index>(std::fmod(golden_ratio * static_cast<double>(i), 1) *
                                              static_cast<double>(count))]);
}

std::optional<TileLayout> cover_with_tiles(const ModeList& modes, TileLimits limits,
                                           Index most_tiles) {
  const std::vector<Vector>& miller = modes.vectors;
  Tiling best(miller, 2, limits);
  for (const int axis : {1, 0}) {
    Tiling other(miller, axis, limits);
    if (other.keys().size() < best.keys().size()) {
      best = std::move(other);
    }
  }
  if (miller.empty() || std::ssize(best.keys()) > most_tiles) {
    return std::nullopt;
  }
  TileLayout layout;
  for (const TileKey& key : best.keys()) add_tile(layout, best, key, limits);
  std::vector<Member> members;
  members.reserve(miller.size());
  for (const Vector& triple : miller) members.push_back(best.member(triple, std::ssize(members)));
  layout.membership = sort_by_slot(members, layout.tiles.size() * limits.width * limits.depth);
  return layout;
}

}  // namespace lamina::fourier::detail
