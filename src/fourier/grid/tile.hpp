// What spreading and gathering share: a bin's tile of nodes in scratch, the weights of a particle,
// and the dealing of a chunk to the threads.
#pragma once

#include <cstdint>

#include "core/simd/divisor.hpp"
#include "fourier/grid/binning.hpp"

namespace lamina::fourier::detail {

/// The weights or slopes of a Window. A CPU thread evaluates them for a whole row of a tile at
/// once, from coefficients with zeros on both sides. A GPU thread does so node by node.
template <class Real, class Space, int Width, bool OfSlopes>
class Polynomials {
  using V = Value<Real, Space>;
  static constexpr int lanes = width_v<V>;
  static constexpr int degree = window_degree<Real>;
  static constexpr int margin = lanes > 1 ? TileShape<Real, Space, Width>::x : 0;

 public:
  /// The Vs that cover a particle's nodes along x, and the Reals that hold those along y or z.
  static constexpr int row = lanes > 1 ? margin / lanes : Width;
  static constexpr int line = (Width + lanes - 1) / lanes * lanes;

  explicit Polynomials(const Window& window) {
    for (int power = 0; power <= degree; ++power) {
      for (int node = 0; node < std::min<int>(Width, std::size(table_[power]) - margin); ++node)
        table_[power][margin + node] =
            static_cast<Real>(OfSlopes ? window.slope(node, power) : window.weight(node, power));
    }
  }

  /// The node at which the row of a particle in this cell starts.
  KOKKOS_FORCEINLINE_FUNCTION static int row_start(int cell) { return lanes > 1 ? 0 : cell; }

