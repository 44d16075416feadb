#include "fourier/grid/spread.hpp"

#include <string>

#include "core/instantiate.hpp"

namespace lamina::fourier::detail {

/// A tile's sum at one node.
template <class Real, class Space>
struct TileSum {
  using V = Value<Real, Space>;
  using Word = bits_t<Real>;
  using Words = Pack<Word, width_v<V>>;

  /// A GPU's scratch adds only 32 bits at once. One half then takes the terms from this bit up, and
  /// the other their lowest 32, in which the carries from below this bit are not lost.
  static constexpr bool is_split = Backend<Space>::is_device && sizeof(Real) == 8;
  static constexpr int split_bit = 23;

  /// Half of the threads that run together start with each half, which lie in different banks.
  KOKKOS_FORCEINLINE_FUNCTION static void add(Word* sum, const V& weights, Real factor,
                                              [[maybe_unused]] int first_half) {
    constexpr Real shift = rounding_shift<Real>;
    const Words terms =
        Kokkos::bit_cast<Words>(weights * factor + shift) - Kokkos::bit_cast<Word>(shift);
    if constexpr (is_split) {
      auto* halves = reinterpret_cast<unsigned*>(sum);
      add_in_team<Space>(halves + first_half,
                         static_cast<unsigned>(terms >> (split_bit * first_half)));
      add_in_team<Space>(halves + (1 - first_half),
                         static_cast<unsigned>(terms >> (split_bit * (1 - first_half))));
    } else if constexpr (Backend<Space>::is_device) {
      add_in_team<Space>(sum, terms);
    } else {
      store_pack(sum, load_pack<Words>(sum) + terms);
    }
  }

  /// Leaves 0.
  KOKKOS_FORCEINLINE_FUNCTION static std::int64_t take(Word* sum) {
    if constexpr (is_split) {
      auto* halves = reinterpret_cast<unsigned*>(sum);
      const std::int64_t value = std::int64_t{static_cast<int>(halves[1])} * (1 << split_bit) +
                                 (halves[0] - (halves[1] << split_bit));
      halves[0] = halves[1] = 0;
      return value;
    } else {
      const auto value = static_cast<std::make_signed_t<Word>>(*sum);
      *sum = 0;
      return value;
    }
  }
};

template <class Real, class Space, int Width>
struct Spread {
  using Nodes = NodeTile<Real, Space, Width>;
  using Weights = Polynomials<Real, Space, Width, false>;
  using Sum = TileSum<Real, Space>;
  using Word = typename Sum::Word;
  using Memory = TileMemory<Word, Nodes::nodes>;
  using V = Value<Real, Space>;
  static constexpr std::size_t scratch =
      scratch_bytes<Memory>(1) + Dealer<Real, Space, Width>::scratch + scratch_bytes<int>(1);

