#pragma once

#include "fourier/forces/force_terms.hpp"
#include "fourier/particles/shared_list.hpp"
#include "fourier/particles/slicing.hpp"
#include "reduce/column_sums.hpp"

namespace lamina::fourier::detail {

/// The waves of a job, handed to a team a chunk at a time.
template <class Real, class Space>
class WaveChunks {
  static constexpr int chunk = 128;
  using List = SharedList<Space, ForceWave<Real>, chunk>;

 public:
  static constexpr std::size_t scratch = List::scratch;

  KOKKOS_FORCEINLINE_FUNCTION WaveChunks(const Team<Space>& team, const ForceJob<Real>& job)
      : team_(team),
        list_(team),
        all_(job.waves),
        count_(job.wave_count),
        shared_(list_.share(all_, length(0))) {}

  /// Calls add(waves, count) for each chunk. The first stays in place if it is the only one.
  template <class Add>
  KOKKOS_FORCEINLINE_FUNCTION void visit(const Add& add) {
    for (Index first = 0; first < count_; first += chunk) {
      if (first != held_) {
        team_.team_barrier();
        shared_ = list_.share(all_ + first, length(first));
        held_ = first;
      }
      team_.team_barrier();
      add(shared_, length(first));
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION int length(Index first) const {
    return static_cast<int>(Kokkos::min<Index>(Index{chunk}, count_ - first));
  }

  const Team<Space>& team_;
  List list_;
  const ForceWave<Real>* all_;
  Index count_;
  const ForceWave<Real>* shared_;
  Index held_ = 0;
};

/// Forces alone, for enough particles. With few waves its time is that of its loads, stores and
/// index arithmetic, so it has no options.
template <class Real, class Space, bool Packed, bool Light = false>
struct StreamForces {
  using V = Value<Real, Space>;
  static constexpr int threads = team_size<Space>;
  // Light jobs have so few waves that memory bounds them. They gain from more teams, and the
  // others from more registers.
  using Table = Tuning<Real, Space>;
  static constexpr int held = Light ? Table::light_force_batch : Table::force_batch;
  static constexpr int resident = Light ? Table::light_force_teams : Table::force_teams;
  static constexpr int step = threads * width_v<V>;
  static constexpr int rounds = Tuning<Real, Space>::least_batches;
  using Waves = WaveChunks<Real, Space>;

  KOKKOS_FUNCTION void operator()(const Team<Space>& team) const {
    const int thread = team.team_rank();
    Waves waves(team, job);
    for (int round = 0; round < rounds; ++round) {
      const Index start = (Index{team.league_rank()} * rounds + round) * (held * step);
      if (rounds > 1 && start >= reader.count()) break;
      const auto batch = reader.template read<V, held>(start + thread, step);
      ForceSums<V, held> sums;
      waves.visit([&](const ForceWave<Real>* chunk, int count) {
        sums.template add<false>(batch, chunk, count);
      });
      sums.for_each_force(reader, batch, job.force_factor(reader.coordinates()), start + thread,
                          step, [&](Index j, const Real(&force)[4], int /*p*/, int /*lane*/) {
                            store_force<Packed>(job, j, force);
                          });
    }
    if (job.outputs.has_virial && team.league_rank() == 0 && thread == 0)
      job.store_box_bound_virial();
  }

  void launch(const std::string& label, const Space& exec) const {
    for_each_team<threads, resident>(
        label, exec, {ceil_div(reader.count(), rounds * held * step), threads, Waves::scratch},
        *this);
  }

  ParticleReader<Real> reader;
  ForceJob<Real> job;
};

/// Forces with virials, and forces on particles too few to fill a GPU, whose threads then share
/// out the waves as well.
template <class Real, class Space>
struct TeamForces {
  using V = Value<Real, Space>;
  static constexpr int threads = team_size<Space>;
  static constexpr int held = Tuning<Real, Space>::virial_batch;
  static constexpr int full_batch = held * threads * width_v<V>;

  using Sums = ForceSums<V, held>;
  using Waves = WaveChunks<Real, Space>;
  using Columns = ColumnSums<Space, team_size<Space>, 9>;

  std::size_t scratch() const {
    return Waves::scratch + (split > 0 ? scratch_bytes<V>(4 * held * threads) : 0) +
           (job.outputs.has_virial ? Columns::scratch + scratch_bytes<double>(9 * threads) : 0);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_part(Sums& sums, const Batch<V, held>& batch, int part,
                                            const ForceWave<Real>* chunk, int count) const {
    const int begin = (part * count) >> split;
    const int end = ((part + 1) * count) >> split;
    if (sums_virials && job.per_volume) {
      sums.template add<true>(batch, chunk + begin, end - begin);
    } else {
      sums.template add<false>(batch, chunk + begin, end - begin);
    }
  }

  /// Gives the threads of part 0 the sums over all parts.
  KOKKOS_FORCEINLINE_FUNCTION void join_parts(const Team<Space>& team, Sums& sums,
                                              V* shared) const {
    const int thread = team.team_rank();
    const int owners = threads >> split;
    const auto sum = [&](int i) -> V& {
      return i % 4 < 3 ? sums.push[i / 4][i % 4] : sums.share[i / 4];
    };
    LAMINA_UNROLL
    for (int i = 0; i < 4 * held; ++i) shared[i * threads + thread] = sum(i);
    team.team_barrier();
    for (int other = thread + owners; thread < owners && other < threads; other += owners) {
      LAMINA_UNROLL
      for (int i = 0; i < 4 * held; ++i) sum(i) += shared[i * threads + other];
    }
    team.team_barrier();
  }

  KOKKOS_FORCEINLINE_FUNCTION void store_virial(Index j, const Real (&force)[4],
                                                const V (&position)[3], int lane, Real share,
                                                Real (&total)[9]) const {
    Real virial[9];
    LAMINA_UNROLL
    for (int i = 0; i < 9; ++i) {
      virial[i] =
          reader.coordinates().box_bound ? 0 : force[i / 3] * get_lane(position[i % 3], lane);
      if (i % 4 == 0 && job.per_volume) virial[i] += share;
      total[i] += virial[i];
    }
    const ForceData<Real>& out = job.outputs;
    if (out.has_full_virials) {
      LAMINA_UNROLL
      for (int i = 0; i < 9; ++i) write_to(out.full_virials(j, i / 3, i % 3), virial[i], job.write);
    } else if (out.has_upper_virials) {
      const Real upper[6] = {virial[0], virial[1], virial[2], virial[4], virial[5], virial[8]};
      LAMINA_UNROLL
      for (int i = 0; i < 6; ++i) write_to(out.upper_virials(j, i), upper[i], job.write);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(const Sums& sums, const Batch<V, held>& batch, Index first,
                                         int step, double (&total)[9]) const {
    const auto energy_factor = static_cast<Real>(job.bias.times(job.scale));
    Real virial[9] = {};
    sums.for_each_force(reader, batch, job.force_factor(reader.coordinates()), first, step,
                        [&](Index j, const Real(&force)[4], int p, int lane) {
                          if (packed) {
                            store_force<true>(job, j, force);
                          } else {
                            store_force<false>(job, j, force);
                          }
                          if (!sums_virials) return;
                          const Real share = energy_factor * get_lane(batch.amplitude[p], lane) *
                                             get_lane(sums.share[p], lane);
                          store_virial(j, force, batch.position[p], lane, share, virial);
                        });
    LAMINA_UNROLL
    for (int i = 0; i < 9; ++i) total[i] += virial[i];
  }

  KOKKOS_FORCEINLINE_FUNCTION void sum_virial(const Team<Space>& team,
                                              const double (&own)[9]) const {
    const int thread = team.team_rank();
    const Columns column_sums(team);
    auto* shared = team_scratch<double>(team, 9 * threads);
    LAMINA_UNROLL
    for (int i = 0; i < 9; ++i) shared[9 * thread + i] = own[i];
    const double* totals = column_sums(shared, threads, 9, 9);
    for (int i = thread; i < 9; i += threads) partials[9 * team.league_rank() + i] = totals[i];
    if (!is_last_team(team, arrivals, slicing.slices)) return;
    totals = column_sums(partials, slicing.slices, 9, 9);
    for (int i = thread; i < 9; i += threads) {
      job.virial[i] = totals[i];
      if (job.outputs.virial.data == nullptr) continue;
      write_to(job.outputs.virial(i / 3, i % 3), static_cast<Real>(totals[i]), job.write);
    }
  }

  KOKKOS_FUNCTION void operator()(const Team<Space>& team) const {
    const int slice = team.league_rank();
    const int part = (team.team_rank() << split) / threads;
    const int step = (threads >> split) * width_v<V>;
    Waves waves(team, job);
    V* shared = split > 0 ? team_scratch<V>(team, 4 * held * threads) : nullptr;
    double virial[9] = {};
    const int rounds = slicing.rounds(slice);
    for (int round = 0; round < rounds; ++round) {
      const Index first =
          slicing.batch(slice, round) * (held * step) + team.team_rank() - part * step;
      const auto batch = reader.template read<V, held>(first, step);
      Sums sums;
      waves.visit([&](const ForceWave<Real>* chunk, int count) {
        add_part(sums, batch, part, chunk, count);
      });
      if (threads > 1 && split > 0) join_parts(team, sums, shared);
      if (part == 0) store(sums, batch, first, step, virial);
    }
    if (!job.outputs.has_virial) return;
    if (sums_virials) {
      sum_virial(team, virial);
    } else if (slice == 0 && team.team_rank() == 0) {
      job.store_box_bound_virial();
    }
  }

  ParticleReader<Real> reader;
  ForceJob<Real> job;
  Slicing<Space> slicing;
  int split;  ///< 2^split threads share a particle, each with a part of the waves
  bool sums_virials;
  bool packed;
  double* partials;
  unsigned* arrivals;
};

}  // namespace lamina::fourier::detail
