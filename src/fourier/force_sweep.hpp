// Forces by one sine for each particle and distinct wave. All listed modes of a wave are first
// merged into one magnitude and one phase.
#pragma once

#include <limits>

#include <lamina/fourier/forces.hpp>

#include "mode_writer.hpp"
#include "particle_reader.hpp"
#include "team_sums.hpp"

namespace lamina::fourier::detail {

template <class Real>
struct ForceWave {
  Wave<Real> phase;
  Wave<Real> push;  ///< the wave times its magnitude, and the magnitude
};

/// Merges modes with the derivatives g + ih, which are all 1 for the order parameter.
template <class Real>
struct MergeModes {
  KOKKOS_FUNCTION void operator()(Index w) const {
    Kokkos::complex<double> sum = 0;
    for (Index i = members.first[w]; i < members.first[w + 1]; ++i) {
      const Member member = members.list[i];
      Kokkos::complex<double> term = member.rotation;
      if (derivatives.data != nullptr) {
        const Kokkos::complex<Real> derivative = derivatives(member.mode);
        term *= Kokkos::complex<double>(derivative.real(), -derivative.imag());
      }
      sum += member.sign[0] < 0 ? Kokkos::conj(term) : term;
    }
    const double magnitude = Kokkos::hypot(sum.real(), sum.imag());
    ForceWave<Real> merged{waves[w], {}};
    merged.phase.extra = static_cast<Real>(Kokkos::atan2(sum.imag(), sum.real()) / two_pi<double>);
    merged.push.extra = static_cast<Real>(magnitude);
    for (int i = 0; i < 3; ++i)
      merged.push.along[i] = static_cast<Real>(magnitude * waves[w].along[i]);
    table[w] = merged;
  }

  ForceWave<Real>* table;
  const Wave<Real>* waves;
  Members members;
  Strided<const Kokkos::complex<Real>, 1> derivatives;
};

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION void write_to(Real& target, Real value, Write write) {
  target = write == Write::accumulate ? target + value : value;
}

template <class Real>
struct ForceJob {
  /// Whether the virials asked for need a term from each particle.
  bool sums_virials(const Frame<Real>& frame) const {
    const bool is_known = frame.box_bound && (!per_volume || order_parameter != nullptr);
    return outputs.has_full_virials || outputs.has_upper_virials ||
           (outputs.has_virial && !is_known);
  }

  ForceData<Real> outputs;
  Write write;
  const ForceWave<Real>* waves;
  Index wave_count;
  double scale;
  const Real* bias;  ///< multiplies the scale, unless null
  bool per_volume;   ///< U carries a factor 1/V, which adds to the virial's diagonal
  double* virial;    ///< gets this rank's total as well
  const double* order_parameter = nullptr;  ///< s, if it is known
};

template <class Real, class Space, bool WithVirials>
struct ForceKernel {
  using V = Value<Real, Space>;
  static constexpr int threads = team_size<Space>;
  static constexpr int lanes = width_v<V>;
  static constexpr int held =
      Backend<Space>::template fourier_force_batch<Real> / (WithVirials ? 2 : 1);
  static constexpr int resident = 4;
  static constexpr int components = WithVirials ? 4 : 3;  // the last is the particle's share of s
  using Sums = V[held][components];
  using Columns = ColumnSums<Space, 9>;
  static constexpr int chunk = 256;
  static constexpr int staged = 0;
  static constexpr int ahead = 0;
  using Waves = SharedList<Space, ForceWave<Real>, chunk, staged>;

  std::size_t scratch() const {
    return Waves::scratch + (split > 0 ? scratch_bytes<V>(threads * held * components) : 0) +
           (WithVirials ? Columns::scratch + scratch_bytes<double>(9 * threads) : 0);
  }

  template <bool WithShare>
  KOKKOS_FORCEINLINE_FUNCTION static void add_waves(Sums& sums, const Batch<V, held>& batch,
                                                    const ForceWave<Real>* waves, int count) {
    for (int w = 0; w < count; ++w) {
      const ForceWave<Real> wave = waves[w];
      LAMINA_UNROLL
      for (int p = 0; p < held; ++p) {
        V turns = broadcast<V>(wave.phase.extra);
        LAMINA_UNROLL
        for (int i = 0; i < 3; ++i) turns += wave.phase.along[i] * batch.f[p][i];
        const V sin = sine(turns);
        LAMINA_UNROLL
        for (int i = 0; i < 3; ++i) sums[p][i] += wave.push.along[i] * sin;
        if constexpr (WithShare) sums[p][components - 1] += wave.push.extra * phasor(turns).cos;
      }
    }
  }

