// Modes for dense sets of Miller indices. exp(iθ) is a product of three per-axis factors, so the
// eight real sums Σ a {cos, sin}(x) {cos, sin}(y) {cos, sin}(z) give all sign choices of a triple,
// at one multiply-add for each real number of the result. A team puts the factors of a few
// particles in a scratch table, and each thread contracts them into tiles held in registers.
#pragma once

#include <cmath>
#include <type_traits>

#include "fourier/modes/mode_writer.hpp"
#include "fourier/particles/particle_reader.hpp"
#include "fourier/particles/shared_list.hpp"
#include "fourier/particles/slicing.hpp"
#include "reduce/column_sums.hpp"

namespace lamina::fourier::detail {

/// Bits 2, 1 and 0 of a sum's position say that it holds the sine of x, y and z.
struct TripleSlot {
  static constexpr int sums = 8;

  /// Multiplies out (cos x ± i sin x)(cos y ± i sin y)(cos z ± i sin z).
  KOKKOS_FUNCTION static Kokkos::complex<double> mode(const double* sum, const Signs& sign) {
    const double x = sign[0];
    const double y = sign[1];
    const double z = sign[2];
    return {sum[0] - y * z * sum[3] - x * z * sum[5] - x * y * sum[6],
            z * sum[1] + y * sum[2] + x * sum[4] - x * y * z * sum[7]};
  }
};

template <class Real, class Space>
struct SeparableKernel {
  using V = Value<Real, Space>;
  static constexpr int threads = team_size<Space>;
  static constexpr int width = Tuning<Real, Space>::tile_width;
  static constexpr int depth = Tuning<Real, Space>::tile_depth;
  static constexpr int owned = Tuning<Real, Space>::tiles_per_thread;
  static constexpr int rows = Tuning<Real, Space>::table_rows;
  static constexpr int pitch = Tuning<Real, Space>::table_factors;
  static constexpr int batch_size = rows * width_v<V>;
  static constexpr int tile_sums = width * depth * TripleSlot::sums;
  // Sums move on to the next level after so many batches, which bounds their rounding error.
  static constexpr int batches_per_sum = 32;
  using Factors = SharedList<Space, Wave<Real>, pitch>;
  using Sums = Kokkos::Array<V, tile_sums>;
  static constexpr std::size_t scratch = Factors::scratch + scratch_bytes<Phasor<V>>(rows * pitch);

