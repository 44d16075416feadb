// The kernels on either side of the grid's transform_and_gather.
#pragma once

#include "fourier/forces/force_writer.hpp"
#include "fourier/grid/grid.hpp"

namespace lamina::fourier::detail {

template <class Real>
struct FillSpectrum {
  KOKKOS_FUNCTION void operator()(Index w) const {
    const Wave<Real> wave = waves[w];
    const Kokkos::complex<double> sum = members.merged(w, derivatives);
    if (ForceWave<Real>* place = long_waves.place_of(wave)) {
      *place = force_wave(wave, sum);
      return;
    }
    const auto entry = spectrum.entry_of(wave);
    const Kokkos::complex<Real> half(static_cast<Real>(entry.inverse_response / 2 * sum.real()),
                                     static_cast<Real>(entry.inverse_response / 2 * sum.imag()));
    *entry.value = entry.is_reversed ? Kokkos::conj(half) : half;
    if (entry.opposite != nullptr) *entry.opposite = Kokkos::conj(half);
  }

  HalfSpectrum<Real> spectrum;
  LongWaves<Real> long_waves;
  const Wave<Real>* waves;
  Members members;
  Strided<const Kokkos::complex<Real>, 1> derivatives;
};

template <class Real, class Space>
struct WriteGathered {
  using Writer = ForceWriter<Real, Space>;
  using V = typename Writer::V;
  static constexpr int held = Writer::held;
  static constexpr int lanes = width_v<V>;
  static constexpr int step = Writer::threads * lanes;

  KOKKOS_FORCEINLINE_FUNCTION ForceSums<V, held> sums_of(const Batch<V, held>& batch,
                                                         Index first) const {
    Real results[held][4][lanes];
    LAMINA_UNROLL
    for (int i = 0; i < held * lanes; ++i) {
      const Index j = Kokkos::min(first + i / lanes * step + i % lanes, writer.reader.count() - 1);
      const Binned<Real> result = gathered.results[gathered.places[j]];
      for (int k = 0; k < 4; ++k)
        results[i / lanes][k][i % lanes] = k < 3 ? result.position[k] : result.amplitude;
    }
    ForceSums<V, held> sums;
    LAMINA_UNROLL
    for (int p = 0; p < held; ++p) {
      const V slopes[3] = {load_pack<V>(results[p][0]), load_pack<V>(results[p][1]),
                           load_pack<V>(results[p][2])};
      for (int i = 0; i < 3; ++i) sums.push[p][i] = -dot(gathered.to_fractional[i], slopes);
      sums.share[p] = load_pack<V>(results[p][3]);
    }
    // There is at least one, which gives NaN for a position that is not finite.
    if (writer.sums_virials && writer.job.per_volume) {
      sums.template add<true>(batch, long_waves.table, long_waves.count);
    } else {
      sums.template add<false>(batch, long_waves.table, long_waves.count);
    }
    return sums;
  }

  KOKKOS_FUNCTION void operator()(const Team<Space>& team) const {
    double virial[9] = {};
    for (int round = 0; round < writer.slicing.rounds(team.league_rank()); ++round) {
      const Index first =
          writer.slicing.batch(team.league_rank(), round) * Writer::full_batch + team.team_rank();
      const auto batch = writer.reader.template read<V, held>(first, step);
      writer.store(sums_of(batch, first), batch, first, step, virial);
    }
    writer.finish(team, virial);
  }

  Writer writer;
  Gathered<Real> gathered;
  LongWaves<Real> long_waves;
};

}  // namespace lamina::fourier::detail
