// A reference system on the device, and the library's answers for it as plain numbers.
#pragma once

#include <cstring>
#include <limits>

#include <lamina/fourier.hpp>

#include "fourier/waves/plan_options.hpp"
#include "reference/fourier.hpp"
#include "support/testing.hpp"

namespace lamina::test::fourier {

using namespace lamina::fourier;
namespace plain = lamina::reference::fourier;
using lamina::fourier::detail::ForcedMethod;
using plain::Complex;
using plain::System;

template <class T>
using Rows = Kokkos::View<T**, Kokkos::LayoutRight>;

inline const Box tilted(7.5, 9.25, 8, 0.25, -0.125, 0.375);

template <class T>
std::vector<double> flat(const std::vector<T>& nested) {
  std::vector<double> values(nested.size() * sizeof(nested[0]) / sizeof(double));
  if (!values.empty()) std::memcpy(values.data(), nested.data(), values.size() * sizeof(double));
  return values;
}

inline std::vector<Vector> triples(const std::vector<double>& values) {
  std::vector<Vector> rows(values.size() / 3);
  for (std::size_t i = 0; i < values.size(); ++i) rows[i / 3][i % 3] = values[i];
  return rows;
}

inline std::vector<double> random_floats(std::size_t count, double reach, unsigned seed) {
  std::vector<double> values = uniform(count, -reach, reach, seed);
  for (double& value : values) value = static_cast<float>(value);
  return values;
}

template <class Triples>
void set_modes(System& system, const Triples& list) {
  system.vectors.clear();
  for (const auto& n : list) system.vectors.push_back({1.0 * n[0], 1.0 * n[1], 1.0 * n[2]});
  system.phases.assign(list.size(), 0);
}

/// Float-exact input, with particles well outside the box and indices up to `reach`.
inline System random_system(std::size_t particles, std::size_t modes, bool box_bound = true,
                            char normalization = 'N', double reach = 4) {
  System system;
  system.cell = tilted.cell();
  system.positions = triples(random_floats(3 * particles, 12, 1));
  system.amplitudes = {1, -0.75, 0.3125};
  for (const double x : uniform(particles, 0, 3, 2)) system.types.push_back(static_cast<int>(x));
  system.box_bound = box_bound;
  std::vector<double> components = random_floats(3 * modes, reach, 3);
  for (double& x : components) x = box_bound ? std::round(x) : x / 2;
  system.vectors = triples(components);
  system.phases = random_floats(modes, 3, 4);
  system.normalization = normalization;
  return system;
}

inline Normalization normalization_of(const System& system) {
  if (system.normalization == 'N') return Normalization::per_particle;
  return system.normalization == 'V' ? Normalization::per_volume : Normalization::none;
}

/// Calls `make` with the system's Miller indices or wave vectors.
template <class Make>
auto with_vectors(const System& system, const Make& make) {
  if (!system.box_bound) return make(system.vectors);
  std::vector<Miller> miller;
  miller.reserve(system.vectors.size());
  for (const Vector& n : system.vectors) {
    miller.push_back({static_cast<int>(n[0]), static_cast<int>(n[1]), static_cast<int>(n[2])});
  }
  return make(miller);
}

template <class Real, class Space = Exec>
Plan<Real, Space> plan_for(const System& system, const Communicator& communicator = {}) {
  return with_vectors(system, [&](const auto& vectors) {
    return Plan<Real, Space>(Space(), Box::from_cell(system.cell), vectors, system.phases,
                             normalization_of(system), communicator);
  });
}

template <class Real>
StructureFactor<Real> structure_factor_for(const System& system,
                                           const StructureFactorOptions& options = {},
                                           const Communicator& communicator = {}) {
  return with_vectors(system, [&](const auto& vectors) {
    return StructureFactor<Real>(Exec(), Box::from_cell(system.cell), vectors, options,
                                 communicator);
  });
}

/// A contiguous View as doubles; a complex number gives two.
template <class View>
std::vector<double> numbers(const View& view) {
  using Real = real_t<typename View::value_type>;
  const auto values = to_vector(view);
  const auto* begin = reinterpret_cast<const Real*>(values.data());
  return {begin, begin + values.size() * sizeof(values[0]) / sizeof(Real)};
}

/// NaN is near nothing.
inline ::testing::AssertionResult near(const std::vector<double>& values,
                                       const std::vector<double>& expected, double tolerance) {
  if (values.size() != expected.size()) return ::testing::AssertionFailure() << "sizes differ";
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::abs(values[i] - expected[i]) <= tolerance) continue;
    return ::testing::AssertionFailure() << "number " << i << " is " << values[i] << ", off by "
                                         << values[i] - expected[i] << " > " << tolerance;
  }
  return ::testing::AssertionSuccess();
}