  /// An amplitude is at most 2^level units. Each level is spread on a scale of its own, so that a
  /// few large amplitudes cost the others no digits.
  KOKKOS_FORCEINLINE_FUNCTION static int level_of(Real amplitude) {
    constexpr int mantissa_bits = Kokkos::Experimental::digits_v<Real> - 1;
    const auto size = Kokkos::bit_cast<Word>(Kokkos::abs(amplitude));
    constexpr Word one = Word{Kokkos::Experimental::max_exponent_v<Real> - 1} << mantissa_bits;
    return size <= one ? 0 : 1 + static_cast<int>((size - one - 1) >> mantissa_bits);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_particle(Word* tile, const Binned<Real>& particle,
                                                Real scale, int thread) const {
    const typename Nodes::Cell cell(particle);
    V along_x[Weights::row];
    Real along_y[Weights::line];
    Real along_z[Weights::line];
    weights.along_row(along_x, cell.index[0], cell.t[0]);
    weights.along_line(along_y, cell.t[1]);
    weights.along_line(along_z, cell.t[2]);
    const int first_half = thread / 16 % 2;
    for (int z = thread % Nodes::sharers; z < Width; z += Nodes::sharers) {
      Word* plane = tile + cell.first_node() + z * Nodes::plane;
      const Real of_plane = scale * particle.amplitude * along_z[z];
      LAMINA_UNROLL
      for (int y = 0; y < Width; ++y) {
        LAMINA_UNROLL
        for (int x = 0; x < Weights::row; ++x)
          Sum::add(plane + y * Nodes::x + x * width_v<V>, along_x[x], of_plane * along_y[y],
                   first_half);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static void add_to_grid(std::uint64_t* sum, std::uint64_t term) {
    if constexpr (Backend<Space>::is_device) {
      if (term != 0) Kokkos::atomic_add(sum, term);
    } else {
      *sum += term;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void empty_into_grid(Word* tile, int bin, int level,
                                                   int thread) const {
    const Nodes nodes(binned, bin);
    const NodeSums grid = sums;
    const auto hold = [&](int plane) { return HeldPlane(grid.locks[plane]); };
    if (sizeof(Real) == 8 && binned.census->is_crowded) {
      nodes.for_each_node(
          thread,
          [=](auto in_tile, auto in_grid) {
            const std::int64_t sum = Sum::take(tile + in_tile);
            add_to_grid(grid.lower + in_grid,
                        static_cast<std::uint32_t>(static_cast<std::uint64_t>(sum) << level));
            add_to_grid(grid.upper + in_grid, sum >> (32 - level));
          },
          hold);
    } else {
      nodes.for_each_node(
          thread,
          [=](auto in_tile, auto in_grid) {
            add_to_grid(grid.lower + in_grid, static_cast<std::uint64_t>(Sum::take(tile + in_tile))
                                                  << level);
          },
          hold);
    }
  }

  /// The highest level in the chunk below `above`, or -1. Ends with a barrier, unless all are 0.
  KOKKOS_FORCEINLINE_FUNCTION int next_level(const Team<Space>& team, int* found,
                                             const Binned<Real>* particles, int count,
                                             int above) const {
    if (above <= 1) return above - 1;
    team.team_barrier();
    if (team.team_rank() == 0) *found = -1;
    team.team_barrier();
    int highest = -1;
    for (int i = team.team_rank(); i < count; i += Nodes::threads) {
      const int level = level_of(particles[i].amplitude);
      if (level < above) highest = Kokkos::max(highest, level);
    }
    max_in_team<Space>(found, highest);
    team.team_barrier();
    return *found;
  }

  KOKKOS_FUNCTION void operator()(const Team<Space>& team) const {
    const int thread = team.team_rank();
    const int first = binned.first_chunk(team.league_rank());
    const int end = binned.first_chunk(team.league_rank() + 1);
    if (first == end) return;
    Word* tile = team_scratch<Memory>(team, 1)->nodes;
    Dealer<Real, Space, Width> dealer(team);
    int* found = team_scratch<int>(team, 1);
    for (int node = thread; node < Nodes::nodes; node += Nodes::threads) tile[node] = 0;

    for (int index = first; index < end; ++index) {
      const Chunk chunk = binned.chunks[index];
      const Binned<Real>* particles = binned.particles + chunk.first;
      dealer.deal(particles, chunk.count);
      for (int level = binned.census->top_level + 1;
           (level = next_level(team, found, particles, chunk.count, level)) >= 0;) {
        const auto scale = static_cast<Real>(std::int64_t{1} << (fraction_bits - level));
        for (int round = 0; round < dealer.rounds(); ++round) {
          const int i = dealer.particle(round);
          if (i < 0) continue;
          const Binned<Real> particle = particles[i];
          if (level_of(particle.amplitude) == level) add_particle(tile, particle, scale, thread);
        }
        team.team_barrier();
        empty_into_grid(tile, chunk.bin, level, thread);
        team.team_barrier();
      }
    }
  }

  BinnedParticles<Real, Space> binned;
  NodeSums sums;
  int fraction_bits;
  Weights weights;
};

template <class Real, class Space>
void spread(const Space& exec, const NodeSums& sums, const BinnedParticles<Real, Space>& binned,
            const GridShape& shape, const Window& window) {
  static const std::string label = "lamina::fourier::spread";
  for_each_width<Real>([&]<int Width>(std::integral_constant<int, Width> /*width*/) {
    if (Width != shape.option.width) return;
    using Kernel = Spread<Real, Space, Width>;
    constexpr int threads = Kernel::Nodes::threads;
    for_each_team<threads, 4>(
        label, exec, {binned.teams, threads, Kernel::scratch},
        Kernel{binned, sums, shape.fraction_bits, typename Kernel::Weights(window)});
  });
}

LAMINA_FUNCTION_OF_REALS(spread);

}  // namespace lamina::fourier::detail
