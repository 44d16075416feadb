// The layouts of mode_layout.hpp in the memory of the kernels.
#pragma once

#include <optional>
#include <vector>

#include "core/arena.hpp"
#include "core/element.hpp"
#include "fourier/waves/mode_layout.hpp"
#include "fourier/waves/phase_coordinates.hpp"

namespace lamina::fourier::detail {

/// A Membership, as kernels see it. With no list, each slot serves the mode of its own number.
struct Members {
  KOKKOS_FORCEINLINE_FUNCTION Index first_of(Index slot) const {
    return list != nullptr ? first[slot] : slot;
  }
  KOKKOS_FORCEINLINE_FUNCTION Member operator[](Index i) const {
    return list != nullptr ? list[i] : Member{i, i, {1, 1, 1}};
  }

  /// Times exp(iφ) of the mode.
  KOKKOS_FORCEINLINE_FUNCTION Kokkos::complex<double> rotated(
      Index mode, const Kokkos::complex<double>& value) const {
    return rotations != nullptr ? rotations[mode] * value : value;
  }

  /// The c for which the modes of a wave add Re(c exp(iθ)) to the energy, for a particle of
  /// amplitude 1. With no derivatives they are all 1, as for the order parameter.
  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION Kokkos::complex<double> merged(
      Index wave, const Strided<const Kokkos::complex<Real>, 1>& derivatives) const {
    Kokkos::complex<double> sum = 0;
    for (Index i = first_of(wave); i < first_of(wave + 1); ++i) {
      const Member member = (*this)[i];
      const Kokkos::complex<Real> derivative = derivatives.data != nullptr
                                                   ? load_element(derivatives.address(member.mode))
                                                   : Kokkos::complex<Real>(1);
      const Kokkos::complex<double> term =
          rotated(member.mode, {derivative.real(), -derivative.imag()});
      sum += member.sign[0] < 0 ? Kokkos::conj(term) : term;
    }
    return sum;
  }

  const Member* list;
  const Index* first;
  const Kokkos::complex<double>* rotations;
};

/// Copies share the memory.
template <class Space>
class DeviceMembership {
 public:
  /// Each mode in a slot of its own.
  DeviceMembership(Arena<Space>& arena, const std::vector<double>& phases) {
    std::vector<Kokkos::complex<double>> rotations;
    rotations.reserve(phases.size());
    for (const double phase : phases) rotations.push_back(Kokkos::polar(1.0, phase));
    if (!phases.empty()) rotations_ = arena.array("lamina::fourier::rotations", rotations);
  }

  /// The same modes in other slots.
  DeviceMembership arranged(Arena<Space>& arena, const Membership& membership) const {
    DeviceMembership result = *this;
    result.list_ = arena.array("lamina::fourier::members", membership.members);
    result.first_ = arena.array("lamina::fourier::slots", membership.first);
    return result;
  }

  Members members() const { return {list_.data(), first_.data(), rotations_.data()}; }

 private:
  DeviceArray<Member, Space> list_;
  DeviceArray<Index, Space> first_;
  DeviceArray<Kokkos::complex<double>, Space> rotations_;
};

/// The waves that the direct sums and the grid work on. Copies share the memory.
template <class Real, class Space>
class DistinctWaves {
 public:
  DistinctWaves(Arena<Space>& arena, const ModeList& modes)
      : DistinctWaves(arena, modes, distinct_waves(modes)) {}

  Index size() const { return waves_.size(); }
  const Wave<Real>* data() const { return waves_.data(); }
  const DeviceMembership<Space>& membership() const { return membership_; }
  Members members() const { return membership_.members(); }
  const WaveSurvey& survey() const { return survey_; }

 private:
  DistinctWaves(Arena<Space>& arena, const ModeList& modes, const std::optional<WaveLayout>& layout)
      : waves_(arena.array("lamina::fourier::waves",
                           waves_of(layout ? layout->waves : modes.vectors))),
        membership_(arena, modes.phases),
        survey_(layout ? layout->waves : modes.vectors) {
    if (layout) membership_ = membership_.arranged(arena, layout->membership);
  }

  static std::vector<Wave<Real>> waves_of(const std::vector<Vector>& vectors) {
    std::vector<Wave<Real>> waves;
    waves.reserve(vectors.size());
    for (const Vector& vector : vectors) waves.push_back(to_wave<Real>(vector, 0));
    return waves;
  }

  DeviceArray<Wave<Real>, Space> waves_;
  DeviceMembership<Space> membership_;
  WaveSurvey survey_;
};

}  // namespace lamina::fourier::detail
