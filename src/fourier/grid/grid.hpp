// Dense sets of Miller indices through a grid: a non-uniform fast Fourier transform. For modes the
// particles are spread on the nodes, which are transformed and divided by the window's response.
// Forces go the other way.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "fourier/grid/grid_memory.hpp"
#include "fourier/grid/transform.hpp"
#include "fourier/waves/listed_waves.hpp"
#include "fourier/waves/plan_options.hpp"

namespace lamina::fourier::detail {

/// The half of a grid's spectrum with x ≥ 0.
template <class Real>
struct HalfSpectrum {
  struct Entry {
    Kokkos::complex<Real>* value;
    /// That of the opposite wave, if it is stored too.
    Kokkos::complex<Real>* opposite;
    /// Whether `value` is that of the opposite wave.
    bool is_reversed;
    double inverse_response;
  };

  KOKKOS_FORCEINLINE_FUNCTION Entry entry_of(const Wave<Real>& wave) const {
    int n[3];
    double inverse_response = 1;
    LAMINA_UNROLL
    for (int i = 0; i < 3; ++i) {
      n[i] = static_cast<int>(axes[i] == 0 ? wave.along[0]
                                           : (axes[i] == 1 ? wave.along[1] : wave.along[2]));
      inverse_response *= inverse_responses[i][n[i] < 0 ? -n[i] : n[i]];
    }
    const auto at = [&](int sign) {
      const auto wrapped = [&](int i) { return sign * n[i] + (sign * n[i] < 0 ? size[i] : 0); };
      return data + (sign * n[0] + Index{pitch} * (wrapped(1) + Index{size[1]} * wrapped(2)));
    };
    return {at(n[0] < 0 ? -1 : 1), n[0] == 0 ? at(-1) : nullptr, n[0] < 0, inverse_response};
  }

  Kokkos::complex<Real>* data;
  Extents size, axes;
  int pitch;
  const double* inverse_responses[3];
};

/// The forward transform of the spread particles.
template <class Real>
struct SpreadSpectrum : HalfSpectrum<Real> {
  KOKKOS_FORCEINLINE_FUNCTION Kokkos::complex<double> mode_of(const Wave<Real>& wave) const {
    const auto entry = this->entry_of(wave);
    const Kokkos::complex<Real> value = *entry.value;
    const double factor = census->is_finite ? entry.inverse_response * census->unit * last_bit
                                            : Kokkos::Experimental::quiet_NaN_v<double>;
    return {factor * value.real(), (entry.is_reversed ? factor : -factor) * value.imag()};
  }

  const Census* census;
  double last_bit;
};

/// The few longest waves stay out of the grid of forces, and are summed directly. Each within
/// `reach` has a place in the table, which is 0 unless it is listed.
template <class Real>
struct LongWaves {
  static Index count_within(const Extents& reach) {
    return volume_of({2 * reach[0] + 1, 2 * reach[1] + 1, 2 * reach[2] + 1}) / 2 + 1;
  }

  /// Of a distinct wave, or null if it is not long.
  KOKKOS_FORCEINLINE_FUNCTION ForceWave<Real>* place_of(const Wave<Real>& wave) const {
    int place = 0;
    LAMINA_UNROLL
    for (int i = 0; i < 3; ++i) {
      if (Kokkos::abs(wave.along[i]) > static_cast<Real>(reach[i])) return nullptr;
      place = place * (2 * reach[i] + 1) + static_cast<int>(wave.along[i]);
    }
    return table + place;
  }

  ForceWave<Real>* table;
  int count;
  Extents reach;
};

/// What the nodes give at each particle.
template <class Real>
struct Gathered {
  const Binned<Real>* results;
  const int* places;
  /// From the results' slopes to the derivatives by each fractional coordinate, over 2π.
  Real to_fractional[3][3];
};

template <class Real, class Space>
class Grid {
 public:
  using Memory = std::shared_ptr<GridMemory<Real, Space>>;

  /// Nothing unless it can serve these modes for less than `rival`, the direct sums' nanoseconds
  /// for one more particle.
  static std::optional<Grid> if_useful(const ModeList& modes, const WaveSurvey& waves,
                                       Direction direction, double rival,
                                       const PlanOptions& options, const Memory& memory);

  /// In nanoseconds, and infinite if it cannot serve.
  double cost(Index particles) const { return ladder_.cost(particles); }

  /// Makes what this many particles need, and what any fewer would for which `is_chosen` holds.
  void prepare(const Space& exec, Index particles, const std::function<bool(Index)>& is_chosen);

  SpreadSpectrum<Real> spread_and_transform(const Space& exec, const ParticleReader<Real>& reader,
                                            const ListedWaves<Real>& waves) const;

  /// All 0, for the caller to fill before transform_and_gather.
  HalfSpectrum<Real> cleared_spectrum(const Space& exec, Index particles) const;
  LongWaves<Real> long_waves(Index particles) const;
  Gathered<Real> transform_and_gather(const Space& exec, const ParticleReader<Real>& reader,
                                      const ListedWaves<Real>& waves) const;

 private:
  /// A rung of the ladder, ready to run.
  struct Stage {
    GridShape shape;
    Window window;
    Transform<Real, Space> transform;
    /// For the indices from 0 to the largest, along each axis in turn.
    DeviceArray<double, Space> inverse_responses;
    DeviceArray<ForceWave<Real>, Space> long_waves;

    Index spectrum_reals() const {
      return 2 * Index{transform.pitch} * shape.size[1] * shape.size[2];
    }
  };

  Grid(Ladder ladder, Direction direction, bool is_for_one_call, Memory memory);

  void prepare_rung(const Space& exec, int rung, Index particles);
  const Stage& stage_for(Index particles) const { return *stages_[ladder_.rung_for(particles)]; }
  HalfSpectrum<Real> spectrum_of(const Stage& stage) const;
  BinMap map_for(const GridShape& shape, const ListedWaves<Real>& waves) const;
  BinnedParticles<Real, Space> bin(const Space& exec, const GridShape& shape,
                                   const ParticleReader<Real>& reader,
                                   const ListedWaves<Real>& waves) const;

  Ladder ladder_;
  Direction direction_;
  bool is_for_one_call_;
  Memory memory_;
  std::vector<std::shared_ptr<const Stage>> stages_;
  /// For each rung, the particles that the memory has room for.
  std::vector<Index> room_;
};

}  // namespace lamina::fourier::detail
