// The mathematics of one lattice node. `Value` is `Real`, or a vector of it with a node per lane.
//
// Populations may be stored as deviations f_i - w_i * background from a fluid at rest;
// background = 0 means full populations.
#pragma once

#include <lamina/core/detail/pack.hpp>
#include <lamina/lb/d3q19.hpp>

namespace lamina::lb {

/// The two relaxation rates: `even` sets the viscosity.
template <class Real>
struct Rates {
  Real even;
  Real odd;
};

/// The odd rate that goes with `omega` makes the magic number 3/16.
template <class Real>
KOKKOS_INLINE_FUNCTION constexpr Rates<Real> rates(double omega) {
  return {static_cast<Real>(omega), static_cast<Real>(8 * (2 - omega) / (8 - omega))};
}

KOKKOS_INLINE_FUNCTION constexpr double omega_of_viscosity(double viscosity) {
  return 1 / (3 * viscosity + 0.5);
}

template <class Value>
struct Moments {
  Value excess;  ///< the sum of the stored populations: density - background
  Value density;
  Vector<Value> momentum;  ///< includes half the force
  Vector<Value> velocity;
};

namespace detail {

using namespace lamina::detail;

/// Adds `factor * term` for a factor known at compile time, at no cost when that is zero.
template <class Real, class Value>
KOKKOS_FORCEINLINE_FUNCTION void add_multiple(Value& sum, int factor, const Value& term) {
  if (factor != 0) sum += static_cast<Real>(factor) * term;
}

/// a * b + c. A GPU collides in two kernels, whose bits must agree; a CPU's vectors do so in one.
template <class Factor, class Value>
KOKKOS_FORCEINLINE_FUNCTION Value multiply_add(const Factor& a, const Value& b, const Value& c) {
  if constexpr (sizeof(Value) > 8) {
    return a * b + c;
  } else if constexpr (std::is_same_v<Factor, Value>) {
    return fused(a, b, c);
  } else {
    return fused(broadcast<Value>(a), b, c);
  }
}

/// Minus zero: unlike plus zero, a compiler may drop it from a sum.
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Value empty_sum() {
  return -Value{};
}

/// c_i . v
template <class Real, class Value>
KOKKOS_FORCEINLINE_FUNCTION Value project(int i, const Vector<Value>& v) {
  auto sum = empty_sum<Value>();
  LAMINA_UNROLL
  for (int a = 0; a < 3; ++a) add_multiple<Real>(sum, lattice_velocity(i, a), v[a]);
  return sum;
}

}  // namespace detail

template <class Value, class Real>
KOKKOS_FORCEINLINE_FUNCTION Moments<Value> moments(const Populations<Value>& f,
                                                   const Vector<Value>& force, Real background) {
  Moments<Value> m;
  m.excess = f[0];
  LAMINA_UNROLL
  for (int a = 0; a < 3; ++a) m.momentum[a] = Real(0.5) * force[a];
  LAMINA_UNROLL
  for (int i = 1; i < directions; ++i) {
    if (!is_forward(i)) continue;
    m.excess += f[i] + f[opposite(i)];
    const Value flux = f[i] - f[opposite(i)];
    LAMINA_UNROLL
    for (int a = 0; a < 3; ++a) {
      detail::add_multiple<Real>(m.momentum[a], lattice_velocity(i, a), flux);
    }
  }
  m.density = m.excess + background;
  const Value volume = Real(1) / m.density;
  LAMINA_UNROLL
  for (int a = 0; a < 3; ++a) m.velocity[a] = m.momentum[a] * volume;
  return m;
}

/// Two-relaxation-time collision with Guo forcing; `m` is `moments(f, force, background)`.
template <class Value, class Real>
KOKKOS_FORCEINLINE_FUNCTION void relax(Populations<Value>& f, const Moments<Value>& m,
                                       const Vector<Value>& force, const Rates<Real>& rate) {
  // Equilibrium and forcing enter only through their rate-weighted sums, such as
  // drive = omega rho u + (1 - omega/2) F.
  const Real even_forcing = 1 - rate.even / 2;
  const Real odd_forcing = 1 - rate.odd / 2;
  const Vector<Value>& u = m.velocity;
  using detail::multiply_add;
  Vector<Value> current, push, drive, flow, diagonal;
  Value isotropic = rate.even * m.excess;
  LAMINA_UNROLL
  for (int a = 0; a < 3; ++a) {
    flow[a] = rate.even * m.momentum[a];
    current[a] = multiply_add(rate.odd, m.momentum[a], odd_forcing * force[a]);
    push[a] = even_forcing * force[a];
    drive[a] = multiply_add(rate.even, m.momentum[a], push[a]);
    const Value work = push[a] * u[a];
    diagonal[a] = multiply_add(Real(9), work, Real(3) * (flow[a] * u[a]));
    isotropic = multiply_add(Real(-3), work, isotropic);
  }

  // A GPU's compiler must not know this factor, or it would keep the 18 sums and differences of
  // `moments` in registers, where it is cheaper to work them out again.
  const Real one = sizeof(Value) > 8 ? 1 : Kokkos::copysign(Real(1), rate.even + 1);
  auto gained = detail::empty_sum<Value>();
  LAMINA_UNROLL
  for (int i = 1; i < directions; ++i) {
    if (!is_forward(i)) continue;
    const int j = opposite(i);
    Value source = isotropic;
    LAMINA_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (lattice_velocity(i, a) == 0) continue;
      const int b = (a + 1) % 3;
      const int c = (a + 2) % 3;
      source += diagonal[a];
      if (i <= 6) {
        source = multiply_add(Real(-3), multiply_add(flow[b], u[b], flow[c] * u[c]), source);
      } else if (lattice_velocity(i, b) != 0) {
        const auto factor = static_cast<Real>(9 * lattice_velocity(i, a) * lattice_velocity(i, b));
        source = multiply_add(factor, multiply_add(u[a], drive[b], u[b] * push[a]), source);
      }
    }
    const Value even =
        multiply_add(weight<Real>(i), source, (-rate.even / 2) * multiply_add(one, f[j], f[i]));
    const Value odd = multiply_add(3 * weight<Real>(i), detail::project<Real>(i, current),
                                   (-rate.odd / 2) * multiply_add(-one, f[j], f[i]));
    f[i] += even + odd;
    f[j] += even - odd;
    gained += even;
  }
  // The rest population pays for the others, so rounded weights cannot make the mass drift.
  f[0] -= Real(2) * gained;
}

