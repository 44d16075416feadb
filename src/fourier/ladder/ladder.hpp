// Which grid and window serve a list of modes, for each number of particles. Host code only.
#pragma once

#include <utility>
#include <vector>

#include "fourier/ladder/tuning.hpp"
#include "fourier/ladder/window.hpp"
#include "fourier/waves/mode_layout.hpp"

namespace lamina::fourier::detail {

/// Along the grid's x, y and z. x is contiguous, and the spectrum holds half of it.
using Extents = Kokkos::Array<int, 3>;

inline Index volume_of(const Extents& extents) {
  return Index{extents[0]} * extents[1] * extents[2];
}

/// What the choice of a grid needs to know of Miller indices.
struct Reach {
  explicit Reach(const WaveSurvey& survey);

  Index waves;
  /// The Miller axis along each of the grid's.
  Extents axes{2, 1, 0};
  /// The largest index along each of the grid's axes.
  Extents largest{};
  /// Some of the waves, along the grid's axes.
  std::vector<Vector> sample;
};

/// The kernels for one width of the window.
struct WidthOption {
  int width;
  Extents bin;
  int tile_nodes;
  /// The multiply-adds for one particle, with those of idle lanes.
  int terms;
  /// The chunks that keep the hardware busy.
  int busy_chunks;
};

struct GridShape {
  Extents size;
  WidthOption option;
  int fraction_bits;
  int chunk;

  Extents bins() const;
  /// Few particles come in smaller chunks, which changes no result.
  int chunk_for(Index particles) const;
  /// It never falls as the particles grow.
  Index most_chunks(Index particles) const;
  /// The sum at a node is no larger than that of the amplitudes in so many bins.
  double bins_around_node() const;
};

/// The shape for all counts of particles from the rung below up to `last`.
struct Rung {
  Index last;
  GridShape shape;
  double allowed_error;  ///< of the window
};

/// What the ladder needs to know of the precision and the backend.
struct GridKernels {
  template <class Real, class Space>
  static GridKernels of(bool of_forces) {
    GridKernels kernels{{},
                        grid_costs<Real, Space>(of_forces),
                        of_forces,
                        sizeof(Real) == 4,
                        window_degree<Real>,
                        most_in_chunk<Real>,
                        least_fraction_bits<Real>,
                        most_extra_bits<Real>};
    for_each_width<Real>([&]<int Width>(std::integral_constant<int, Width> /*width*/) {
      using Tile = TileShape<Real, Space, Width>;
      const int row = width_v<Value<Real, Space>> > 1 ? Tile::x : Width;
      kernels.options.push_back({Width,
                                 {Tile::x - Width + 1, Tile::y - Width + 1, Tile::z - Width + 1},
                                 Tile::x * Tile::y * Tile::z,
                                 row * Width * ceil_div(Width, Tile::sharers) * Tile::sharers,
                                 Tile::is_device ? 512 : 32});
    });
    return kernels;
  }

  /// In nanoseconds.
  double cost(const GridShape& shape, Index particles) const;
  double least_cost_of_particle() const {
    return costs.particle + costs.term * options.front().terms;
  }

  std::vector<WidthOption> options;
  GridCosts costs;
  bool of_forces;
  bool is_float;
  int degree, chunk, fraction_bits, extra_bits;
};

/// More particles pay for a finer grid with a narrower window. They need one too: a crystal's
/// Bragg peak of height N may alias onto a listed mode.
class Ladder {
 public:
  Ladder(GridKernels kernels, Reach reach, int ranks);

  const Reach& reach() const { return reach_; }
  const std::vector<Rung>& rungs() const { return rungs_; }

  /// The index of its rung, or -1 if no grid of a sensible size serves.
  int rung_for(Index particles) const;
  /// In nanoseconds, and infinite if there is no rung.
  double cost(Index particles) const;

  /// A rung's shape rests on an estimate of the error. This makes its grid finer until the fitted
  /// window is good enough.
  std::pair<GridShape, Window> fit(const Rung& rung) const;

  /// For each Miller axis, the largest index of the waves that are too long for the slopes of this
  /// grid: their differences from node to node would drown in rounding errors.
  Extents long_wave_reach(const Extents& size) const;

 private:
  /// The relative l2 error that the library promises.
  double tolerance() const;
  /// The typical relative error of one operation.
  double rounding() const { return kernels_.is_float ? 0x1p-25 : 0x1p-54; }
  double allowed_error(Index particles) const;
  /// A grid of no nodes if it would be absurdly large.
  Extents size_for(double band) const;
  double band_of(const Extents& size) const;
  /// How many more bits keep rounding errors small. Beyond `extra_bits`, the grid is too coarse.
  int bits_needed(int width, const Extents& size) const;
  double widest_quiet_band(int width) const;
  GridShape shape_of(const WidthOption& option, const Extents& size) const;

  GridKernels kernels_;
  Reach reach_;
  int ranks_;
  /// Only counts above this have a rung.
  Index too_few_ = 0;
  std::vector<Rung> rungs_;
};

}  // namespace lamina::fourier::detail
