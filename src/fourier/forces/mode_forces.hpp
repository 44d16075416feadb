#pragma once

#include <memory>

#include "fourier/forces/force_request.hpp"
#include "fourier/waves/distinct_waves.hpp"

namespace lamina::fourier::detail {

template <class Real, class Space>
class DirectForces;

/// One rank's forces. As ModeSums does for modes, it holds the methods and picks one for each call.
template <class Real, class Space>
class ModeForces {
 public:
  ModeForces(const Space& exec, const DistinctWaves<Real, Space>& waves);
  ~ModeForces();

  /// With null `derivatives` the forces are those of the order parameter.
  void apply(const Space& exec, const ForceRequest<Real>& request,
             const Strided<const Kokkos::complex<Real>, 1>& derivatives,
             const ParticleData<Real>& particles, const PhaseCoordinates<Real>& coordinates) const;

 private:
  std::unique_ptr<DirectForces<Real, Space>> direct_;
};

}  // namespace lamina::fourier::detail
