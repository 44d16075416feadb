#pragma once

#include "fourier/forces/force_writer.hpp"
#include "fourier/particles/shared_list.hpp"

namespace lamina::fourier::detail {

/// The waves of a job, handed to a team a chunk at a time.
template <class Real, class Space>
class WaveChunks {
  static constexpr int chunk = 128;
  using List = SharedList<Space, ForceWave<Real>, chunk>;

 public:
  static constexpr std::size_t scratch = List::scratch;

  KOKKOS_FORCEINLINE_FUNCTION WaveChunks(const Team<Space>& team, const ForceWave<Real>* waves,
                                         Index count)
      : team_(team),
        list_(team),
        all_(waves),
        count_(count),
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
    Waves waves(team, job.waves, job.wave_count);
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
  static constexpr int held = ForceWriter<Real, Space>::held;

  using Sums = ForceSums<V, held>;
  using Waves = WaveChunks<Real, Space>;

  std::size_t scratch() const {
    return Waves::scratch + (split > 0 ? scratch_bytes<V>(4 * held * threads) : 0) +
           writer.scratch();
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_part(Sums& sums, const Batch<V, held>& batch, int part,
                                            const ForceWave<Real>* chunk, int count) const {
    const int begin = (part * count) >> split;
    const int end = ((part + 1) * count) >> split;
    if (writer.sums_virials && writer.job.per_volume) {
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

  KOKKOS_FUNCTION void operator()(const Team<Space>& team) const {
    const int slice = team.league_rank();
    const int part = (team.team_rank() << split) / threads;
    const int step = (threads >> split) * width_v<V>;
    Waves waves(team, table, wave_count);
    V* shared = split > 0 ? team_scratch<V>(team, 4 * held * threads) : nullptr;
    double virial[9] = {};
    const int rounds = writer.slicing.rounds(slice);
    for (int round = 0; round < rounds; ++round) {
      const Index first =
          writer.slicing.batch(slice, round) * (held * step) + team.team_rank() - part * step;
      const auto batch = writer.reader.template read<V, held>(first, step);
      Sums sums;
      waves.visit([&](const ForceWave<Real>* chunk, int count) {
        add_part(sums, batch, part, chunk, count);
      });
      if (threads > 1 && split > 0) join_parts(team, sums, shared);
      if (part == 0) writer.store(sums, batch, first, step, virial);
    }
    writer.finish(team, virial);
  }

  ForceWriter<Real, Space> writer;
  const ForceWave<Real>* table;
  Index wave_count;
  int split;  ///< 2^split threads share a particle, each with a part of the waves
};

}  // namespace lamina::fourier::detail
