#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include <lamina/core/communicator.hpp>

namespace lamina {

/// A periodic grid cut into one box for each rank. Ranks count through the rank grid with axis 0
/// fastest. Boxes may be uneven; along an axis the larger ones come first.
template <int Dimensions>
class Decomposition {
 public:
  using Point = std::array<std::int64_t, Dimensions>;
  using GridPosition = std::array<int, Dimensions>;

  struct Block {
    Point origin;
    Point extent;
  };

  /// Blocks have `min_extent` along an axis that is cut. Errors are thrown in the name of
  /// `function`. The caller makes sure that the ranks agree.
  Decomposition(std::string_view function, const Point& size, const Distribution& distribution,
                int min_extent = 1);

  const Communicator& communicator() const& { return communicator_; }
  const Point& size() const& { return size_; }
  /// Ranks along each axis.
  const GridPosition& grid() const& { return grid_; }
  /// This rank's position in the rank grid.
  const GridPosition& position() const& { return position_; }
  // A temporary gives copies, which outlive it.
  Communicator communicator() const&& { return communicator_; }
  Point size() const&& { return size_; }
  GridPosition grid() const&& { return grid_; }
  GridPosition position() const&& { return position_; }

  Block block() const { return block_at(position_); }
  Block block_at(const GridPosition& position) const;
  GridPosition position_of(int rank) const;
  /// The rank at a position, which may lie outside the rank grid: it is wrapped.
  int rank_at(const GridPosition& position) const;
  /// The rank `steps` blocks further along an axis.
  int neighbour(int axis, int steps) const;
  /// Which block along an axis holds a global coordinate, which is wrapped.
  int position_holding(int axis, std::int64_t coordinate) const;
  /// Whether an axis needs halos: it is cut, or it is a loopback axis.
  bool is_exchanged(int axis) const { return is_exchanged_[axis]; }
  bool has_exchange() const { return is_exchanged_ != std::array<bool, Dimensions>{}; }

 private:
  std::int64_t first_coordinate(int axis, int position) const;

  Communicator communicator_;
  Point size_;

  GridPosition grid_{};
  GridPosition position_{};
  std::array<bool, Dimensions> is_exchanged_{};
};

}  // namespace lamina
