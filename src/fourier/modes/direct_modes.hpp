// Modes by one sine and cosine for each particle and distinct wave, in one launch. A team takes a
// slice of the particles and a block of the waves; a thread holds a few particles in registers and
// its sums in scratch. The last team to finish a block adds up the slices.
#pragma once

#include "fourier/modes/mode_writer.hpp"
#include "fourier/particles/particle_reader.hpp"
#include "fourier/particles/shared_list.hpp"
#include "fourier/particles/slicing.hpp"
#include "reduce/column_sums.hpp"

namespace lamina::fourier::detail {

struct WaveSlot {
  static constexpr int sums = 2;

  KOKKOS_FUNCTION static Kokkos::complex<double> mode(const double* sum, const Signs& sign) {
    return {sum[0], sign[0] * sum[1]};
  }
};

template <class Real, class Space>
struct DirectKernel {
  using V = Value<Real, Space>;
  static constexpr int threads = team_size<Space>;
  static constexpr int most_waves = Tuning<Real, Space>::waves_per_team;
  static constexpr int held = Tuning<Real, Space>::mode_batch;
  static constexpr int resident = Tuning<Real, Space>::mode_teams;
  static constexpr int batch_size = held * threads * width_v<V>;
  static constexpr int pitch = threads | 1;  // odd: no bank conflicts
  // Sums move on to the next level after so many batches, which bounds their rounding error.
  static constexpr int batches_per_sum = 16;
  using Columns = ColumnSums<Space, team_size<Space>, 2 * most_waves>;

  using Waves = SharedList<Space, Wave<Real>, most_waves>;

  std::size_t scratch() const {
    return Columns::scratch + Waves::scratch + scratch_bytes<V>(2 * block * pitch);
  }

  template <int Count>
  KOKKOS_FORCEINLINE_FUNCTION void add_batch(V* sums, const Wave<Real>* own_waves, int count,
                                             Index first) const {
    const auto batch = reader.template read<V, Count>(first, threads * width_v<V>);
    for (int w = 0; w < count; ++w) {
      const Wave<Real> wave = own_waves[w];
      Phasor<V> sum{};
      LAMINA_UNROLL
      for (int p = 0; p < Count; ++p) {
        const Phasor<V> term = phasor(dot(wave.along, batch.f[p]));
        sum.cos += batch.amplitude[p] * term.cos;
        sum.sin += batch.amplitude[p] * term.sin;
      }
      sums[2 * w * pitch] += sum.cos;
      sums[(2 * w + 1) * pitch] += sum.sin;
    }
  }

  /// A last round with batches for at most half of the slices is dealt out in half batches.
  KOKKOS_FORCEINLINE_FUNCTION bool halves_last_round() const {
    return Slicing<Space>::interleaves && 2 * slicing.longer_slices <= slicing.slices;
  }

  KOKKOS_FORCEINLINE_FUNCTION int rounds_of(int slice) const {
    return slicing.rounds(halves_last_round() ? slice / 2 : slice);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_round(V* sums, const Wave<Real>* own_waves, int count,
                                             int slice, int round, int thread) const {
    if (round == slicing.whole_rounds && halves_last_round()) {
      add_batch<held / 2>(
          sums, own_waves, count,
          slicing.batch(0, round) * batch_size + Index{slice} * (batch_size / 2) + thread);
    } else {
      add_batch<held>(sums, own_waves, count, slicing.batch(slice, round) * batch_size + thread);
    }
  }

  KOKKOS_FUNCTION void operator()(const Team<Space>& team) const {
    const int thread = team.team_rank();
    const int slice = team.league_rank() / blocks;
    const int own_block = team.league_rank() - slice * blocks;
    const Index first_wave = Index{own_block} * block;
    const auto count = static_cast<int>(Kokkos::min<Index>(block, wave_count - first_wave));
    const Columns column_sums(team);
    const Wave<Real>* own_waves = Waves(team).share(waves + first_wave, count);
    V* sums = team_scratch<V>(team, 2 * block * pitch);
    const int columns = 2 * count;
    double* rows = partials + 2 * first_wave;
    double* row = rows + 2 * wave_count * slice;
    team.team_barrier();

    const int rounds = rounds_of(slice);
    const double* totals = nullptr;
    for (int first = 0; first == 0 || first < rounds; first += batches_per_sum) {
      for (int column = 0; column < columns; ++column) sums[column * pitch + thread] = V{};
      for (int round = first; round < Kokkos::min(first + batches_per_sum, rounds); ++round) {
        add_round(sums + thread, own_waves, count, slice, round, thread);
      }
      totals = column_sums(sums, threads, 1, columns, pitch);
      for (int column = thread; column < columns; column += threads) {
        row[column] = totals[column] + (first == 0 ? 0 : row[column]);
      }
    }

    if (slicing.slices > 1 && !is_last_team(team, arrivals + own_block, slicing.slices)) return;
    if (slicing.slices > 1 || rounds > batches_per_sum) {
      totals = column_sums(rows, slicing.slices, row_step(slicing.slices, 2 * wave_count), columns);
    }
    write_modes<WaveSlot>(team, targets, members, first_wave, count, totals);
  }

  ParticleReader<Real> reader;
  Slicing<Space> slicing;
  const Wave<Real>* waves;
  Index wave_count;
  int block;
  int blocks;
  double* partials;
  unsigned* arrivals;
  Members members;
  ModeTargets<Real> targets;
};

template <class Real, class Space>
class DirectModes {
  using Kernel = DirectKernel<Real, Space>;

 public:
  DirectModes(Arena<Space>& arena, const DistinctWaves<Real, Space>& waves)
      : waves_(waves),
        blocks_(static_cast<int>(ceil_div(waves_.size(), Kernel::most_waves))),
        most_slices_(slices_for(blocks_, busy_teams(arena.exec(), Kernel::resident))),
        partials_(arena.template array<double>("lamina::fourier::partial_modes",
                                               2 * waves_.size() * most_slices_)),
        arrivals_(arena.array("lamina::fourier::arrivals", std::vector<unsigned>(blocks_))) {}

  void sum(const Space& exec, const ModeTargets<Real>& targets,
           const ParticleReader<Real>& reader) const {
    if (blocks_ == 0) return;
    static const std::string label = "lamina::fourier::direct_modes";
    const Slicing<Space> slicing(reader.count(), Kernel::batch_size, most_slices_,
                                 Tuning<Real, Space>::least_batches);
    const Kernel kernel{.reader = reader,
                        .slicing = slicing,
                        .waves = waves_.data(),
                        .wave_count = waves_.size(),
                        .block = static_cast<int>(ceil_div(waves_.size(), blocks_)),
                        .blocks = blocks_,
                        .partials = partials_.data(),
                        .arrivals = arrivals_.data(),
                        .members = waves_.members(),
                        .targets = targets};
    for_each_team<Kernel::threads, Kernel::resident>(
        label, exec, {Index{blocks_} * slicing.slices, Kernel::threads, kernel.scratch()}, kernel);
  }

 private:
  /// Few blocks fill the hardware exactly once. Many cannot, so they get enough teams for the
  /// last, partly filled round to matter little.
  static Index slices_for(int blocks, Index busy) {
    return blocks <= 8 ? std::max<Index>(1, busy / std::max(1, blocks))
                       : ceil_div(8 * busy, blocks);
  }

  DistinctWaves<Real, Space> waves_;
  int blocks_;
  Index most_slices_;
  DeviceArray<double, Space> partials_;
  DeviceArray<unsigned, Space> arrivals_;
};

}  // namespace lamina::fourier::detail
