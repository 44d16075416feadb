// Forces by one sine for each particle and distinct wave. All listed modes of a wave are first
// merged into one magnitude and one phase.
#pragma once

#include "fourier/forces/force_request.hpp"
#include "fourier/particles/particle_reader.hpp"
#include "fourier/waves/distinct_waves.hpp"

namespace lamina::fourier::detail {

/// `sum` is that of Members::merged.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION ForceWave<Real> force_wave(const Wave<Real>& wave,
                                                       const Kokkos::complex<double>& sum) {
  const double magnitude = Kokkos::hypot(sum.real(), sum.imag());
  ForceWave<Real> merged{wave, {}};
  merged.phase.extra = static_cast<Real>(Kokkos::atan2(sum.imag(), sum.real()) / two_pi<double>);
  merged.push.extra = static_cast<Real>(magnitude);
  for (int i = 0; i < 3; ++i) merged.push.along[i] = static_cast<Real>(magnitude * wave.along[i]);
  return merged;
}

template <class Real>
struct MergeModes {
  KOKKOS_FUNCTION void operator()(Index w) const {
    table[w] = force_wave(waves[w], members.merged(w, derivatives));
  }

  ForceWave<Real>* table;
  const Wave<Real>* waves;
  Members members;
  Strided<const Kokkos::complex<Real>, 1> derivatives;
};

template <class Real>
struct ForceJob : ForceRequest<Real> {
  const ForceWave<Real>* waves;
  Index wave_count;
};

/// The sums over the waves for one thread's particles.
template <class V, int Count>
struct ForceSums {
  using Real = Lane<V>;
  static constexpr int lanes = width_v<V>;

  template <bool WithShare>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Batch<V, Count>& batch, const ForceWave<Real>* waves,
                                       int count) {
    for (int w = 0; w < count; ++w) {
      const ForceWave<Real> wave = waves[w];
      LAMINA_UNROLL
      for (int p = 0; p < Count; ++p) {
        V turns = broadcast<V>(wave.phase.extra);
        LAMINA_UNROLL
        for (int i = 0; i < 3; ++i) turns += wave.phase.along[i] * batch.f[p][i];
        const V sin = WithShare ? phasor(turns).sin : sine(turns);
        LAMINA_UNROLL
        for (int i = 0; i < 3; ++i) push[p][i] += wave.push.along[i] * sin;
        if constexpr (WithShare) share[p] += wave.push.extra * phasor(turns).cos;
      }
    }
  }

  /// Calls store(j, force, p, lane) for each particle j = first + p step + lane that exists.
  template <class Store>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_force(const ParticleReader<Real>& reader,
                                                  const Batch<V, Count>& batch, Real factor,
                                                  Index first, int step, const Store& store) const {
    const int present = reader.present(first, Count * step);
    LAMINA_UNROLL
    for (int p = 0; p < Count; ++p) {
      const V weight = factor * batch.amplitude[p];
      Real rows[3][lanes];
      LAMINA_UNROLL
      for (int i = 0; i < 3; ++i)
        store_pack(rows[i], weight * dot(reader.coordinates().to_wave_vector[i], push[p]));
      for (int lane = 0; lane < lanes && p * step + lane < present; ++lane) {
        const Real force[4] = {rows[0][lane], rows[1][lane], rows[2][lane], 0};
        store(first + p * step + lane, force, p, lane);
      }
    }
  }

  V push[Count][3] = {};
  V share[Count] = {};  ///< of s, before the amplitude and c
};

}  // namespace lamina::fourier::detail
