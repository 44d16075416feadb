#include <lamina/core/decomposition.hpp>

#include <algorithm>
#include <optional>

#include <lamina/core/error.hpp>

namespace lamina {
namespace {

using detail::require;

template <class T>
T wrapped(T value, T period) {
  return (value % period + period) % period;
}

/// Finds the rank grid whose largest block has the least work, halos included.
template <int Dimensions>
class GridSearch {
 public:
  using Point = typename Decomposition<Dimensions>::Point;
  using Place = typename Decomposition<Dimensions>::Place;

  GridSearch(const Point& size, int min_extent) : size_(size), min_extent_(min_extent) {}

  /// The best way to fill in the zeros of `grid`, if any fits. Ties go to cutting later axes,
  /// whose faces are contiguous in memory.
  std::optional<Place> complete(const Place& grid, int ranks, int axis = 0) const {
    if (axis == Dimensions) return ranks == 1 ? std::optional(grid) : std::nullopt;
    std::optional<Place> best;
    for (int parts = 1; parts <= ranks && fits(axis, parts); ++parts) {
      if (ranks % parts != 0 || (grid[axis] != 0 && grid[axis] != parts)) continue;
      Place trial = grid;
      trial[axis] = parts;
      const auto found = complete(trial, ranks / parts, axis + 1);
      if (found && (!best || cost(*found) < cost(*best))) best = found;
    }
    return best;
  }

 private:
  bool fits(int axis, int parts) const { return parts == 1 || size_[axis] / parts >= min_extent_; }

  double cost(const Place& grid) const {
    double volume = 1;
    for (int axis = 0; axis < Dimensions; ++axis) {
      const std::int64_t largest = (size_[axis] + grid[axis] - 1) / grid[axis];
      volume *= static_cast<double>(grid[axis] == 1 ? size_[axis] : largest + 2);
    }
    return volume;
  }

  Point size_;
  int min_extent_;
};

template <int Dimensions>
auto choose_grid(std::string_view function, const typename Decomposition<Dimensions>::Point& size,
                 const Distribution& distribution, int min_extent) {
  const std::vector<int>& asked = distribution.grid;
  require(std::all_of(size.begin(), size.end(), [](std::int64_t extent) { return extent >= 0; }),
          function, "size", size, "must not be negative");
  require(asked.empty() || asked.size() == Dimensions, function, "distribution.grid", asked,
          "must be empty or have ", Dimensions, " entries");
  typename Decomposition<Dimensions>::Place grid{};
  std::copy(asked.begin(), asked.end(), grid.begin());

  const GridSearch<Dimensions> search(size, min_extent);
  const int ranks = distribution.communicator.size();
  if (const auto found = search.complete(grid, ranks)) return *found;

  int usable = ranks;
  while (!search.complete({}, usable)) --usable;
  detail::fail(function, "distribution.grid", grid, "cannot cut size ", size, " into ", ranks,
               " blocks with extents of at least ", min_extent, "; the grid ",
               *search.complete({}, usable), " on ", usable, " ranks fits");
}

}  // namespace

template <int Dimensions>
Decomposition<Dimensions>::Decomposition(std::string_view function, const Point& size,
                                         const Distribution& distribution, int min_extent)
    : communicator_(distribution.communicator),
      size_(size),
      grid_(choose_grid<Dimensions>(function, size, distribution, min_extent)) {
  for (int axis = 0; axis < Dimensions; ++axis) is_exchanged_[axis] = grid_[axis] > 1;
  for (const int axis : distribution.loopback_axes) {
    require(axis >= 0 && axis < Dimensions, function, "distribution.loopback_axes",
            distribution.loopback_axes, "must be axes, below ", Dimensions);
    is_exchanged_[axis] = true;
  }
  place_ = place_of(communicator_.rank());
}

template <int Dimensions>
std::int64_t Decomposition<Dimensions>::first_coordinate(int axis, int place) const {
  return size_[axis] / grid_[axis] * place +
         std::min<std::int64_t>(place, size_[axis] % grid_[axis]);
}

template <int Dimensions>
auto Decomposition<Dimensions>::block_at(const Place& place) const -> Block {
  Block block{};
  for (int axis = 0; axis < Dimensions; ++axis) {
    const int inside = wrapped(place[axis], grid_[axis]);
    block.origin[axis] = first_coordinate(axis, inside);
    block.extent[axis] = first_coordinate(axis, inside + 1) - block.origin[axis];
  }
  return block;
}

template <int Dimensions>
auto Decomposition<Dimensions>::place_of(int rank) const -> Place {
  Place place{};
  for (int axis = 0; axis < Dimensions; ++axis) {
    place[axis] = rank % grid_[axis];
    rank /= grid_[axis];
  }
  return place;
}

template <int Dimensions>
int Decomposition<Dimensions>::rank_at(const Place& place) const {
  int rank = 0;
  for (int axis = Dimensions - 1; axis >= 0; --axis) {
    rank = rank * grid_[axis] + wrapped(place[axis], grid_[axis]);
  }
  return rank;
}

template <int Dimensions>
int Decomposition<Dimensions>::neighbour(int axis, int steps) const {
  Place place = place_;
  place[axis] += steps;
  return rank_at(place);
}

template <int Dimensions>
int Decomposition<Dimensions>::place_holding(int axis, std::int64_t coordinate) const {
  const std::int64_t inside = wrapped(coordinate, size_[axis]);
  int place = 0;
  while (first_coordinate(axis, place + 1) <= inside) ++place;
  return place;
}

template class Decomposition<3>;
template class Decomposition<4>;

}  // namespace lamina
