#pragma once

#include <lamina/core/scalar.hpp>
#include <lamina/fourier/particles.hpp>

namespace lamina::fourier {

/// U = stiffness (s - center)² / 2. As a functor it gives dU/ds, for Plan::biased_step.
struct HarmonicUmbrella {
  double stiffness = 0;
  double center = 0;

  KOKKOS_FUNCTION double operator()(double s) const { return stiffness * (s - center); }
  KOKKOS_FUNCTION double energy(double s) const { return (*this)(s) * (s - center) / 2; }
};

namespace detail {

template <class Real, class Space>
void squared_modes(const Space& exec, Real* energy,
                   const Strided<Kokkos::complex<Real>, 1>& derivatives,
                   const Strided<const Kokkos::complex<Real>, 1>& rho, double weight);

}  // namespace detail

/// The translation-invariant U = weight Σ_k |ρ_k|², into a rank-0 View, and its derivatives for
/// Plan::mode_forces, which may replace `rho`. Does not wait.
template <class Space, class Energy, class Derivatives, class Rho>
void squared_modes(const Space& exec, const Energy& energy, const Derivatives& derivatives,
                   const Rho& rho, double weight = 1) {
  using Real = real_t<typename Rho::value_type>;
  using Complex = Kokkos::complex<Real>;
  detail::squared_modes<Real>(exec, detail::strided<Space, Real, 0>(energy).data,
                              detail::strided<Space, Complex, 1>(derivatives),
                              detail::strided<Space, const Complex, 1>(rho), weight);
}

}  // namespace lamina::fourier
