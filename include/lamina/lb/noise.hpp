// Thermal fluctuations of the 15 modes that a collision does not conserve.
#pragma once

#include <Kokkos_MathematicalFunctions.hpp>
#include <lamina/lb/node.hpp>

namespace lamina::lb {

inline constexpr int noisy_modes = 15;

template <class Value>
using NoisyModes = Kokkos::Array<Value, noisy_modes>;

/// Modes 0 to 8 are even in c (bulk, five shear, three ghost); modes 9 to 14 are odd.
KOKKOS_FORCEINLINE_FUNCTION constexpr bool is_even_mode(int k) { return k < 9; }

/// The polynomial e_k(c_i). The 15 are orthogonal under the weights, and to 1 and c.
KOKKOS_FORCEINLINE_FUNCTION constexpr int mode_polynomial(int k, int i) {
  const int x = lattice_velocity(i, 0);
  const int y = lattice_velocity(i, 1);
  const int z = lattice_velocity(i, 2);
  const int c2 = x * x + y * y + z * z;
  switch (k) {
    case 0:
      return c2 - 1;
    case 1:
      return 3 * x * x - c2;
    case 2:
      return y * y - z * z;
    case 3:
      return x * y;
    case 4:
      return x * z;
    case 5:
      return y * z;
    case 6:
      return 3 * c2 * c2 - 6 * c2 + 1;
    case 7:
      return (2 * c2 - 3) * (3 * x * x - c2);
    case 8:
      return (2 * c2 - 3) * (y * y - z * z);
    case 9:
      return (3 * c2 - 5) * x;
    case 10:
      return (3 * c2 - 5) * y;
    case 11:
      return (3 * c2 - 5) * z;
    case 12:
      return (y * y - z * z) * x;
    case 13:
      return (z * z - x * x) * y;
    default:
      return (x * x - y * y) * z;
  }
}

/// sqrt(3 kT omega_k (2 - omega_k) / b_k): the kick of each mode per unit of sqrt(density).
template <class Real>
KOKKOS_INLINE_FUNCTION NoisyModes<Real> noise_amplitudes(double omega, double kT) {
  const Rates<double> rate = rates<double>(omega);
  NoisyModes<Real> amplitudes{};
  for (int k = 0; k < noisy_modes; ++k) {
    double norm = 0;
    for (int i = 0; i < directions; ++i) {
      norm += weight<double>(i) * mode_polynomial(k, i) * mode_polynomial(k, i);
    }
    const double omega_k = is_even_mode(k) ? rate.even : rate.odd;
    amplitudes[k] = static_cast<Real>(Kokkos::sqrt(3 * kT * omega_k * (2 - omega_k) / norm));
  }
  return amplitudes;
}

/// Adds w_i sqrt(density) sum_k e_k(c_i) kicks[k], where kicks[k] is the mode's amplitude times a
/// random number of zero mean and unit variance.
template <class Real, class Value>
KOKKOS_FORCEINLINE_FUNCTION void add_noise(Populations<Value>& f, const Value& sqrt_density,
                                           const NoisyModes<Value>& kicks) {
  LAMINA_UNROLL
  for (int i = 0; i < directions; ++i) {
    if (i != 0 && !is_forward(i)) continue;
    auto even = detail::empty_sum<Value>();
    auto odd = detail::empty_sum<Value>();
    LAMINA_UNROLL
    for (int k = 0; k < noisy_modes; ++k) {
      detail::add_multiple<Real>(is_even_mode(k) ? even : odd, mode_polynomial(k, i), kicks[k]);
    }
    const Value scale = weight<Real>(i) * sqrt_density;
    f[i] += scale * (even + odd);
    if (i != 0) f[opposite(i)] += scale * (even - odd);
  }
}

}  // namespace lamina::lb
