#include "fourier/forces/mode_forces.hpp"

#include "core/instantiate.hpp"
#include "fourier/forces/direct_forces.hpp"

namespace lamina::fourier::detail {

template <class Real, class Space>
ModeForces<Real, Space>::ModeForces(const Space& exec, const DistinctWaves<Real, Space>& waves)
    : direct_(std::make_unique<DirectForces<Real, Space>>(exec, waves)) {}

template <class Real, class Space>
ModeForces<Real, Space>::~ModeForces() = default;

template <class Real, class Space>
void ModeForces<Real, Space>::apply(const Space& exec, const ForceRequest<Real>& request,
                                    const Strided<const Kokkos::complex<Real>, 1>& derivatives,
                                    const ParticleData<Real>& particles,
                                    const PhaseCoordinates<Real>& coordinates) const {
  direct_->apply(exec, request, derivatives, {particles, coordinates});
}

LAMINA_CLASS_OF_REALS(ModeForces);

}  // namespace lamina::fourier::detail