  /// A list that fits in one chunk is shared once, as `waves`.
  KOKKOS_FORCEINLINE_FUNCTION void add_chunks(const Team<Space>& team, const Waves& list,
                                              const ForceWave<Real>* waves, Sums& sums,
                                              const Batch<V, held>& batch, int part) const {
    for (Index first = 0; first < job.wave_count; first += chunk) {
      const auto count = static_cast<int>(Kokkos::min<Index>(Index{chunk}, job.wave_count - first));
      if (job.wave_count > chunk) {
        if (staged) team.team_barrier();
        waves = list.share(job.waves + first, count);
      }
      if (staged) team.team_barrier();
      const int begin = (part * count) >> split;
      const int end = ((part + 1) * count) >> split;
      if (WithVirials && job.per_volume) {
        add_waves<WithVirials>(sums, batch, waves + begin, end - begin);
      } else {
        add_waves<false>(sums, batch, waves + begin, end - begin);
      }
    }
  }

  /// Gives the threads of part 0 the sums over all parts.
  KOKKOS_FORCEINLINE_FUNCTION void join_parts(const Team<Space>& team, Sums& sums,
                                              V* shared) const {
    const int thread = team.team_rank();
    LAMINA_UNROLL
    for (int i = 0; i < held * components; ++i) {
      shared[i * threads + thread] = sums[i / components][i % components];
    }
    team.team_barrier();
    for (int other = thread + owners; thread < owners && other < threads; other += owners) {
      LAMINA_UNROLL
      for (int i = 0; i < held * components; ++i) {
        sums[i / components][i % components] += shared[i * threads + other];
      }
    }
    team.team_barrier();
  }