/// The equilibrium populations: what a collision at unit rates leaves.
template <class Value, class Real>
KOKKOS_FORCEINLINE_FUNCTION Populations<Value> equilibrium(const Value& density,
                                                           const Vector<Value>& velocity,
                                                           Real background) {
  const Moments<Value> m{density - background,
                         density,
                         {density * velocity[0], density * velocity[1], density * velocity[2]},
                         velocity};
  Populations<Value> f{};
  f[0] = m.excess;
  relax(f, m, Vector<Value>{}, Rates<Real>{1, 1});
  return f;
}

/// Adds E(u + V) - E(u), V = (boost_x, 0, boost_z), to the populations with c_y = `side` (+1 or
/// -1).
template <class Real, class Value>
KOKKOS_FORCEINLINE_FUNCTION void galilean_shift(Populations<Value>& f, const Moments<Value>& m,
                                                int side, const Value& boost_x,
                                                const Value& boost_z) {
  const Value odd = Real(1) + static_cast<Real>(3 * side) * m.velocity[1];
  LAMINA_UNROLL
  for (int a = 0; a < 3; a += 2) {
    const Value boost = a == 0 ? boost_x : boost_z;
    const Value scale = (Real(1) / 12) * m.density * boost;
    const Value even = scale * (Real(2) * m.velocity[a] + boost);
    LAMINA_UNROLL
    for (int i = 1; i < directions; ++i) {
      if (lattice_velocity(i, 1) != side || lattice_velocity(i, 2 - a) != 0) continue;
      if (lattice_velocity(i, a) == 0) {
        f[i] -= Real(2) * even;
      } else {
        f[i] += even + static_cast<Real>(lattice_velocity(i, a)) * (scale * odd);
      }
    }
  }
}

/// The viscous stress of populations that have streamed and not yet collided.
template <class Value, class Real>
KOKKOS_FORCEINLINE_FUNCTION Tensor<Value> viscous_stress(const Populations<Value>& f,
                                                         const Moments<Value>& m,
                                                         const Vector<Value>& force, Real omega) {
  Tensor<Value> stress;
  LAMINA_UNROLL
  for (int a = 0; a < 3; ++a) {
    LAMINA_UNROLL
    for (int b = 0; b < 3; ++b) {
      if (b < a) {
        stress[a][b] = stress[b][a];
        continue;
      }
      Value flux = Real(0.5) * (m.velocity[a] * force[b] + force[a] * m.velocity[b]) -
                   m.momentum[a] * m.velocity[b];
      if (a == b) flux -= (Real(1) / 3) * m.excess;
      LAMINA_UNROLL
      for (int i = 1; i < directions; ++i) {
        if (!is_forward(i)) continue;
        detail::add_multiple<Real>(flux, lattice_velocity(i, a) * lattice_velocity(i, b),
                                   f[i] + f[opposite(i)]);
      }
      stress[a][b] = (omega / 2 - 1) * flux;
    }
  }
  return stress;
}

}  // namespace lamina::lb
