// Input that is easily misread, or that strains the plan's precision.
#include "fixture.hpp"

#include <numeric>

namespace lamina::test::fourier {
namespace {

TEST(FourierOddInput, RealsInBracesAreWaveVectors) {
  const double q = uniform(1, 2.5, 2.6, 1)[0];
  const Exec exec;
  EXPECT_EQ(Plan<double>(exec, tilted, {{0, 0, q}}).wave_vectors()[0], (Vector{0, 0, q}));
  EXPECT_EQ(StructureFactor<float>(exec, tilted, {{0, 0, 0}, {q, 1, 0}}).wave_vectors()[1],
            (Vector{q, 1, 0}));
  EXPECT_TRUE(refuses(
      [&] {
        Plan<double>(exec, tilted, {{0, 0, 3}, {0, 0, q}});
      },
      {"Miller indices"}));
  const Miller mode{1, 2, 3};
  const Vector expected = tilted.wave_vector({1, 2, 3});
  EXPECT_EQ(Plan<double>(exec, tilted, {mode}).wave_vectors()[0], expected);
  EXPECT_EQ(Plan<double>(exec, tilted, {{{1, 2, 3}}, {{0, 0, 1}}}).wave_vectors()[0], expected);
  EXPECT_EQ(Plan<double>(exec, tilted, {}).size(), 0);
}

TEST(FourierOddInput, IndicesAndTypesMayHave64Bits) {
  const Exec exec;
  const System system = random_system(100, 5);
  const Arrays<double> a(system);
  Plan<double> plan(exec, tilted, to_view<long long**>(flat(system.vectors), 5, 3), system.phases);
  std::vector<std::int64_t> types(system.types.begin(), system.types.end());
  plan.modes(exec, a.rho, Particles(a.positions, to_view<std::int64_t*>(types), a.amplitudes));
  EXPECT_TRUE(near(numbers(a.rho), flat(plain::modes(system)), bounds_of<double>(system).mode));
  types[7] += std::int64_t{1} << 32;
  plan.modes(exec, a.rho, Particles(a.positions, to_view<std::uint64_t*>(types), a.amplitudes));
  EXPECT_TRUE(std::isnan(numbers(a.rho)[0]));
  EXPECT_TRUE(refuses([&] { Plan<double>(exec, tilted, {{0, 0, types[7]}}); }, {"2^31"}));
}

TEST(FourierOddInput, ATypesValueInWGivesNaN) {
  const Exec exec;
  const System system = random_system(2000, 3);
  const Arrays<double> a(system);
  auto plan = plan_for<double>(system);
  const auto is_nan_with = [&](double w, std::size_t particle) {
    std::vector<double> rows = packed_rows<double>(system);
    rows[4 * particle + 3] = w;
    plan.modes(exec, a.rho, Particles(to_view<double**>(rows, a.count, 4), a.amplitudes));
    return std::isnan(numbers(a.rho)[0]);
  };
  for (const std::size_t particle : {0, 1999}) {
    for (const double w : {1.0, 2.0, 3.0, 1025.0, 0x1p20 - 1, 0x1p20})
      EXPECT_TRUE(is_nan_with(w, particle)) << w;
    for (const double w : {0.0, -0.0, 0.5, 1.5, -1.0, 1024.5, 0x1p20 + 1, 0x1p40})
      EXPECT_FALSE(is_nan_with(w, particle)) << w;
  }
}

TEST(FourierOddInput, ForcesInSiUnitsAreRightInFloat) {
  constexpr double metre = 0x1p-30;
  for (const bool box_bound : {true, false}) {
    System system = random_system(200, 3, box_bound, 'V');
    for (int i = 0; i < 3; ++i) {
      for (Vector& r : system.positions) r[i] *= metre;
      for (Vector& row : system.cell) row[i] *= metre;
      for (Vector& q : system.vectors) q[i] /= box_bound ? 1 : metre;
    }
    const Arrays<float> a(system);
    auto plan = plan_for<float>(system);
    const auto bounds = bounds_of<float>(system);
    const HarmonicUmbrella umbrella{.stiffness = 1e-73, .center = 1e27};
    const double bias = umbrella(plain::order_parameter(system));
    plan.biased_step(Exec(), a.outputs(), a.s, a.particles(), umbrella);
    a.expect(plain::respond_to_bias(system, bias), bounds, 2 * std::abs(bias));
    // Here b c is too small for a float, and the forces are not.
    plan.forces(Exec(), a.forces, a.particles(), 1e-68);
    EXPECT_TRUE(near(numbers(a.forces), flat(plain::respond_to_bias(system, 1e-68).forces),
                     1e-68 * bounds.force));
  }
}

TEST(FourierOddInput, WhatOverflowsInFloatIsRefused) {
  const Exec exec;
  const System system = random_system(10, 4);
  const Arrays<float> a(system);
  auto plan = plan_for<float>(system);
  EXPECT_TRUE(refuses([&] { plan.forces(exec, a.forces, a.particles(), 1e45); },
                      {"bias = 1e+45", "precision"}));
  EXPECT_TRUE(refuses([&] { plan.set_box(Box(1e-39, 1e-39, 1e-39)); }, {"set_box", "precision"}));
  const std::vector<Vector> huge{{0, 1e39, 0}};
  EXPECT_TRUE(refuses([&] { Plan<float>(exec, tilted, huge); }, {"vectors = 1", "precision"}));
  EXPECT_TRUE(refuses([&] { StructureFactor<float>(exec, tilted, huge); }, {"precision"}));
  EXPECT_EQ(Plan<double>(exec, tilted, huge).size(), 1);
  EXPECT_EQ(numbers(a.forces), std::vector<double>(30, a.poison));
}

TEST(FourierOddInput, TheBiasMayLieInTheForces) {
  const System system = random_system(5000, 4);
  const Arrays<double> a(system);
  auto plan = plan_for<double>(system);
  plan.forces(Exec(), a.forces, a.particles(), Kokkos::subview(a.forces, 0, 0));
  EXPECT_TRUE(near(numbers(a.forces), flat(plain::respond_to_bias(system, a.poison).forces),
                   a.poison * bounds_of<double>(system).force));
}

TEST(FourierOddInput, ModesNeedOnlyTheAlignmentOfTheirParts) {
  const Exec exec;
  const System system = random_system(30, 4);
  const Arrays<double> a(system);
  const Arrays<double> aligned(system);
  auto plan = plan_for<double>(system);
  const auto reals = to_view<double*>(std::vector(9, 0));
  const auto push = [&](const auto& rho, const Arrays<double>& arrays) {
    plan.modes(exec, rho, arrays.particles());
    squared_modes(exec, arrays.s, rho, rho);
    plan.mode_forces(exec, arrays.forces, arrays.particles(), rho);
    return numbers(arrays.forces);
  };
  EXPECT_EQ(push(half_aligned(reals, 4), a), push(aligned.rho, aligned));
}

TEST(FourierOddInput, OutputsThatShareMemoryWithThemselvesAreRefused) {
  const Exec exec;
  const System system = random_system(10, 4);
  const Arrays<double> a(system);
  auto plan = plan_for<double>(system);
  using Stride = Kokkos::LayoutStride;
  for (const Stride& layout : {Stride(10, 0, 3, 1), Stride(10, 2, 3, 1)}) {
    const Kokkos::View<double**, Stride> forces(a.forces.data(), layout);
    EXPECT_TRUE(
        refuses([&] { plan.forces(exec, forces, a.particles(), 1); }, {"forces", "share memory"}));
  }
  const Kokkos::View<Kokkos::complex<double>*, Stride> rho(a.rho.data(), Stride(4, 0));
  EXPECT_TRUE(refuses([&] { plan.modes(exec, rho, a.particles()); }, {"rho", "share memory"}));
  const Kokkos::View<double> energy(reinterpret_cast<double*>(a.rho.data()));
  EXPECT_TRUE(
      refuses([&] { squared_modes(exec, energy, a.rho, a.rho); }, {"energy", "share memory"}));
}

TEST(FourierOddInput, ListsTooLongToPlanAreRefused) {
  EXPECT_TRUE(refuses([] { half_space(Box(100, 100, 100), 25); }, {"q_max = 25", "limit"}));
  EXPECT_TRUE(refuses([] { half_grid(161); }, {"max_index = 161", "limit"}));
  EXPECT_TRUE(
      refuses([] { StructureFactor<float>(Exec(), tilted, half_grid(16), {.partial_types = 256}); },
              {"partial_types = 256", "limit"}));
}

TEST(FourierOddInput, PartsOfATemporaryOutliveIt) {
  static_assert(!std::is_reference_v<decltype(Box(1, 2, 3).cell())>);
  static_assert(!std::is_reference_v<decltype(Box(1, 2, 3).inverse())>);
  const Box& box = Plan<float>(Exec(), tilted, {{0, 0, 1}}).box();
  EXPECT_EQ(box, tilted);
}

TEST(FourierWeights, ActAsATypeForEachParticle) {
  for (const Index count : {1, 37, 40000}) {
    const auto positions = to_view<double**>(uniform(3 * count, -9, 9, 1), count, 3);
    const auto table = to_view<double**>(uniform(2 * count, -2, 2, 2), count, 2);
    const auto weights = Kokkos::subview(table, Kokkos::ALL, 1);
    std::vector<int> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    const auto own_types = to_view<int*>(numbers);
    Plan<double> plan(Exec(), tilted, half_grid(2));
    const auto results = [&](const auto& particles) {
      const Kokkos::View<Kokkos::complex<double>*> rho("rho", plan.size());
      const Rows<double> pushes("forces", count, 3);
      plan.modes(Exec(), rho, particles);
      plan.mode_forces(Exec(), pushes, particles, rho);
      return std::pair(to_vector(rho), to_vector(pushes));
    };
    EXPECT_TRUE(results(Particles(positions, Weights(weights))) ==
                results(Particles(positions, own_types, weights)));
    EXPECT_TRUE(results(Particles(positions)) ==
                results(Particles(positions, own_types, to_view<double*>(std::vector(count, 1)))));
    EXPECT_TRUE(refuses(
        [&] {
          results(Particles(positions, Weights(to_view<double*>(std::vector(count + 1, 1)))));
        },
        {"weights.extent(0)"}));
  }
}

}  // namespace
}  // namespace lamina::test::fourier
