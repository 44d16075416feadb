// The grid against the direct sums in double, which the other files check against the reference.
#include <numeric>

#include "fixture.hpp"
#include "fourier/grid/transform.hpp"

namespace lamina::test::fourier {
namespace {

template <class Real>
class FourierGrid : public ::testing::Test {
  void SetUp() override {
    if (!lamina::fourier::detail::Transform<Real, Exec>::exists())
      GTEST_SKIP() << "Lamina was built without an FFT library";
  }
};
TYPED_TEST_SUITE(FourierGrid, Reals);

template <class Real>
constexpr double promised = sizeof(Real) == 4 ? 2e-5 : 3e-12;

template <class Real>
Plan<Real> plan_with(Method method, const System& system) {
  const ForcedMethod forced(method);
  return plan_for<Real>(system);
}

double norm_of(const std::vector<double>& values) {
  return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
}

/// Relative to the larger of the answer's norm and `least_norm`.
double l2_error(std::vector<double> values, const std::vector<double>& expected,
                double least_norm = 0) {
  for (std::size_t i = 0; i < values.size(); ++i) values[i] -= expected[i];
  return norm_of(values) / std::max(least_norm, norm_of(expected));
}

System system_with(std::size_t particles, const std::vector<Miller>& miller) {
  System system = random_system(particles, 0);
  set_modes(system, miller);
  return system;
}

/// Each particle gets a type of its own.
void set_weights(System& system, const std::vector<double>& weights) {
  system.amplitudes = weights;
  std::iota(system.types.begin(), system.types.end(), 0);
}

template <class Real>
std::vector<double> modes_by(Method method, const System& system) {
  const Arrays<Real> arrays(system);
  auto plan = plan_with<Real>(method, system);
  EXPECT_EQ(plan.method(arrays.count), method);
  plan.modes(Exec(), arrays.rho, arrays.particles());
  return numbers(arrays.rho);
}

template <class Real>
std::vector<double> forces_by(Method method, const System& system,
                              const std::vector<double>& parts) {
  const Arrays<Real> arrays(system);
  std::vector<Kokkos::complex<Real>> derivatives(system.vectors.size());
  for (std::size_t k = 0; k < derivatives.size(); ++k)
    derivatives[k] = Kokkos::complex<double>(parts[2 * k], parts[2 * k + 1]);
  auto plan = plan_with<Real>(method, system);
  EXPECT_EQ(plan.force_method(arrays.count), method);
  plan.mode_forces(Exec(), arrays.forces, arrays.particles(),
                   to_view<Kokkos::complex<Real>*>(derivatives));
  return numbers(arrays.forces);
}

template <class Real>
void expect_promised_modes(const System& system) {
  double squares = 0;
  for (std::size_t j = 0; j < system.positions.size(); ++j)
    squares += std::pow(system.amplitude(j), 2);
  const std::vector<double> rho = modes_by<Real>(Method::grid, system);
  const std::vector<double> expected = modes_by<double>(Method::direct, system);
  EXPECT_LT(l2_error(rho, expected, std::sqrt(squares * system.vectors.size())), promised<Real>);
  EXPECT_TRUE(
      near(rho, expected, 20 * promised<Real> * std::sqrt(squares * system.positions.size())));
}

template <class Real>
void expect_promised_forces(const System& system, const std::vector<double>& derivatives) {
  EXPECT_LT(l2_error(forces_by<Real>(Method::grid, system, derivatives),
                     forces_by<double>(Method::direct, system, derivatives)),
            promised<Real>);
}

template <class Real>
void expect_promised(const System& system) {
  expect_promised_modes<Real>(system);
  expect_promised_forces<Real>(system, random_floats(2 * system.vectors.size(), 1, 9));
}

TYPED_TEST(FourierGrid, AnyListKeepsThePromise) {
  const std::vector<std::vector<Miller>> lists{
      half_grid(5),
      half_space(tilted, 6),
      half_space(tilted, 7, 6.8),
      brick({-9, -11, 0}, {9, 11, 0}),
      brick({-7, 0, -6}, {7, 0, 6}),
      brick({0, -7, -6}, {0, 7, 6}),
      brick({-32, 0, 0}, {32, 0, 0}),
      brick({5, -8, 6}, {7, -6, 8}),
      {{0, 0, 0}, {1, 2, -1}, {-1, -2, 1}, {0, 0, -3}, {0, 0, -3}, {0, 0, 3}, {1, -1, 0}}};
  for (const std::vector<Miller>& list : lists) {
    SCOPED_TRACE(std::to_string(list.size()) + " modes");
    System system = system_with(1003, list);
    system.phases = random_floats(list.size(), 3, 4);
    expect_promised<TypeParam>(system);
  }
}

TYPED_TEST(FourierGrid, AnyCountAndAnyImageKeepThePromise) {
  for (const std::size_t count : {1, 77, 30011}) {
    SCOPED_TRACE(std::to_string(count) + " particles");
    System system = system_with(count, half_grid(3));
    system.positions = triples(random_floats(3 * count, 500, 7));
    expect_promised<TypeParam>(system);
  }
}

TYPED_TEST(FourierGrid, CrystalsKeepThePromise) {
  for (const int side : {16, 19, 23, 27}) {
    SCOPED_TRACE(std::to_string(side) + " planes");
    System system = system_with(side * side * side, half_grid(4));
    system.cell = Box(side, side, side).cell();
    system.amplitudes = {1, 1, 1};
    for (int j = 0; j < side * side * side; ++j)
      system.positions[j] = {1.0 * (j % side), std::floor(j / side % side),
                             std::floor(j / side / side)};
    expect_promised_modes<TypeParam>(system);
  }
}

TYPED_TEST(FourierGrid, ParticlesAtOnePointOverflowNothing) {
  System system = system_with(300'000, half_grid(1));
  system.amplitudes = {1, 1, 1};
  system.positions.assign(system.positions.size(), {0.25, 1.5, -2});
  expect_promised_modes<TypeParam>(system);
}

TYPED_TEST(FourierGrid, UnequalAmplitudesInAnyUnitsKeepThePromise) {
  System system = system_with(9001, half_grid(4));
  for (const double unit : {1.0, 0x1p-100, 0x1p80}) {
    std::vector<double> weights = random_floats(system.positions.size(), unit, 5);
    for (const int j : {17, 4000}) weights[j] = 1000 * unit;
    weights[99] = -37 * unit;
    set_weights(system, weights);
    expect_promised_modes<TypeParam>(system);
  }
}

TYPED_TEST(FourierGrid, OneWaveAloneKeepsThePromise) {
  const std::vector<Miller> list = brick({0, -4, -30}, {4, 4, 30});
  const System system = system_with(500, list);
  for (const Miller& wave : {Miller{0, 0, 1}, {1, 0, 0}, {4, -4, 30}}) {
    std::vector<double> derivatives(2 * list.size());
    derivatives[2 * (std::ranges::find(list, wave) - list.begin())] = 1;
    derivatives[2 * (std::ranges::find(list, Miller{}) - list.begin())] = 1e6;
    expect_promised_forces<TypeParam>(system, derivatives);
  }
}

TYPED_TEST(FourierGrid, ALongWaveAmongVeryShortOnesKeepsThePromise) {
  System system = system_with(200, brick({0, 0, 0}, {0, 0, 2000}));
  system.positions = triples(random_floats(600, 4, 7));
  for (const int index : {1, 7, 30, 60}) {
    std::vector<double> derivatives(2 * system.vectors.size());
    derivatives[2 * index] = 1;
    expect_promised_forces<TypeParam>(system, derivatives);
  }
}

TYPED_TEST(FourierGrid, ABiasedStepHasItsVirials) {
  System system = system_with(701, brick({-2, -2, -2}, {2, 3, 2}));
  system.normalization = 'V';
  const Arrays<TypeParam> arrays(system);
  plan_with<TypeParam>(Method::grid, system)
      .biased_step(Exec(), arrays.outputs(), arrays.s, arrays.particles(), HarmonicUmbrella{2, 5});
  const double s = plain::order_parameter(system);
  const plain::Response expected = plain::respond_to_bias(system, 2 * (s - 5));
  EXPECT_NEAR(arrays.order_parameter(), s, promised<TypeParam>);
  EXPECT_LT(l2_error(numbers(arrays.forces), flat(expected.forces)), promised<TypeParam>);
  EXPECT_LT(l2_error(numbers(arrays.particle_virials), flat(expected.particle_virials)),
            promised<TypeParam>);
  EXPECT_NEAR(numbers(arrays.virial)[4], expected.virial[1][1], 10 * promised<TypeParam>);
}

TYPED_TEST(FourierGrid, WavesFollowAFlipAndTheOrigin) {
  const System system = system_with(900, half_grid(3));
  const Arrays<TypeParam> arrays(system);
  const auto modes_after_flip = [&](Method method) {
    const ForcedMethod forced(method);
    Plan<TypeParam> plan(Exec(), Box(8, 8, 8, 0.5, 0, 0, {1, 2, 3}), half_grid(3));
    plan.follow_box(Box(8, 8, 8.5, -0.5, 0, 0, {1, 2, 2.75}));
    plan.modes(Exec(), arrays.rho, arrays.packed_particles());
    return numbers(arrays.rho);
  };
  EXPECT_LT(l2_error(modes_after_flip(Method::grid), modes_after_flip(Method::direct)),
            promised<TypeParam>);
}

TYPED_TEST(FourierGrid, PartialsAreThoseOfTheDirectSums) {
  const System system = system_with(2001, half_grid(3));
  const auto partial_by = [&](Method method) {
    const ForcedMethod forced(method);
    auto structure = structure_factor_for<TypeParam>(system, {.partial_types = 3});
    structure.add_frame(Exec(), Arrays<TypeParam>(system).particles());
    return structure.partial(Exec(), 0, 2).values;
  };
  EXPECT_LT(l2_error(partial_by(Method::grid), partial_by(Method::direct)),
            2 * promised<TypeParam>);
}

TYPED_TEST(FourierGrid, WhatIsNotFiniteGivesNaNAndIsForgotten) {
  const System clean = system_with(300, half_grid(2));
  auto plan = plan_with<TypeParam>(Method::grid, clean);
  const auto is_nan = [](double x) { return std::isnan(x); };
  for (const double position : {std::nan(""), -HUGE_VAL, 1.0}) {
    System system = clean;
    system.positions[123][1] = position;
    if (position == 1) system.types[123] = 3;
    const Arrays<TypeParam> arrays(system);
    plan.modes(Exec(), arrays.rho, arrays.particles());
    EXPECT_TRUE(std::ranges::all_of(numbers(arrays.rho), is_nan));
    plan.forces(Exec(), arrays.forces, arrays.particles(), 1);
    const std::vector<double> forces = numbers(arrays.forces);
    EXPECT_EQ(std::ranges::count_if(forces, is_nan), 3);
    EXPECT_TRUE(is_nan(forces[3 * 123]));
  }
  const Arrays<TypeParam> arrays(clean);
  plan.modes(Exec(), arrays.rho, arrays.particles());
  EXPECT_EQ(numbers(arrays.rho), modes_by<TypeParam>(Method::grid, clean));
}

TYPED_TEST(FourierGrid, BitsDependOnNeitherThreadsNorEarlierCalls) {
  const System many = system_with(20'011, half_grid(3));
  const System few = system_with(4'999, half_grid(3));
  auto plan = plan_with<TypeParam>(Method::grid, many);
  const auto results = [&](const Exec& exec, const System& system) {
    const Arrays<TypeParam> arrays(system);
    plan.modes(exec, arrays.rho, arrays.packed_particles());
    plan.mode_forces(exec, arrays.forces, arrays.particles(), arrays.rho);
    exec.fence();
    return std::pair(numbers(arrays.rho), numbers(arrays.forces));
  };
  const auto first = results(Exec(), few);
  const auto of_many = results(Exec(), many);
  for (const Exec& part : Kokkos::Experimental::partition_space(Exec(), std::vector{1, 1})) {
    if (part.concurrency() == 0) continue;
    EXPECT_EQ(results(part, few), first);
    EXPECT_EQ(results(part, many), of_many);
  }
}

TYPED_TEST(FourierGrid, OnlyMoreParticlesThanEverAllocate) {
  const System system = system_with(20'011, half_grid(9));
  const Arrays<TypeParam> arrays(system);
  auto plan = plan_for<TypeParam>(system);
  EXPECT_EQ(plan.method(100'000'000), Method::grid);
  EXPECT_EQ(plan.force_method(100'000'000), Method::grid);
  EXPECT_EQ(plan.method(1), Method::direct);
  plan.biased_step(Exec(), arrays.forces, arrays.s, arrays.packed_particles(), HarmonicUmbrella{1});
  for (const int count : {20'011, 6'000, 30}) {
    const std::pair rows(0, count);
    const auto forces = Kokkos::subview(arrays.forces, rows, Kokkos::ALL);
    const Particles particles(Kokkos::subview(arrays.packed, rows, Kokkos::ALL), arrays.amplitudes);
    EXPECT_TRUE(only_launches(Exec(), [&] {
      plan.biased_step(Exec(), forces, arrays.s, particles, HarmonicUmbrella{1});
    }));
  }
}

}  // namespace
}  // namespace lamina::test::fourier
