#pragma once

#include <limits>
#include <optional>

#include <lamina/fourier/plan.hpp>

#include "fourier/modes/direct_modes.hpp"
#include "fourier/modes/separable_modes.hpp"

namespace lamina::fourier::detail {

/// One rank's part of the modes, by whichever method is cheaper.
template <class Real, class Space>
class ModeSums {
 public:
  ModeSums(const Space& exec, const ModeList& modes, const DistinctWaves<Real, Space>& waves);

  Method method(Index particles) const {
    return particles >= separable_from_ ? Method::separable : Method::direct;
  }

  void sum(const Space& exec, const ModeTargets<Real>& targets, const ParticleData<Real>& particles,
           const PhaseCoordinates<Real>& coordinates) const;

 private:
  DirectModes<Real, Space> direct_;
  std::optional<SeparableModes<Real, Space>> separable_;
  Index separable_from_ = std::numeric_limits<Index>::max();
};

}  // namespace lamina::fourier::detail