  KOKKOS_FORCEINLINE_FUNCTION void store_force(Index j, const Real (&force)[4]) const {
    const Strided<Real, 2>& forces = job.outputs.forces;
    if (packed) {
      constexpr int wide = wide_bytes / sizeof(Real);
      LAMINA_UNROLL
      for (int start = 0; start < 4; start += wide) {
        Real* target = forces.data + 4 * j + start;
        Wide<Real> part{};
        if (job.write == Write::accumulate) part = load_wide<wide>(target);
        LAMINA_UNROLL
        for (int i = 0; i < wide; ++i) write_to(part.element[i], force[start + i], job.write);
        store_wide(target, part);
      }
    } else {
      LAMINA_UNROLL
      for (int i = 0; i < 4; ++i) {
        if (i < forces.extent[1]) write_to(forces(j, i), force[i], job.write);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void store_virial(Index j, const Real (&force)[4],
                                                const V (&position)[3], int lane, Real share,
                                                double (&total)[9]) const {
    const ForceData<Real>& out = job.outputs;
    LAMINA_UNROLL
    for (int i = 0; i < 9; ++i) {
      const int row = i / 3;
      const int column = i % 3;
      Real value = reader.frame().box_bound ? 0 : force[row] * get_lane(position[column], lane);
      if (row == column && job.per_volume) value += share;
      total[i] += value;
      if (out.has_full_virials) write_to(out.full_virials(j, row, column), value, job.write);
      if (out.has_upper_virials && row <= column) {
        write_to(out.upper_virials(j, i - row * (row + 1) / 2), value, job.write);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(const Sums& sums, const Batch<V, held>& batch, Index first,
                                         Real scale, [[maybe_unused]] double (&virial)[9]) const {
    LAMINA_UNROLL
    for (int p = 0; p < held; ++p) {
      const V weight = scale * batch.amplitude[p];
      const V push[3] = {sums[p][0], sums[p][1], sums[p][2]};
      Real rows[3][lanes];
      LAMINA_UNROLL
      for (int i = 0; i < 3; ++i)
        store_pack(rows[i], weight * dot(reader.frame().to_wave_vector[i], push));
      const Index start = first + p * owners * lanes;
      for (int lane = 0; lane < lanes && start + lane < reader.count(); ++lane) {
        const Real force[4] = {rows[0][lane], rows[1][lane], rows[2][lane], 0};
        store_force(start + lane, force);
        if constexpr (WithVirials) {
          store_virial(start + lane, force, batch.position[p], lane,
                       get_lane(weight, lane) * get_lane(sums[p][components - 1], lane), virial);
        }
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void sum_virial(const Team<Space>& team,
                                              const double (&own)[9]) const {
    const int thread = team.team_rank();
    const Columns column_sums(team);
    double* shared = team_scratch<double>(team, 9 * threads);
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

  /// Box-bound phases do not change under strain, so only a factor 1/V is left: W = b s I or 0.
  KOKKOS_FORCEINLINE_FUNCTION void store_box_bound_virial(int thread) const {
    for (int i = thread; i < 9; i += threads) {
      const double value = i % 4 == 0 && job.per_volume ? *job.bias * *job.order_parameter : 0;
      write_to(job.outputs.virial(i / 3, i % 3), static_cast<Real>(value), job.write);
    }
  }

  KOKKOS_FUNCTION void operator()(const Team<Space>& team) const {
    const int slice = team.league_rank();
    const bool is_split = threads > 1 && split > 0;
    const int part = (team.team_rank() << split) / threads;
    if (ahead)
      reader.template prefetch<held * threads, threads>(Index{slice + ahead} * held * threads,
                                                        team.team_rank());
    const Waves list(team);
    const ForceWave<Real>* waves =
        list.share(job.waves, job.wave_count > chunk ? 0 : static_cast<int>(job.wave_count));
    V* shared = is_split ? team_scratch<V>(team, threads * held * components) : nullptr;
    const auto scale = static_cast<Real>(job.bias != nullptr ? job.scale * *job.bias : job.scale);
    double virial[9] = {};
    const int rounds = slicing.rounds(slice);
    for (int round = 0; round < rounds; ++round) {
      const Index first = slicing.batch(slice, round) * (held * owners * lanes) +
                          (team.team_rank() - part * owners);
      const auto batch = reader.template read<V, held>(first, owners * lanes);
      Sums sums = {};
      add_chunks(team, list, waves, sums, batch, part);
      if (is_split) join_parts(team, sums, shared);
      if (part == 0) store(sums, batch, first, scale, virial);
    }
    if (!job.outputs.has_virial) return;
    if constexpr (WithVirials) {
      sum_virial(team, virial);
    } else if (slice == 0) {
      store_box_bound_virial(team.team_rank());
    }
  }

  ParticleReader<Real> reader;
  ForceJob<Real> job;
  Slicing<Space> slicing;
  int split;   ///< 2^split threads share a particle, each with a part of the waves
  int owners;  ///< threads in each part
  bool packed;
  double* partials;
  unsigned* arrivals;
};

template <class Real, class Space>
class ForceSweep {
  static constexpr int resident = 4;

 public:
  explicit ForceSweep(const Space& exec)
      : busy_(busy_teams(exec, resident)),
        partials_("partial_virials", exec, 9 * busy_),
        arrivals_("arrivals", exec, std::vector<unsigned>(1)) {}

  void run(const Space& exec, const ForceJob<Real>& job, const ParticleReader<Real>& reader) const {
    if (job.sums_virials(reader.frame())) {
      launch<true>(exec, job, reader);
    } else {
      launch<false>(exec, job, reader);
    }
  }

 private:
  template <bool WithVirials>
  void launch(const Space& exec, const ForceJob<Real>& job,
              const ParticleReader<Real>& reader) const {
    using Kernel = ForceKernel<Real, Space, WithVirials>;
    static const std::string label = "lamina::fourier::forces";
    constexpr int full_batch = Kernel::held * Kernel::threads * Kernel::lanes;
    // Few particles cannot fill a GPU, so threads then share out the waves too.
    constexpr int least_part_waves = 4;
    int split = 0;
    while ((2 << split) <= Kernel::threads / 4 && (reader.count() << split) < busy_ * full_batch &&
           job.wave_count >= (least_part_waves << split) * 2) {
      ++split;
    }
    const Index most =
        WithVirials && job.outputs.has_virial ? busy_ : std::numeric_limits<int>::max();
    // A team's batches are there to outweigh its start, which many waves do as well.
    const int least = job.wave_count > 64 ? 1 : Backend<Space>::fourier_least_batches;
    const Slicing<Space> slicing(reader.count(), full_batch >> split, most, least);
    const Kernel kernel{reader,
                        job,
                        slicing,
                        split,
                        Kernel::threads >> split,
                        is_packed(job.outputs.forces),
                        partials_.data(),
                        arrivals_.data()};
    for_each_team<Kernel::threads, WithVirials ? resident : Kernel::resident>(
        label, exec, {slicing.slices, Kernel::threads, kernel.scratch()}, kernel);
  }

  Index busy_;
  DeviceArray<double, Space> partials_;
  DeviceArray<unsigned, Space> arrivals_;
};

}  // namespace lamina::fourier::detail
