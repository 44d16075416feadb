// From the sums of either method to the caller's forces and virials.
#pragma once

#include <vector>

#include "fourier/forces/force_terms.hpp"
#include "fourier/particles/slicing.hpp"
#include "reduce/column_sums.hpp"

namespace lamina::fourier::detail {

template <bool Packed, class Real>
KOKKOS_FORCEINLINE_FUNCTION void store_force(const ForceRequest<Real>& job, Index j,
                                             const Real (&force)[4]) {
  const Strided<Real, 2>& forces = job.outputs.forces;
  if constexpr (Packed) {
    constexpr int wide = wide_bytes / sizeof(Real);
    LAMINA_UNROLL
    for (int start = 0; start < 4; start += wide) {
      Real* target = forces.data + 4 * j + start;
      Wide<Real> part;
      LAMINA_UNROLL
      for (int i = 0; i < wide; ++i) part.element[i] = force[start + i];
      if (job.write == Write::accumulate) {
        const Wide<Real> earlier = load_wide<wide>(target);
        LAMINA_UNROLL
        for (int i = 0; i < wide; ++i) part.element[i] += earlier.element[i];
      }
      store_wide(target, part);
    }
  } else {
    LAMINA_UNROLL
    for (int i = 0; i < 4; ++i) {
      if (i < 3 || forces.extent[1] == 4) write_to(forces(j, i), force[i], job.write);
    }
  }
}

/// For a kernel whose teams each take a slice of the particles.
template <class Real, class Space>
struct ForceWriter {
  using V = Value<Real, Space>;
  static constexpr int threads = team_size<Space>;
  static constexpr int resident = Tuning<Real, Space>::virial_teams;
  static constexpr int held = Tuning<Real, Space>::virial_batch;
  static constexpr int full_batch = held * threads * width_v<V>;
  using Columns = ColumnSums<Space, team_size<Space>, 9>;

  std::size_t scratch() const {
    return job.outputs.has_virial ? Columns::scratch + scratch_bytes<double>(9 * threads) : 0;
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

  KOKKOS_FORCEINLINE_FUNCTION void store(const ForceSums<V, held>& sums,
                                         const Batch<V, held>& batch, Index first, int step,
                                         double (&total)[9]) const {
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

  /// After the team's last `store`.
  KOKKOS_FORCEINLINE_FUNCTION void finish(const Team<Space>& team,
                                          const double (&virial)[9]) const {
    if (!job.outputs.has_virial) return;
    if (sums_virials) {
      sum_virial(team, virial);
    } else if (team.league_rank() == 0 && team.team_rank() == 0) {
      job.store_box_bound_virial();
    }
  }

  ParticleReader<Real> reader;
  ForceRequest<Real> job;
  Slicing<Space> slicing;
  bool sums_virials;
  bool packed;
  double* partials;
  unsigned* arrivals;
};

/// Makes ForceWriters, and keeps the memory in which they sum the virial. Copies share that.
template <class Real, class Space>
class ForceWriters {
  using Writer = ForceWriter<Real, Space>;

 public:
  explicit ForceWriters(Arena<Space>& arena)
      : busy_(busy_teams(arena.exec(), Writer::resident)),
        partials_(arena.template array<double>("lamina::fourier::partial_virials", 9 * busy_)),
        arrivals_(arena.array("lamina::fourier::arrivals", std::vector<unsigned>(1))) {}

  /// The particles that the teams which fill the hardware hold at once.
  Index capacity() const { return busy_ * Writer::full_batch; }

  /// 2^split threads share a particle.
  Writer writer(const ForceRequest<Real>& request, const ParticleReader<Real>& reader,
                int split = 0) const {
    return {.reader = reader,
            .job = request,
            .slicing = {reader.count(), Writer::full_batch >> split, busy_,
                        Tuning<Real, Space>::least_batches},
            .sums_virials = request.sums_virials(reader.coordinates()),
            .packed = is_packed(request.outputs.forces),
            .partials = partials_.data(),
            .arrivals = arrivals_.data()};
  }

 private:
  Index busy_;
  DeviceArray<double, Space> partials_;
  DeviceArray<unsigned, Space> arrivals_;
};

}  // namespace lamina::fourier::detail