  KOKKOS_FORCEINLINE_FUNCTION void fill_table(Phasor<V>* table, const Wave<Real>* own_factors,
                                              int count, int thread, Index first) const {
    constexpr int sharing = threads > rows ? threads / rows : 1;
    for (int row = thread % rows; row < rows; row += threads) {
      const auto particle = reader.template read<V, 1>(first + row * width_v<V>, width_v<V>);
      for (int i = thread / rows; i < count; i += sharing) {
        const Wave<Real> factor = own_factors[i];
        const Phasor<V> value = phasor(dot(factor.along, particle.f[0]));
        const V weight = factor.extra != 0 ? particle.amplitude[0] : broadcast<V>(1);
        table[row * pitch + i] = {weight * value.cos, weight * value.sin};
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static void add_row(Sums& sums, const Phasor<V>* row,
                                                  const Tile& tile) {
    const Phasor<V> x = row[tile.first];
    LAMINA_UNROLL
    for (int across = 0; across < width; ++across) {
      const Phasor<V> y = row[tile.second + across];
      const V plane[4] = {x.cos * y.cos, x.cos * y.sin, x.sin * y.cos, x.sin * y.sin};
      LAMINA_UNROLL
      for (int down = 0; down < depth; ++down) {
        const Phasor<V> z = row[tile.third + down];
        LAMINA_UNROLL
        for (int i = 0; i < 4; ++i) {
          sums[(across * depth + down) * TripleSlot::sums + 2 * i] += plane[i] * z.cos;
          sums[(across * depth + down) * TripleSlot::sums + 2 * i + 1] += plane[i] * z.sin;
        }
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static void contract(Sums& total, const Phasor<V>* table,
                                                   const Tile& tile) {
    // Floats get one more level of sums; doubles have neither the need nor the registers.
    constexpr bool starts_from_zero = std::is_same_v<Real, float>;
    Sums sums;
    LAMINA_UNROLL
    for (int i = 0; i < tile_sums; ++i) sums[i] = starts_from_zero ? V{} : total[i];
    for (int row = 0; row < rows; ++row) add_row(sums, table + row * pitch, tile);
    LAMINA_UNROLL
    for (int i = 0; i < tile_sums; ++i) total[i] = starts_from_zero ? total[i] + sums[i] : sums[i];
  }

  KOKKOS_FUNCTION void operator()(const Team<Space>& team) const {
    const int thread = team.team_rank();
    const int slice = team.league_rank() / group_count;
    const Group group = groups[team.league_rank() - slice * group_count];
    Phasor<V>* table = team_scratch<Phasor<V>>(team, rows * pitch);
    const Index first_tile = group.first_tile + thread * owned;
    const int count = Kokkos::clamp(group.tiles - thread * owned, 0, int{owned});
    double* results = partials + (slice * tile_count + first_tile) * tile_sums;

    const Wave<Real>* own_factors =
        Factors(team).share(factors + group.first_factor, group.factors);
    team.team_barrier();

    const int rounds = slicing.rounds(slice);
    for (int first = 0; first < rounds; first += batches_per_sum) {
      Sums sums[owned] = {};
      for (int round = first; round < Kokkos::min(first + batches_per_sum, rounds); ++round) {
        fill_table(table, own_factors, group.factors, thread,
                   slicing.batch(slice, round) * batch_size);
        team.team_barrier();
        for (int t = 0; t < owned && t < count; ++t)
          contract(sums[t], table, tiles[first_tile + t]);
        team.team_barrier();
      }
      for (int t = 0; t < owned && t < count; ++t) {
        double* result = results + t * tile_sums;
        LAMINA_UNROLL
        for (int i = 0; i < tile_sums; ++i) {
          result[i] = lane_sum(sums[t][i]) + (first == 0 ? 0 : result[i]);
        }
      }
    }
  }

  ParticleReader<Real> reader;
  Slicing<Space> slicing;
  const Group* groups;
  int group_count;
  const Tile* tiles;
  Index tile_count;
  const Wave<Real>* factors;  ///< `extra` is 1 for those that carry the amplitude
  double* partials;
};

/// Adds up the slices, and writes the modes.
template <class Real, class Space>
struct CombineSlices {
  static constexpr int team_slots = team_size<Space> > 1 ? 2 : 16;
  using Columns = ColumnSums<Space, team_size<Space>, team_slots * TripleSlot::sums>;

  KOKKOS_FUNCTION void operator()(const Team<Space>& team) const {
    const Index first = Index{team.league_rank()} * team_slots;
    const auto count = static_cast<int>(Kokkos::min<Index>(Index{team_slots}, slots - first));
    const double* totals =
        Columns(team)(partials + first * TripleSlot::sums, slices,
                      row_step(slices, slots * TripleSlot::sums), count * TripleSlot::sums);
    write_modes<TripleSlot>(team, targets, members, first, count, totals);
  }

  void launch(const Space& exec) const {
    static const std::string label = "lamina::fourier::combine_slices";
    for_each_team<team_size<Space>>(
        label, exec, {ceil_div(slots, team_slots), team_size<Space>, Columns::scratch}, *this);
  }

  const double* partials;
  Index slots;
  int slices;
  Members members;
  ModeTargets<Real> targets;
};

template <class Real, class Space>
class SeparableModes {
  using Kernel = SeparableKernel<Real, Space>;

  static constexpr int resident = Tuning<Real, Space>::mode_teams;
  static constexpr double tiles_per_factor = Backend<Space>::is_device ? 0.4 : 0.9;

 public:
  static constexpr TileLimits limits{Kernel::width, Kernel::depth, Kernel::threads* Kernel::owned,
                                     Kernel::pitch};
  /// The tiles of full teams that would take as long. On a GPU all teams wait for the fullest.
  static double paid_tiles(const TileLayout& layout) {
    const int busy =
        layout.groups.size() > 1 ? Kernel::threads : ceil_div(layout.groups.front().tiles, 32) * 32;
    const double share = Backend<Space>::is_device ? std::sqrt(1.0 * busy / Kernel::threads) : 1;
    double tiles = 0;
    for (const Group& group : layout.groups)
      tiles += std::max(group.tiles, Kernel::threads) + tiles_per_factor * group.factors;
    return share * tiles;
  }

  SeparableModes(Arena<Space>& arena, const TileLayout& layout,
                 const DeviceMembership<Space>& modes)
      : groups_(arena.array("lamina::fourier::groups", layout.groups)),
        tiles_(arena.array("lamina::fourier::tiles", layout.tiles)),
        factors_(arena.array("lamina::fourier::factors", waves_of(layout.factors))),
        membership_(modes.arranged(arena, layout.membership)),
        most_slices_(std::max<Index>(1, busy_teams(arena.exec(), resident) / groups_.size())),
        partials_("lamina::fourier::partial_tiles", arena.exec(),
                  most_slices_ * tiles_.size() * Kernel::tile_sums) {}

  /// There must be at least one particle.
  void sum(const Space& exec, const ModeTargets<Real>& targets,
           const ParticleReader<Real>& reader) const {
    static const std::string label = "lamina::fourier::separable_modes";

    const Slicing<Space> slicing(reader.count(), Kernel::batch_size, most_slices_,
                                 2 * Tuning<Real, Space>::least_batches);
    for_each_team<Kernel::threads, resident>(
        label, exec, {groups_.size() * slicing.slices, Kernel::threads, Kernel::scratch},
        Kernel{.reader = reader,
               .slicing = slicing,
               .groups = groups_.data(),
               .group_count = static_cast<int>(groups_.size()),
               .tiles = tiles_.data(),
               .tile_count = tiles_.size(),
               .factors = factors_.data(),
               .partials = partials_.data()});
    const Index slots = tiles_.size() * Kernel::width * Kernel::depth;
    CombineSlices<Real, Space>{partials_.data(), slots, slicing.slices, membership_.members(),
                               targets}
        .launch(exec);
  }

 private:
  static std::vector<Wave<Real>> waves_of(const std::vector<Factor>& factors) {
    std::vector<Wave<Real>> waves;
    for (const Factor& factor : factors) {
      Vector along{};
      along[factor.axis] = factor.index;
      waves.push_back(to_wave<Real>(along, factor.weighted ? 1 : 0));
    }
    return waves;
  }

  DeviceArray<Group, Space> groups_;
  DeviceArray<Tile, Space> tiles_;
  DeviceArray<Wave<Real>, Space> factors_;
  DeviceMembership<Space> membership_;
  Index most_slices_;
  DeviceArray<double, Space> partials_;
};

}  // namespace lamina::fourier::detail
