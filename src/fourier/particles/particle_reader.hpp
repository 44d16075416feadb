#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <lamina/fourier/particles.hpp>

#include "core/simd/wide.hpp"
#include "fourier/waves/phase_coordinates.hpp"

namespace lamina::fourier::detail {

/// `Count` particles in each lane of one thread.
template <class V, int Count>
struct Batch {
  V position[Count][3];
  V f[Count][3];
  V amplitude[Count];
};

/// A type that has no amplitude.
inline constexpr std::uint32_t no_type = ~std::uint32_t{0};

/// The first four bytes of w. A double from 1.0 to 2²⁰ that is whole was meant as a type's value,
/// and must not pass for the type 0 that those bytes spell.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t type_in(Real w) {
  const auto bits = Kokkos::bit_cast<bits_t<Real>>(w);
  if constexpr (std::is_same_v<Real, double>) {
    constexpr std::uint64_t one = std::uint64_t{1023} << 52U;
    const std::uint64_t from_one = bits - one;
    const bool is_value =
        from_one <= std::uint64_t{20} << 52U && bits << (12 + (from_one >> 52U & 31U)) == 0;
    if (is_value) return no_type;
  }
  return static_cast<std::uint32_t>(bits);
}

/// Of a type of 64 bits, the low word.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t short_type_of(const ParticleData<Real>& particles,
                                                        Index j) {
  return particles.source == AmplitudeOf::type_in_w ? type_in(particles.positions(j, 3))
                                                    : particles.types(j, 0);
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION bool has_long_type(const ParticleData<Real>& particles, Index j) {
  return particles.types.extent[1] == 2 && particles.types(j, 1) != 0;
}

/// True if rows of four reals follow each other, aligned for wide loads and stores.
template <class Real>
bool is_packed(const Strided<Real, 2>& rows) {
  return rows.extent[1] == 4 && rows.stride[1] == 1 && rows.stride[0] == 4 && is_aligned(rows.data);
}

template <class Real>
class ParticleReader {
 public:
  ParticleReader(const ParticleData<Real>& particles, const PhaseCoordinates<Real>& coordinates)
      : particles_(particles),
        coordinates_(coordinates),
        packed_(particles.source == AmplitudeOf::type_in_w && is_packed(particles.positions)),
        type_count_(
            static_cast<std::uint32_t>(std::min<Index>(particles.amplitudes.extent[0], INT32_MAX))),
        without_amplitude_(
            particles.source == AmplitudeOf::none ? 1 : Kokkos::Experimental::quiet_NaN_v<Real>) {}

  KOKKOS_FORCEINLINE_FUNCTION Index count() const { return particles_.positions.extent[0]; }
  KOKKOS_FORCEINLINE_FUNCTION const PhaseCoordinates<Real>& coordinates() const {
    return coordinates_;
  }

  /// How many of the `most` particles from `first` on exist.
  KOKKOS_FORCEINLINE_FUNCTION int present(Index first, int most) const {
    return static_cast<int>(Kokkos::clamp<Index>(count() - first, 0, most));
  }

  /// Particles first + p step + lane. Those past the end repeat another with no amplitude. Only
  /// loads sit in the branches: that keeps a GPU compiler from waiting for one before the next.
  template <class V, int Count>
  KOKKOS_FORCEINLINE_FUNCTION Batch<V, Count> read(Index first, int step) const {
    constexpr int lanes = width_v<V>;
    const int existing = present(first, Count * step);
    Raw<lanes> raw[Count];
    const Real* amplitudes = particles_.amplitudes.data;
    if (packed_ && (Count - 1) * step + lanes <= existing) {
      const Real* rows = particles_.positions.data + 4 * first;
      LAMINA_UNROLL
      for (int p = 0; p < Count; ++p) read_packed(raw[p], rows + 4 * p * step);
    } else {
      const Index start = Kokkos::min(first, count() - 1);
      LAMINA_UNROLL
      for (int p = 0; p < Count; ++p) read_strided(raw[p], start, p * step, existing);
      if (particles_.source == AmplitudeOf::particle)
        amplitudes += start * particles_.amplitudes.stride[0];
      if (particles_.types.extent[1] == 2) {
        LAMINA_UNROLL
        for (int i = 0; i < Count * lanes; ++i) {
          const int offset = i / lanes * step + i % lanes;
          if (has_long_type(particles_, start + (offset < existing ? offset : 0)))
            raw[i / lanes].type[i % lanes] = no_type;
        }
      }
    }
    Batch<V, Count> batch;
    LAMINA_UNROLL
    for (int p = 0; p < Count; ++p) {
      look_up_amplitudes(raw[p], amplitudes, existing - p * step);
      batch.amplitude[p] = load_pack<V>(raw[p].amplitude);
      LAMINA_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        batch.position[p][axis] = load_pack<V>(raw[p].position[axis]);
      }
    }
    coordinates_.of(batch.f, batch.position);
    return batch;
  }

 private:
  template <int Lanes>
  struct Raw {
    Real position[3][Lanes];
    std::uint32_t type[Lanes];
    Real amplitude[Lanes];
  };

  template <int Lanes>
  KOKKOS_FORCEINLINE_FUNCTION static void read_packed(Raw<Lanes>& raw, const Real* rows) {
    constexpr int wide = wide_bytes / sizeof(Real);
    Real row[4 * Lanes];
    if constexpr (Lanes == 1) {
      LAMINA_UNROLL
      for (int start = 0; start < 4; start += wide) {
        const Wide<Real> part = load_wide<wide>(rows + start);
        LAMINA_UNROLL
        for (int i = 0; i < wide; ++i) row[start + i] = part.element[i];
      }
      rows = row;
    }
    for (int lane = 0; lane < Lanes; ++lane) {
      LAMINA_UNROLL
      for (int axis = 0; axis < 3; ++axis) raw.position[axis][lane] = rows[4 * lane + axis];
      raw.type[lane] = type_in(rows[4 * lane + 3]);
    }
  }

  template <int Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void read_strided(Raw<Lanes>& raw, Index start, int offset,
                                                int existing) const {
    for (int lane = 0; lane < Lanes; ++lane) {
      const Index j = start + (offset + lane < existing ? offset + lane : 0);
      LAMINA_UNROLL
      for (int axis = 0; axis < 3; ++axis) raw.position[axis][lane] = particles_.positions(j, axis);
      // Weights are looked up by the distance from the batch's first particle.
      raw.type[lane] = particles_.source < AmplitudeOf::particle
                           ? short_type_of(particles_, j)
                           : static_cast<std::uint32_t>(j - start);
    }
  }

  template <int Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void look_up_amplitudes(Raw<Lanes>& raw, const Real* amplitudes,
                                                      int existing) const {
    for (int lane = 0; lane < Lanes; ++lane) {
      const std::uint32_t type = raw.type[lane];
      const Real amplitude = type < type_count_ ? amplitudes[type * particles_.amplitudes.stride[0]]
                                                : without_amplitude_;
      raw.amplitude[lane] = lane < existing ? amplitude : 0;
    }
  }

  ParticleData<Real> particles_;
  PhaseCoordinates<Real> coordinates_;
  bool packed_;
  std::uint32_t type_count_;
  Real without_amplitude_;
};

}  // namespace lamina::fourier::detail
