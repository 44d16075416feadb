#include <lamina/core/decomposition.hpp>

#include <algorithm>
#include <optional>

#include <lamina/core/error.hpp>
#include <lamina/core/index.hpp>

namespace lamina {
namespace {

using detail::modulo;
using detail::require;

/// Finds the rank grid whose largest block has the least work, halos included.
template <int Dimensions>
class GridSearch {
 public:
  using Point = typename Decomposition<Dimensions>::Point;
  using GridPosition = typename Decomposition<Dimensions>::GridPosition;

  GridSearch(const Point& size, int min_extent) : size_(size), min_extent_(min_extent) {}

  /// The best way to fill in the zeros of `grid`, if any fits. Ties go to cutting later axes,
  /// whose faces are contiguous in memory.
  std::optional<GridPosition> complete(const GridPosition& grid, int ranks, int axis = 0) const {
    if (axis == Dimensions) return ranks == 1 ? std::optional(grid) : std::nullopt;
    std::optional<GridPosition> best;
    for (int parts = 1; parts <= ranks && fits(axis, parts); ++parts) {
      if (ranks % parts != 0 || (grid[axis] != 0 && grid[axis] != parts)) continue;
      GridPosition trial = grid;
      trial[axis] = parts;
      const auto found = complete(trial, ranks / parts, axis + 1);
      if (found && (!best || cost(*found) < cost(*best))) best = found;
    }
    return best;
  }

 private:
  bool fits(int axis, int parts) const { return parts == 1 || size_[axis] / parts >= min_extent_; }

  double cost(const GridPosition& grid) const {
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
  typename Decomposition<Dimensions>::GridPosition grid{};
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
  position_ = position_of(communicator_.rank());
}

template <int Dimensions>
std::int64_t Decomposition<Dimensions>::first_coordinate(int axis, int position) const {
  return size_[axis] / grid_[axis] * position +
         std::min<std::int64_t>(position, size_[axis] % grid_[axis]);
}

template <int Dimensions>
auto Decomposition<Dimensions>::block_at(const GridPosition& position) const -> Block {
  Block block{};
  for (int axis = 0; axis < Dimensions; ++axis) {
    const int inside = modulo(position[axis], grid_[axis]);
    block.origin[axis] = first_coordinate(axis, inside);
    block.extent[axis] = first_coordinate(axis, inside + 1) - block.origin[axis];
  }
  return block;
}

template <int Dimensions>
auto Decomposition<Dimensions>::position_of(int rank) const -> GridPosition {
  GridPosition position{};
  for (int axis = 0; axis < Dimensions; ++axis) {
    position[axis] = rank % grid_[axis];
    rank /= grid_[axis];
  }
  return position;
}

template <int Dimensions>
int Decomposition<Dimensions>::rank_at(const GridPosition& position) const {
  int rank = 0;
  for (int axis = Dimensions - 1; axis >= 0; --axis) {
    rank = rank * grid_[axis] + modulo(position[axis], grid_[axis]);
  }
  return rank;
}

template <int Dimensions>
int Decomposition<Dimensions>::neighbour(int axis, int steps) const {
  GridPosition position = position_;
  position[axis] += steps;
  return rank_at(position);
}

template <int Dimensions>
int Decomposition<Dimensions>::position_holding(int axis, std::int64_t coordinate) const {
  const std::int64_t inside = modulo(coordinate, size_[axis]);
  int position = 0;
  while (first_coordinate(axis, position + 1) <= inside) ++position;
  return position;
}

template class Decomposition<3>;
template class Decomposition<4>;

}  // namespace lamina
