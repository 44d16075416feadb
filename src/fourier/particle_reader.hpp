#pragma once

#include <algorithm>
#include <cstdint>

#include <lamina/core/scalar.hpp>
#include <lamina/fourier/box.hpp>
#include <lamina/fourier/particles.hpp>
#include <lamina/fourier/phase.hpp>

#include "core/wide.hpp"

namespace lamina::fourier::detail {

/// A phase in turns is `along` · f + `extra`, for a particle with coordinates f.
template <class Real>
struct alignas(wide_bytes) Wave {
  Real along[3];
  Real extra;
};

template <class Real>
Wave<Real> to_wave(const Vector& along, double extra) {
  return {{static_cast<Real>(along[0]), static_cast<Real>(along[1]), static_cast<Real>(along[2])},
          static_cast<Real>(extra)};
}

template <class Real, class V>
KOKKOS_FORCEINLINE_FUNCTION V dot(const Real (&a)[3], const V (&b)[3]) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// The coordinates f in which a listed vector's phase is its dot product with f, in turns:
/// fractional coordinates for Miller indices, and r / 2π for fixed wave vectors.
template <class Real>
struct Frame {
  Frame(const Box& box, bool is_box_bound) : box_bound(is_box_bound) {
    for (int i = 0; i < 3; ++i) {
      for (int axis = 0; axis < 3; ++axis) {
        const double entry = box_bound ? box.inverse()[i][axis] : (i == axis) / two_pi<double>;
        from_position[i][axis] = static_cast<Real>(entry);
        to_wave_vector[axis][i] = static_cast<Real>(two_pi<double> * entry);
      }
    }
  }

  template <class V, int Count>
  KOKKOS_FORCEINLINE_FUNCTION void coordinates(V (&f)[Count][3],
                                               const V (&position)[Count][3]) const {
    LAMINA_UNROLL
    for (int i = 0; i < 3 * Count; ++i)
      f[i / 3][i % 3] = dot(from_position[i % 3], position[i / 3]);
    if (!box_bound) return;
    LAMINA_UNROLL
    for (int i = 0; i < 3 * Count; ++i) f[i / 3][i % 3] = wrap(f[i / 3][i % 3]);
  }

  Real from_position[3][3];
  Real to_wave_vector[3][3];
  bool box_bound;
};

/// `Count` particles in each lane of one thread.
template <class V, int Count>
struct Batch {
  V position[Count][3];
  V f[Count][3];
  V amplitude[Count];
};

/// The first four bytes of w.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t type_in(Real w) {
  return Kokkos::bit_cast<Wide<std::uint32_t, sizeof(Real) / 4>>(w).element[0];
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t type_of(const ParticleData<Real>& particles, Index j) {
  return particles.type_in_w ? type_in(particles.positions(j, 3)) : particles.types(j);
}

/// True if rows of four reals follow each other, aligned for wide loads and stores.
template <class Real>
bool is_packed(const Strided<Real, 2>& rows) {
  return rows.extent[1] == 4 && rows.stride[1] == 1 && rows.stride[0] == 4 && is_aligned(rows.data);
}

template <class Real>
class ParticleReader {
 public:
  ParticleReader(const ParticleData<Real>& particles, const Frame<Real>& frame)
      : particles_(particles),
        frame_(frame),
        packed_(particles.type_in_w && is_packed(particles.positions)),
        type_count_(static_cast<std::uint32_t>(
            std::min<Index>(particles.amplitudes.extent[0], INT32_MAX))) {}

  KOKKOS_FORCEINLINE_FUNCTION Index count() const { return particles_.positions.extent[0]; }
  KOKKOS_FORCEINLINE_FUNCTION const Frame<Real>& frame() const { return frame_; }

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
    if (packed_ && (Count - 1) * step + lanes <= existing) {
      const Real* rows = particles_.positions.data + 4 * first;
      LAMINA_UNROLL
      for (int p = 0; p < Count; ++p) read_packed(raw[p], rows + 4 * p * step);
    } else {
      const Index start = Kokkos::min(first, count() - 1);
      LAMINA_UNROLL
      for (int p = 0; p < Count; ++p) read_strided(raw[p], start, p * step, existing);
    }
    Batch<V, Count> batch;
    LAMINA_UNROLL
    for (int p = 0; p < Count; ++p) {
      look_up_amplitudes(raw[p], existing - p * step);
      batch.amplitude[p] = load_pack<V>(raw[p].amplitude);
      LAMINA_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        batch.position[p][axis] = load_pack<V>(raw[p].position[axis]);
      }
    }
    frame_.coordinates(batch.f, batch.position);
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
      raw.type[lane] = type_of(particles_, j);
    }
  }

  template <int Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void look_up_amplitudes(Raw<Lanes>& raw, int existing) const {
    for (int lane = 0; lane < Lanes; ++lane) {
      const std::uint32_t type = raw.type[lane];
      const Real amplitude = type < type_count_ ? particles_.amplitudes(type)
                                                : Kokkos::Experimental::quiet_NaN_v<Real>;
      raw.amplitude[lane] = lane < existing ? amplitude : 0;
    }
  }

  ParticleData<Real> particles_;
  Frame<Real> frame_;
  bool packed_;
  std::uint32_t type_count_;
};

}  // namespace lamina::fourier::detail