  KOKKOS_FORCEINLINE_FUNCTION void along_row(V (&weights)[row], int cell, Real t) const {
    if constexpr (lanes == 1) {
      along_line(weights, t);
    } else {
      LAMINA_UNROLL
      for (int part = 0; part < row; ++part) weights[part] = lanes_from(part * lanes - cell, t);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void along_line(Real (&weights)[line], Real t) const {
    if constexpr (lanes > 1) {
      LAMINA_UNROLL
      for (int node = 0; node < line; node += lanes)
        store_pack(weights + node, lanes_from(node, t));
    } else {
      // The node opposite has the same polynomial in -t.
      LAMINA_UNROLL
      for (int node = 0; node < (Width + 1) / 2; ++node) {
        Real parts[2] = {table_[degree & ~1][node], table_[(degree - 1) | 1][node]};
        LAMINA_UNROLL
        for (int power = degree - 2; power >= 0; --power)
          parts[power % 2] = parts[power % 2] * (t * t) + table_[power][node];
        weights[Width - 1 - node] = OfSlopes ? parts[1] * t - parts[0] : parts[0] - parts[1] * t;
        weights[node] = parts[0] + parts[1] * t;
      }
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION V lanes_from(int node, Real t) const {
    V sum = load_pack<V>(table_[degree] + margin + node);
    LAMINA_UNROLL
    for (int power = degree - 1; power >= 0; --power)
      sum = sum * t + load_pack<V>(table_[power] + margin + node);
    return sum;
  }

  Real table_[degree + 1][lanes > 1 ? 2 * margin : (Width + 1) / 2] = {};
};

/// The chunks of one call, and the grid that they lie in.
template <class Real, class Space>
struct BinnedParticles {
  /// A GPU has a team for each chunk that there may be. A CPU's teams take runs of them.
  static Index teams_for(const GridShape& shape, Index particles) {
    return Backend<Space>::is_device ? shape.most_chunks(particles) : 512;
  }

  KOKKOS_FORCEINLINE_FUNCTION int first_chunk(int team) const {
    return Backend<Space>::is_device ? Kokkos::min(team, census->chunks)
                                     : static_cast<int>(Index{census->chunks} * team / teams);
  }

  Binned<Real>* particles;
  const Chunk* chunks;
  const Census* census;
  Index teams;
  Divisor size[3];
  Divisor bins[2];
};

template <class Real, class Space, int Width>
class NodeTile : public TileShape<Real, Space, Width> {
  using Shape = TileShape<Real, Space, Width>;

 public:
  static constexpr int nodes = Shape::plane * Shape::z;

  /// A particle's cell, and its t in the sense of window.hpp.
  struct Cell {
    KOKKOS_FORCEINLINE_FUNCTION explicit Cell(const Binned<Real>& particle) {
      constexpr int last[3] = {Shape::x - Width, Shape::y - Width, Shape::z - Width};
      LAMINA_UNROLL
      for (int i = 0; i < 3; ++i) {
        index[i] = Kokkos::min(static_cast<int>(particle.position[i]), int{last[i]});
        t[i] = 2 * (particle.position[i] - static_cast<Real>(index[i])) - 1;
      }
    }

    KOKKOS_FORCEINLINE_FUNCTION int first_node() const {
      return Polynomials<Real, Space, Width, false>::row_start(index[0]) + Shape::x * index[1] +
             Shape::plane * index[2];
    }

    int index[3];
    Real t[3];
  };

  KOKKOS_FORCEINLINE_FUNCTION NodeTile(const BinnedParticles<Real, Space>& binned, int bin)
      : size_(binned.size) {
    const int row = binned.bins[0].quotient(bin);
    const int layer = binned.bins[1].quotient(row);
    corner_[0] = (bin - row * binned.bins[0].value()) * (Shape::x - Width + 1);
    corner_[1] = (row - layer * binned.bins[1].value()) * (Shape::y - Width + 1);
    corner_[2] = layer * (Shape::z - Width + 1);
  }

  /// The team calls visit(node of the tile, node of the grid). A CPU thread goes through the
  /// planes, and holds what hold(plane of the grid) returns meanwhile.
  template <class Visit, class Hold>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_node(int thread, const Visit& visit,
                                                 [[maybe_unused]] const Hold& hold) const {
    const int row_nodes = size_[0].value();
    const int plane_nodes = row_nodes * size_[1].value();
    if constexpr (Shape::is_device) {
      for (int column = thread; column < Shape::x * Shape::y; column += Shape::threads) {
        const int foot = wrapped(0, column % Shape::x) + row_nodes * wrapped(1, column / Shape::x);
        int plane = corner_[2];
        LAMINA_UNROLL
        for (int z = 0; z < Shape::z; ++z, plane = next(2, plane))
          visit(column + z * Shape::plane, foot + plane * plane_nodes);
      }
    } else {
      const bool is_unbroken = corner_[0] + Shape::x <= row_nodes;
      int along_x[Shape::x];
      for (int x = 0; x < Shape::x; ++x) along_x[x] = wrapped(0, x);
      for (int z = 0, plane = corner_[2]; z < Shape::z; ++z, plane = next(2, plane)) {
        [[maybe_unused]] const auto held = hold(plane);
        for (int y = 0, row = corner_[1]; y < Shape::y; ++y, row = next(1, row)) {
          const Index in_tile = z * Shape::plane + y * Shape::x;
          const Index in_grid = plane * plane_nodes + row * row_nodes;
          if (is_unbroken) {
#pragma omp simd
            for (int x = 0; x < Shape::x; ++x) visit(in_tile + x, in_grid + corner_[0] + x);
          } else {
            for (int x = 0; x < Shape::x; ++x) visit(in_tile + x, in_grid + along_x[x]);
          }
        }
      }
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION int wrapped(int axis, int offset) const {
    const int node = corner_[axis] + offset;
    return node - size_[axis].quotient(node) * size_[axis].value();
  }
  KOKKOS_FORCEINLINE_FUNCTION int next(int axis, int node) const {
    return node + 1 < size_[axis].value() ? node + 1 : 0;
  }

  const Divisor* size_;
  int corner_[3];
};

/// Hands a chunk to a team in rounds. On a GPU each thread gets particles of one class, so that
/// neighbours never meet in a bank of scratch.
template <class Real, class Space, int Width>
class Dealer {
  using Shape = TileShape<Real, Space, Width>;
  static constexpr int classes = Shape::classes;
  static constexpr int hands = Shape::threads / Shape::sharers;
  static constexpr int room = classes > 1 ? most_in_chunk<Real> * 3 / 2 : 1;

  struct Table {
    int counts[classes];
    int longest;
    std::uint16_t particles[room];
  };

 public:
  static constexpr std::size_t scratch = scratch_bytes<Table>(1);

  KOKKOS_FORCEINLINE_FUNCTION explicit Dealer(const Team<Space>& team)
      : team_(team),
        table_(*team_scratch<Table>(team, 1)),
        hand_(team.team_rank() / Shape::sharers) {}

  /// Ends with a barrier.
  KOKKOS_FORCEINLINE_FUNCTION void deal(const Binned<Real>* particles, int count) {
    places_ = count_ = count;
    if constexpr (classes > 1) {
      const int thread = team_.team_rank();
      if (thread < classes) table_.counts[thread] = 0;
      if (thread == 0) table_.longest = 0;
      team_.team_barrier();
      int longest = 0;
      for (int i = thread; i < count; i += Shape::threads) {
        const int own_class =
            typename NodeTile<Real, Space, Width>::Cell(particles[i]).first_node() & (classes - 1);
        const int place = classes * add_in_team<Space>(table_.counts + own_class, 1) + own_class;
        if (place < room) table_.particles[place] = static_cast<std::uint16_t>(i);
        longest = Kokkos::max(longest, place + 1);
      }
      max_in_team<Space>(&table_.longest, longest);
    }
    team_.team_barrier();
    // Particles that crowd into few classes would leave most threads idle.
    is_dealt_ = classes > 1 && table_.longest <= Kokkos::min(int{room}, 3 * count);
    if (is_dealt_) places_ = table_.longest;
  }

  KOKKOS_FORCEINLINE_FUNCTION int rounds() const { return (places_ + hands - 1) / hands; }

  /// This thread's, or -1.
  KOKKOS_FORCEINLINE_FUNCTION int particle(int round) const {
    const int place = round * hands + hand_;
    if (classes == 1 || !is_dealt_) return place < count_ ? place : -1;
    return place / classes < table_.counts[place % classes] ? table_.particles[place] : -1;
  }

 private:
  const Team<Space>& team_;
  Table& table_;
  int hand_;
  int count_ = 0;
  int places_ = 0;
  bool is_dealt_ = false;
};

/// Scratch for a tile starts on a cache line.
template <class T, int Count>
struct alignas(64) TileMemory {
  T nodes[Count];
};

}  // namespace lamina::fourier::detail
