#include "fixture.hpp"

namespace lamina::test::fourier {
namespace {

template <class Real>
class FourierForces : public ::testing::Test {};
TYPED_TEST_SUITE(FourierForces, Reals);

template <class Real>
void expect_reference_forces(const System& system) {
  SCOPED_TRACE(std::to_string(system.positions.size()) + " particles");
  const Arrays<Real> arrays(system);
  const plain::Response expected = plain::respond_to_bias(system, -1.5);
  const plain::Bounds bounds = bounds_of<Real>(system);
  auto plan = plan_for<Real>(system);
  plan.forces(Exec(), arrays.outputs(), arrays.particles(), -1.5);
  arrays.expect(expected, bounds, 1.5);

  Kokkos::deep_copy(arrays.s, -1.5);
  Kokkos::deep_copy(arrays.forces, arrays.poison);
  plan.forces(Exec(), arrays.forces, arrays.packed_particles(), arrays.s);
  arrays.expect(expected, bounds, 1.5);

  plan.forces(Exec(), arrays.outputs(), arrays.particles(), 2, Write::accumulate);
  arrays.expect(plain::respond_to_bias(system, 0.5), bounds, 3.5);
}

TYPED_TEST(FourierForces, MatchTheReferenceOverwritingOrAccumulating) {
  for_each_convention(531, 11, expect_reference_forces<TypeParam>);
  for (const auto& [n, k] : {std::pair{1, 1}, {37, 4999}, {700, 70}, {30011, 2}}) {
    expect_reference_forces<TypeParam>(random_system(n, k, false, 'V'));
  }
  System repeats = random_system(50, 5, true, 'V');
  repeats.vectors = {{0, 0, 0}, {1, 2, -1}, {-1, -2, 1}, {0, -3, 0}, {0, -3, 0}};
  expect_reference_forces<TypeParam>(repeats);
}

TYPED_TEST(FourierForces, FillHoomdsArrays) {
  using Real = TypeParam;
  constexpr int count = 1100;
  constexpr int pitch = count + 12;
  const System system = random_system(count, 4, false, 'V');
  const Arrays<Real> arrays(system);
  const plain::Response expected = plain::respond_to_bias(system, 1);
  const plain::Bounds bounds = bounds_of<Real>(system);
  const auto rows = to_view<Real**>(std::vector<Real>(4 * count, 5), count, 4);
  const Kokkos::View<Real*> storage("virials", 6 * pitch);
  const Kokkos::View<Real**, Kokkos::LayoutStride> virials(
      storage.data(), Kokkos::LayoutStride(count, 1, 6, pitch));

  forces(Exec(), {rows, {}, virials}, arrays.packed_particles(), 1, tilted, system.vectors,
         system.phases, Normalization::per_volume);
  std::vector<double> expected_rows(4 * count);
  std::vector<double> expected_virials(6 * pitch);
  for (int j = 0; j < count; ++j) {
    int component = 0;
    for (int a = 0; a < 3; ++a) {
      expected_rows[4 * j + a] = expected.forces[j][a];
      for (int b = a; b < 3; ++b) {
        expected_virials[pitch * component++ + j] = expected.particle_virials[j][a][b];
      }
    }
  }
  EXPECT_TRUE(near(numbers(rows), expected_rows, bounds.force));
  EXPECT_TRUE(near(numbers(storage), expected_virials, bounds.particle_virial));

  Kokkos::deep_copy(rows, 5);
  plan_for<Real>(system).forces(Exec(), rows, arrays.packed_particles(), 1, Write::accumulate);
  for (double& value : expected_rows) value += 5;
  EXPECT_TRUE(
      near(numbers(rows), expected_rows, bounds.force + 5 * std::numeric_limits<Real>::epsilon()));
}

TYPED_TEST(FourierForces, FollowAnyDerivativesOfTheModes) {
  for_each_convention(200, 40, [](System system) {
    const Arrays<TypeParam> arrays(system);
    const std::vector<double> parts = random_floats(80, 1, 9);
    const auto storage = to_view<TypeParam*>(parts);
    std::vector<Complex> derivatives(40);
    for (int k = 0; k < 40; ++k) derivatives[k] = {parts[2 * k], parts[2 * k + 1]};
    plan_for<TypeParam>(system).mode_forces(
        Exec(), arrays.outputs(), arrays.particles(),
        Kokkos::View<Kokkos::complex<TypeParam>*>(
            reinterpret_cast<Kokkos::complex<TypeParam>*>(storage.data()), 40));
    system.normalization = '1';
    arrays.expect(plain::respond(system, derivatives), bounds_of<TypeParam>(system), 1.5);
  });
}

/// `evaluate` returns U, and leaves its forces and virial in the arrays.
void expect_gradients(const System& system,
                      const std::function<double(Plan<double>&, const Arrays<double>&)>& evaluate) {
  auto plan = plan_for<double>(system);
  const auto slope = [&](const std::function<void(System&, double)>& change) {
    constexpr double step = 1e-6;
    double difference = 0;
    for (const double sign : {1, -1}) {
      System changed = system;
      change(changed, sign * step);
      plan.set_box(Box::from_cell(changed.cell));
      difference += sign * evaluate(plan, Arrays<double>(changed));
    }
    return difference / (2 * step);
  };
  const Arrays<double> arrays(system);
  const double tolerance = 1e-6 * std::abs(evaluate(plan, arrays));
  const std::vector<double> forces = numbers(arrays.forces);
  const std::vector<double> virial = numbers(arrays.virial);
  for (int i = 0; i < 9; ++i) {
    const int a = i / 3;
    const int b = i % 3;
    EXPECT_NEAR(forces[i], -slope([&](System& s, double h) { s.positions[a][b] += h; }), tolerance);
    const auto strain = [&](System& s, double h) {
      for (Vector& r : s.positions) r[a] += h * r[b];
      for (int column = 0; column < 3; ++column) s.cell[a][column] += h * s.cell[b][column];
    };
    EXPECT_NEAR(virial[i], -slope(strain), tolerance) << a << b;
  }
}

TEST(FourierGradients, UmbrellaForcesAndVirialAreFiniteDifferences) {
  for_each_convention(23, 5, [](const System& system) {
    const HarmonicUmbrella umbrella{3, 2 * plain::scale(system)};
    expect_gradients(system, [&](Plan<double>& plan, const Arrays<double>& arrays) {
      plan.biased_step(Exec(), arrays.outputs(), arrays.s, arrays.particles(), umbrella);
      return umbrella.energy(arrays.order_parameter());
    });
  });
}

double apply_squared_modes(Plan<double>& plan, const Arrays<double>& arrays) {
  plan.modes(Exec(), arrays.rho, arrays.particles());
  squared_modes(Exec(), arrays.s, arrays.rho, arrays.rho, 0.25);
  plan.mode_forces(Exec(), arrays.outputs(), arrays.particles(), arrays.rho);
  return numbers(arrays.s).front();
}

TEST(FourierGradients, SquaredModesAreFiniteDifferencesAndIgnoreTranslation) {
  for (const bool box_bound : {true, false}) {
    System system = random_system(23, 5, box_bound, 'V');
    expect_gradients(system, apply_squared_modes);
    double energy = 0;
    for (const Complex& rho : plain::modes(system)) energy += 0.25 * std::norm(rho);
    for (Vector& r : system.positions) r[1] += 1.7;
    const Arrays<double> arrays(system);
    auto plan = plan_for<double>(system);
    EXPECT_NEAR(apply_squared_modes(plan, arrays), energy, 1e-12 * energy);
    std::vector<double> net(3);
    const std::vector<double> forces = numbers(arrays.forces);
    for (std::size_t i = 0; i < forces.size(); ++i) net[i % 3] += forces[i];
    EXPECT_TRUE(near(net, {0, 0, 0}, 1e-12 * energy));
  }
}

struct QuarticWell {
  KOKKOS_FUNCTION double operator()(double s) const { return 4 * s * s * s - 1; }
};

TYPED_TEST(FourierForces, BiasedStepUsesThisStepsOrderParameter) {
  auto plan = plan_for<TypeParam>(random_system(0, 6, false));
  for (const int count : {3, 40}) {
    const System system = random_system(count, 6, false);
    const Arrays<TypeParam> arrays(system);
    const plain::Bounds bounds = bounds_of<TypeParam>(system);
    plan.biased_step(Exec(), arrays.outputs(), arrays.s, arrays.particles(), QuarticWell{});
    EXPECT_NEAR(arrays.order_parameter(), plain::order_parameter(system), bounds.order_parameter);
    const double bias = QuarticWell{}(arrays.order_parameter());
    arrays.expect(plain::respond_to_bias(system, bias), bounds, 1 + std::abs(bias));
  }
}

TYPED_TEST(FourierForces, TotalVirialAloneMatchesTheReference) {
  for_each_convention(300, 4, [](const System& system) {
    const Arrays<TypeParam> arrays(system);
    auto plan = plan_for<TypeParam>(system);
    const ForceOutputs<TypeParam, Exec> outputs{arrays.forces, arrays.virial};
    plan.forces(Exec(), outputs, arrays.particles(), 2);
    plan.biased_step(Exec(), outputs, arrays.s, arrays.particles(), HarmonicUmbrella{0.01, -50},
                     Write::accumulate);
    const double bias = 2.5 + 0.01 * arrays.order_parameter();
    EXPECT_TRUE(near(numbers(arrays.virial),
                     flat(std::vector{plain::respond_to_bias(system, bias).virial}),
                     3 * bounds_of<TypeParam>(system).virial));
  });
}

TEST(FourierTimeLoop, NeitherAllocatesNorFencesAsBoxAndCountChange) {
  const Exec exec = separate_instance();
  const Arrays<float> few(random_system(100, 0));
  const Arrays<float> many(random_system(40000, 0));
  for (const int max_index : {1, 7}) {
    Plan<float> plan(exec, tilted, half_grid(max_index), {}, Normalization::per_volume);
    const Kokkos::View<Kokkos::complex<float>*> rho("rho", plan.size());
    Kokkos::fence();
    const auto step = [&](const Arrays<float>& arrays) {
      plan.set_box({plan.box().cell()[0][0] + 1, 9, 8, 0.1});
      plan.biased_step(exec, arrays.outputs(), arrays.s, arrays.particles(),
                       HarmonicUmbrella{1, 0});
      plan.modes(exec, rho, arrays.packed_particles());
      squared_modes(exec, arrays.s, rho, rho);
      plan.mode_forces(exec, arrays.forces, arrays.particles(), rho, Write::accumulate);
    };
    // A host backend makes its team scratch on first use.
    step(many);
    EXPECT_TRUE(only_launches(exec, [&] {
      step(few);
      step(many);
    }));
    exec.fence();
  }
}

}  // namespace
}  // namespace lamina::test::fourier
