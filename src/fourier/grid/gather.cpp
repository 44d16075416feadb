#include "fourier/grid/gather.hpp"

#include <string>

#include "core/instantiate.hpp"

namespace lamina::fourier::detail {

template <class Real, class Space, int Width>
struct Gather {
  using Nodes = NodeTile<Real, Space, Width>;
  using Weights = Polynomials<Real, Space, Width, false>;
  using Slopes = Polynomials<Real, Space, Width, true>;
  using Memory = TileMemory<Real, Nodes::nodes>;
  using V = Value<Real, Space>;
  static constexpr int sharers = Nodes::sharers;
  static constexpr int parts = sharers > 1 ? Nodes::threads : 0;
  static constexpr std::size_t scratch =
      scratch_bytes<Memory>(1) + Dealer<Real, Space, Width>::scratch + scratch_bytes<Real>(parts);

  /// Adds this thread's planes to the three slopes and the value.
  KOKKOS_FORCEINLINE_FUNCTION void add_planes(V (&sums)[4], const Real* tile,
                                              const Binned<Real>& particle, int thread) const {
    const typename Nodes::Cell cell(particle);
    V weight_x[Weights::row], slope_x[Weights::row];
    Real weight_y[Weights::line], slope_y[Weights::line];
    Real weight_z[Weights::line], slope_z[Weights::line];
    weights.along_line(weight_z, cell.t[2]);
    slopes.along_line(slope_z, cell.t[2]);
    weights.along_line(weight_y, cell.t[1]);
    slopes.along_line(slope_y, cell.t[1]);
    weights.along_row(weight_x, cell.index[0], cell.t[0]);
    slopes.along_row(slope_x, cell.index[0], cell.t[0]);
    for (int z = thread % sharers; z < Width; z += sharers) {
      const Real* plane = tile + cell.first_node() + z * Nodes::plane;
      V along_x{}, along_y{}, value{};
      LAMINA_UNROLL
      for (int x = 0; x < Weights::row; ++x) {
        V line{}, line_slope{};
        LAMINA_UNROLL
        for (int y = 0; y < Width; ++y) {
          const V node = load_pack<V>(plane + y * Nodes::x + x * width_v<V>);
          line += node * weight_y[y];
          line_slope += node * slope_y[y];
        }
        along_x += line * slope_x[x];
        along_y += line_slope * weight_x[x];
        value += line * weight_x[x];
      }
      sums[0] += along_x * weight_z[z];
      sums[1] += along_y * weight_z[z];
      sums[2] += value * slope_z[z];
      sums[3] += value * weight_z[z];
    }
  }

  /// Right in the first of the threads that share a particle.
  KOKKOS_FORCEINLINE_FUNCTION static Real total_of(const V& sum,
                                                   [[maybe_unused]] const Team<Space>& team,
                                                   [[maybe_unused]] Real* shared) {
    if constexpr (sharers == 1) {
      return sum_of_lanes(sum);
    } else {
      const int thread = team.team_rank();
      shared[thread] = sum;
      team.team_barrier();
      const Real total = thread % sharers == 0 ? tree_sum<sharers>(shared + thread) : 0;
      team.team_barrier();
      return total;
    }
  }

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION static Real sum_of_lanes(const Lanes& lanes) {
    if constexpr (width_v<Lanes> == 1) {
      return lanes;
    } else {
      using Half = Pack<Real, width_v<Lanes> / 2>;
      const auto* first = reinterpret_cast<const Real*>(&lanes);
      return sum_of_lanes<Half>(load_pack<Half>(first) + load_pack<Half>(first + width_v<Half>));
    }
  }

  KOKKOS_FUNCTION void operator()(const Team<Space>& team) const {
    const int thread = team.team_rank();
    Real* tile = team_scratch<Memory>(team, 1)->nodes;
    Dealer<Real, Space, Width> dealer(team);
    Real* shared = team_scratch<Real>(team, parts);
    const int end = binned.first_chunk(team.league_rank() + 1);
    for (int index = binned.first_chunk(team.league_rank()), held_bin = -1; index < end; ++index) {
      const Chunk chunk = binned.chunks[index];
      Binned<Real>* particles = binned.particles + chunk.first;
      if (chunk.bin != held_bin) {
        Nodes(binned, chunk.bin)
            .for_each_node(
                thread,
                [tile, grid = nodes](auto in_tile, auto in_grid) {
                  tile[in_tile] = load_constant(grid + in_grid);
                },
                [](int plane) { return plane; });
      }
      held_bin = chunk.bin;
      dealer.deal(particles, chunk.count);
      for (int round = 0; round < dealer.rounds(); ++round) {
        const int i = dealer.particle(round);
        V sums[4] = {};
        if (i >= 0) add_planes(sums, tile, Binned<Real>(particles[i]), thread);
        Real totals[4];
        LAMINA_UNROLL
        for (int k = 0; k < 4; ++k) totals[k] = total_of(sums[k], team, shared);
        if (i >= 0 && thread % sharers == 0)
          particles[i] = {{totals[0], totals[1], totals[2]}, totals[3]};
      }
    }
  }

  BinnedParticles<Real, Space> binned;
  const Real* nodes;
  Weights weights;
  Slopes slopes;
};

template <class Real, class Space>
void gather(const Space& exec, const BinnedParticles<Real, Space>& binned, const Real* nodes,
            const GridShape& shape, const Window& window) {
  static const std::string label = "lamina::fourier::gather";
  for_each_width<Real>([&]<int Width>(std::integral_constant<int, Width> /*width*/) {
    if (Width != shape.option.width) return;
    using Kernel = Gather<Real, Space, Width>;
    constexpr int threads = Kernel::Nodes::threads;
    for_each_team<threads, 4>(
        label, exec, {binned.teams, threads, Kernel::scratch},
        Kernel{binned, nodes, typename Kernel::Weights(window), typename Kernel::Slopes(window)});
  });
}

LAMINA_FUNCTION_OF_REALS(gather);

}  // namespace lamina::fourier::detail
