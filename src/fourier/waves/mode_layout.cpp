#include "fourier/waves/mode_layout.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <tuple>

namespace lamina::fourier::detail {
namespace {

int sign_of(double value) { return value < 0 ? -1 : 1; }

/// A counting sort, so that the members of a slot keep the order of the list.
Membership sort_by_slot(std::vector<Member> members, std::size_t slots, const ModeList& modes) {
  Membership result{std::vector<Member>(members.size()), std::vector<Index>(slots + 1)};
  for (const Member& member : members) ++result.first[member.slot + 1];
  std::partial_sum(result.first.begin(), result.first.end(), result.first.begin());
  std::vector<Index> next = result.first;
  for (Member& member : members) {
    const double phase = modes.phases.empty() ? 0 : modes.phases[member.mode];
    member.rotation = Kokkos::polar(1.0, phase);
    result.members[next[member.slot]++] = member;
  }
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
    for (const Vector& triple : miller) keys_.push_back(key(triple));
    keys_ = sorted_distinct(std::move(keys_));
  }

  const std::vector<TileKey>& keys() const { return keys_; }
  int axis(int role) const { return axes_[role]; }

  Member member(const Vector& triple, Index mode) const {
    const Index row = position_in(keys_, key(triple)) * lengths_[1] + within_tile(triple, 1);
    return {mode,
            row * lengths_[2] + within_tile(triple, 2),
            {sign_of(triple[axes_[0]]), sign_of(triple[axes_[1]]), sign_of(triple[axes_[2]])},
            {}};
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

}  // namespace

WaveLayout distinct_waves(const ModeList& modes) {
  const std::vector<Vector>& vectors = modes.vectors;
  std::vector<Vector> oriented;
  std::vector<Member> members;
  oriented.reserve(vectors.size());
  members.reserve(vectors.size());
  for (const Vector& vector : vectors) {
    const int sign = vector < Vector{} ? -1 : 1;
    oriented.push_back({sign * vector[0], sign * vector[1], sign * vector[2]});
    members.push_back({std::ssize(members), 0, {sign, sign, sign}, {}});
  }
  WaveLayout layout{sorted_distinct(oriented), {}};
  for (Member& member : members) member.slot = position_in(layout.waves, oriented[member.mode]);
  layout.membership = sort_by_slot(std::move(members), layout.waves.size(), modes);
  return layout;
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
  layout.membership =
      sort_by_slot(std::move(members), layout.tiles.size() * limits.width * limits.depth, modes);
  return layout;
}

}  // namespace lamina::fourier::detail