template <class Real>
plain::Bounds bounds_of(const System& system) {
  return {system, std::numeric_limits<Real>::epsilon(), plain::max_phase(system)};
}

/// HOOMD's rows. In double, the half of w after the type holds rubbish.
template <class Real>
std::vector<Real> packed_rows(const System& system) {
  std::vector<Real> rows(4 * system.positions.size(), -1e30F);
  for (std::size_t j = 0; j < system.positions.size(); ++j) {
    for (int i = 0; i < 3; ++i) rows[4 * j + i] = static_cast<Real>(system.positions[j][i]);
    std::memcpy(&rows[4 * j + 3], &system.types[j], sizeof(int));
  }
  return rows;
}

template <class Real>
struct Arrays {
  explicit Arrays(const System& system)
      : count(system.positions.size()),
        positions(to_view<Real**>(flat(system.positions), count, 3)),
        packed(to_view<Real**>(packed_rows<Real>(system), count, 4)),
        types(to_view<int*>(system.types)),
        amplitudes(to_view<Real*>(system.amplitudes)),
        rho(to_view<Kokkos::complex<Real>*>(std::vector<Real>(system.vectors.size(), poison))),
        forces(to_view<Real**>(std::vector<Real>(3 * count, poison), count, 3)),
        virial(to_view<Real**>(std::vector<Real>(9, poison), 3, 3)),
        particle_virials(to_view<Real***>(std::vector<Real>(9 * count, poison), count, 3, 3)) {}

  auto particles() const { return Particles(positions, types, amplitudes); }
  auto packed_particles() const { return Particles(packed, amplitudes); }
  ForceOutputs<Real, Exec> outputs() const { return {forces, virial, particle_virials}; }
  double order_parameter() const { return numbers(s).front(); }

  /// The bounds are for a bias of 1, and are scaled by `factor`.
  void expect(const plain::Response& expected, const plain::Bounds& bounds, double factor) const {
    EXPECT_TRUE(near(numbers(forces), flat(expected.forces), factor * bounds.force));
    EXPECT_TRUE(near(numbers(particle_virials), flat(expected.particle_virials),
                     factor * bounds.particle_virial));
    EXPECT_TRUE(near(numbers(virial), flat(std::vector{expected.virial}), factor * bounds.virial));
  }

  static constexpr Real poison = 777;
  std::size_t count;
  Rows<Real> positions, packed;
  Kokkos::View<int*> types;
  Kokkos::View<Real*> amplitudes;
  Kokkos::View<Kokkos::complex<Real>*> rho;
  Kokkos::View<Real> s{"s"};
  Rows<Real> forces, virial;
  Kokkos::View<Real***, Kokkos::LayoutRight> particle_virials;
};

/// Calls `check` for both kinds of vector and every normalisation.
inline void for_each_convention(std::size_t particles, std::size_t modes,
                                const std::function<void(const System&)>& check) {
  for (const bool box_bound : {true, false}) {
    for (const char normalization : {'N', 'V', '1'}) {
      SCOPED_TRACE(std::string(box_bound ? "Miller, 1/" : "fixed, 1/") + normalization);
      check(random_system(particles, modes, box_bound, normalization));
    }
  }
}

inline std::vector<Miller> brick(const Miller& low, const Miller& high) {
  std::vector<Miller> list;
  for (int h = low[0]; h <= high[0]; ++h) {
    for (int k = low[1]; k <= high[1]; ++k) {
      for (int l = low[2]; l <= high[2]; ++l) list.push_back({h, k, l});
    }
  }
  return list;
}

using Reals = ::testing::Types<float, double>;

}  // namespace lamina::test::fourier
