#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include <lamina/fourier.hpp>

#include "bench.hpp"

namespace lamina::bench::melt {

using fourier::Miller;
using fourier::Vector;

inline const fourier::Box triclinic(40, 50, 45, 0.25, -0.15, 0.3);
inline constexpr double bias = 1.5;

template <class T>
using Rows = Kokkos::View<T**, Kokkos::LayoutRight>;
template <class T>
using Columns = Kokkos::View<T**, Kokkos::LayoutLeft>;

inline std::vector<Miller> random_miller(Index count, int reach) {
  std::vector<Miller> miller(count);
  for (Index i = 0; i < 3 * count; ++i) {
    miller[i / 3][i % 3] = static_cast<int>(uniform(2, i) * (2 * reach + 1)) - reach;
  }
  return miller;
}

KOKKOS_INLINE_FUNCTION int type_of(Index j) { return uniform(3, j) < 0.5 ? 0 : 1; }

/// Particles uniform in the box, with two types in w, and every array that a call may write.
template <class Real>
struct Melt {
  using Complex = Kokkos::complex<Real>;
  static constexpr double term_error = 4000 * Kokkos::Experimental::epsilon_v<Real>;

  template <class Vectors>
  Melt(Index particle_count, const Vectors& vectors, const std::vector<double>& mode_phases = {},
       fourier::Normalization normalization = fourier::Normalization::per_particle)
      : count(sized(particle_count, 1000)),
        phases(mode_phases),
        plan(exec, triclinic, vectors, phases, normalization),
        positions("positions", count, 4),
        forces("forces", count, 4),
        rho("rho", plan.size()),
        ones("ones", plan.size()) {
    Kokkos::deep_copy(ones, Complex(1));
    phases.resize(plan.size());
    scatter();
  }

  void scatter() const {
    Kokkos::Array<double, 9> cell{};
    for (int i = 0; i < 9; ++i) cell[i] = triclinic.cell()[i / 3][i % 3];
    const auto rows = positions;
    const auto by_type = amplitudes;
    Kokkos::parallel_for(
        "scatter", Kokkos::RangePolicy<Exec>(exec, 0, count), KOKKOS_LAMBDA(Index j) {
          for (int i = 0; i < 9; ++i) {
            rows(j, i / 3) += static_cast<Real>(cell[i] * (uniform(1, 3 * j + i % 3) - 0.5));
          }
          using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
          rows(j, 3) = Kokkos::bit_cast<Real>(static_cast<Bits>(type_of(j)));
          if (j < 2) by_type(j) = j == 0 ? 1 : -1;
        });
  }

  auto particles() const { return fourier::Particles(positions, amplitudes); }

  /// The same particles as three columns and an array of types, made on first use.
  auto columns() {
    if (!types.is_allocated()) transpose();
    return fourier::Particles(coordinates, types, amplitudes);
  }

  void transpose() {
    const auto rows = positions;
    const auto xyz = coordinates = Columns<Real>("coordinates", count, 3);
    force_columns = Columns<Real>("forces", count, 3);
    const auto kinds = types = Kokkos::View<int*>("types", count);
    Kokkos::parallel_for(
        "transpose", Kokkos::RangePolicy<Exec>(exec, 0, count), KOKKOS_LAMBDA(Index j) {
          for (int i = 0; i < 3; ++i) xyz(j, i) = rows(j, i);
          kinds(j) = type_of(j);
        });
  }

  /// HOOMD's layout, made on first use.
  const Columns<Real>& particle_virials() {
    if (!upper_virials.is_allocated()) upper_virials = Columns<Real>("virials", count, 6);
    return upper_virials;
  }

  /// By the definition.
  Kokkos::complex<double> expected_mode(Index k) const {
    const Vector q = plan.wave_vectors()[k];
    const double phase = phases[k];
    const Kokkos::Array<double, 3> along{q[0], q[1], q[2]};
    const auto rows = positions;
    Kokkos::complex<double> total;
    Kokkos::parallel_reduce(
        "expected", Kokkos::RangePolicy<Exec>(exec, 0, count),
        KOKKOS_LAMBDA(Index j, Kokkos::complex<double> & sum) {
          const double theta =
              along[0] * rows(j, 0) + along[1] * rows(j, 1) + along[2] * rows(j, 2) + phase;
          sum += (1.0 - 2 * type_of(j)) * Kokkos::polar(1.0, theta);
        },
        total);
    return total;
  }

  /// Of one term. The grid promises 3e-12 in the mean, relative to wave vectors of up to 20.
  static double error_of(fourier::Method method) {
    return method == fourier::Method::grid ? std::max(term_error, 1e-10) : term_error;
  }

  /// Random errors add up as the square root of the count.
  double mode_tolerance() const {
    return error_of(plan.method(count)) * std::sqrt(static_cast<double>(count));
  }

  template <class T>
  T fetch(const T* address) const {
    T value;
    Kokkos::deep_copy(value, Kokkos::View<const T, Exec>(address));
    return value;
  }

  void check_modes() const {
    const Index last = plan.size() - 1;
    check(fetch(rho.data() + last).imag(), expected_mode(last).imag(), mode_tolerance());
  }

  /// The last particle's force along x, when every mode's derivative is `derivative`.
  void check_forces(double derivative) const {
    const std::vector<Vector> q = plan.wave_vectors();
    const Real* row = positions.data() + 4 * (count - 1);
    const Vector r{fetch(row), fetch(row + 1), fetch(row + 2)};
    double expected = 0;
    for (Index k = 0; k < plan.size(); ++k) {
      expected += q[k][0] * std::sin(q[k][0] * r[0] + q[k][1] * r[1] + q[k][2] * r[2] + phases[k]);
    }
    check(fetch(forces.data() + 4 * (count - 1)) / derivative,
          type_of(count - 1) == 0 ? expected : -expected,
          error_of(plan.force_method(count)) * std::sqrt(1.0 * plan.size()));
  }

  void check_biased_forces() const { check_forces(bias / static_cast<double>(count)); }

  Exec exec;
  Index count;
  std::vector<double> phases;
  fourier::Plan<Real> plan;
  Rows<Real> positions, forces;
  Kokkos::View<Real*> amplitudes{"amplitudes", 2};
  Kokkos::View<Complex*> rho, ones;
  Kokkos::View<Real> s{"s"};
  Rows<Real> virial{"virial", 3, 3};
  double result = 0;
  Columns<Real> upper_virials, coordinates, force_columns;
  Kokkos::View<int*> types;
};

}  // namespace lamina::bench::melt
