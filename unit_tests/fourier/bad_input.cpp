#include "fixture.hpp"

namespace lamina::test::fourier {
namespace {

bool all_nan(const std::vector<double>& values) {
  return std::all_of(values.begin(), values.end(), [](double x) { return std::isnan(x); });
}

TEST(FourierInput, SingularBoxesAreRefused) {
  EXPECT_TRUE(refuses([] { Box(1, 0, 1); }, {"lamina::fourier::Box", "ly = 0", "singular"}));
  EXPECT_TRUE(refuses([] { Box(1, 1, -2); }, {"lz = -2"}));
  EXPECT_TRUE(refuses([] { Box(1, 1, 1, 0, NAN); }, {"xz = nan"}));
  EXPECT_TRUE(refuses(
      [] {
        Box::from_cell({{{0.1, 0.2, 0.3}, {0.4, 0.5, 0.6}, {0.7, 0.8, 0.9}}});
      },
      {"cell = ((0.1, 0.2, 0.3)", "singular"}));
  EXPECT_TRUE(refuses(
      [] {
        Box::from_cell({{{0, 1, 0}, {1, 0, 0}, {0, 0, 1}}});
      },
      {"left-handed"}));
  EXPECT_DOUBLE_EQ(Box(1e-9, 1e-9, 1e-3).volume(), 1e-21);
}

TEST(FourierInput, BadModesAreRefused) {
  using P = Plan<double>;
  EXPECT_TRUE(refuses(
      [] {
        P(Exec(), tilted, {{0, 0, 1}}, {0.1, 0.2});
      },
      {"lamina::fourier::Plan", "phases.size() = 2"}));
  EXPECT_TRUE(refuses([] { P(Exec(), tilted, {{0, 0, 1}}, {INFINITY}); }, {"phases = inf"}));
  EXPECT_TRUE(refuses(
      [] {
        P(Exec(), tilted, std::vector<Vector>{{0, 0, 1}, {0, NAN, 0}});
      },
      {"vectors = nan", "mode 1"}));
  EXPECT_TRUE(refuses([] { P(Exec(), tilted, Rows<int>("n", 3, 2)); }, {"vectors.extent(1) = 2"}));
  EXPECT_TRUE(refuses([] { P(Exec(), tilted, Kokkos::View<int[2][3]>()); }, {"= null"}));
  EXPECT_TRUE(refuses([] { half_space(tilted, -1); }, {"half_space", "q_max = -1"}));
  EXPECT_TRUE(refuses([] { half_space(tilted, 1e30); }, {"q_max = 1e+30", "limit"}));
  EXPECT_TRUE(refuses([] { half_grid(2000000000); }, {"max_index = 2000000000", "limit"}));
  EXPECT_TRUE(refuses([] { equal_shells(2, 1, 5); }, {"equal_shells", "q_max = 1"}));
  EXPECT_TRUE(refuses([] { equal_shells(0, 1, 0); }, {"count = 0"}));
}

TEST(FourierInput, MismatchedExtentsLeaveTheOutputsUntouched) {
  const System system = random_system(10, 4);
  const Arrays<double> a(system);
  const Arrays<double> other(random_system(11, 5));
  const Exec exec;
  auto plan = plan_for<double>(system);
  const auto with = [&](const auto& particles) {
    return [&] { plan.modes(exec, a.rho, particles); };
  };
  EXPECT_TRUE(refuses([&] { plan.modes(exec, a.rho, Particles(a.positions, a.amplitudes)); },
                      {"Plan::modes", "positions.extent(1) = 3"}));
  EXPECT_TRUE(
      refuses(with(Particles(a.positions, other.types, a.amplitudes)), {"types.extent(0) = 11"}));
  EXPECT_TRUE(
      refuses(with(Particles(a.packed, Kokkos::View<double*>())), {"amplitudes.extent(0) = 0"}));
  EXPECT_TRUE(refuses([&] { plan.modes(exec, other.rho, a.particles()); }, {"rho.extent(0) = 5"}));
  EXPECT_TRUE(
      refuses([&] { plan.order_parameter(exec, Kokkos::View<double>(), a.rho, a.particles()); },
              {"s = null"}));

  const auto into = [&](const ForceOutputs<double, Exec>& outputs) {
    return [&] { plan.forces(exec, outputs, a.particles(), 1); };
  };
  EXPECT_TRUE(refuses(into(other.forces), {"Plan::forces", "forces.extents = (11, 3)"}));
  EXPECT_TRUE(refuses(into(a.positions), {"must not share memory with positions"}));
  EXPECT_TRUE(refuses(into({a.forces, a.packed}), {"virial.extents = (10, 4)"}));
  EXPECT_TRUE(refuses(into({a.forces, {}, a.packed}), {"particle_virials.extents = (10, 4)"}));
  EXPECT_TRUE(refuses(into({a.forces, {}, other.particle_virials}), {"(11, 3, 3)"}));
  EXPECT_TRUE(refuses([&] { plan.forces(exec, a.forces, a.particles(), NAN); }, {"bias = nan"}));
  EXPECT_TRUE(refuses([&] { plan.mode_forces(exec, a.forces, a.particles(), other.rho); },
                      {"derivatives.extent(0) = 5"}));
  EXPECT_TRUE(
      refuses([&] { plan.biased_step(exec, other.forces, a.s, a.particles(), HarmonicUmbrella{}); },
              {"biased_step", "forces.extents"}));
  EXPECT_TRUE(
      refuses([&] { squared_modes(exec, a.s, a.rho, other.rho); }, {"derivatives.extent(0) = 4"}));

  EXPECT_EQ(numbers(a.rho), numbers(Arrays<double>(system).rho));
  EXPECT_EQ(numbers(a.forces), std::vector<double>(30, a.poison));
  EXPECT_EQ(a.order_parameter(), 0);
}

TEST(FourierInput, UnallocatedViewsOfFixedExtentAreRefused) {
  const System system = random_system(10, 4);
  const Arrays<double> a(system);
  const Exec exec;
  auto plan = plan_for<double>(system);
  const Kokkos::View<double[3][3]> virial;
  const Kokkos::View<double[3]> amplitudes;
  const Kokkos::View<Kokkos::complex<double>[4]> rho;
  EXPECT_TRUE(refuses(
      [&] {
        plan.forces(exec, {a.forces, virial}, a.particles(), 1);
      },
      {"virial = null"}));
  EXPECT_TRUE(refuses([&] { plan.modes(exec, a.rho, Particles(a.packed, amplitudes)); },
                      {"amplitudes = null"}));
  EXPECT_TRUE(refuses([&] { plan.modes(exec, rho, a.particles()); }, {"rho = null"}));
  EXPECT_TRUE(refuses([&] { plan.mode_forces(exec, a.forces, a.particles(), rho); },
                      {"derivatives = null"}));
  EXPECT_TRUE(refuses([&] { squared_modes(exec, a.s, a.rho, rho); }, {"rho = null"}));
  EXPECT_EQ(numbers(a.forces), std::vector<double>(30, a.poison));
}

TEST(FourierInput, OutputsMayInterleaveWithOtherArraysButNotOverlapThem) {
  const Exec exec;
  const System system = random_system(10, 4, false);
  const Arrays<double> a(system);
  auto plan = plan_for<double>(system);
  const Rows<double> table("table", 10, 12);
  const auto columns = [&](int first, int count) {
    return Kokkos::subview(table, Kokkos::ALL, std::pair(first, first + count));
  };
  Kokkos::deep_copy(columns(0, 3), a.positions);
  const Particles particles(columns(0, 3), a.types, a.amplitudes);
  const auto into = [&](const ForceOutputs<double, Exec>& outputs) {
    return [&, outputs] { plan.forces(exec, outputs, particles, 1); };
  };
  EXPECT_TRUE(refuses(into(columns(2, 3)), {"forces", "memory with positions"}));
  EXPECT_TRUE(refuses(into({columns(3, 3), {}, columns(5, 6)}), {"memory with particle_virials"}));
  auto* as_modes = reinterpret_cast<Kokkos::complex<double>*>(table.data());
  const Kokkos::View<Kokkos::complex<double>*> rho(as_modes, 4);
  const Kokkos::View<Kokkos::complex<double>*> shifted(as_modes + 1, 4);
  EXPECT_TRUE(refuses([&] { plan.modes(exec, rho, particles); }, {"rho", "memory with positions"}));
  EXPECT_TRUE(refuses([&] { squared_modes(exec, a.s, shifted, rho); }, {"memory with rho"}));

  into({columns(3, 3), {}, columns(6, 6)})();
  Kokkos::deep_copy(a.forces, columns(3, 3));
  EXPECT_TRUE(near(numbers(a.forces), flat(plain::respond_to_bias(system, 1).forces),
                   bounds_of<double>(system).force));
}

TEST(FourierInput, AMovedPlanThrows) {
  auto plan = plan_for<double>(random_system(10, 4));
  const auto use = [&] { plan.size(); };
  const auto moved = std::move(plan);
  EXPECT_EQ(moved.size(), 4);
  EXPECT_TRUE(refuses(use, {"moved from"}));
}

TEST(FourierInput, BadStructureFactorRequestsAreRefused) {
  const System system = random_system(10, 4);
  const auto with = [&](const StructureFactorOptions& options) {
    return [&] { structure_factor_for<double>(system, options); };
  };
  EXPECT_TRUE(refuses(with({.shell_edges = {0, 2, 2}}), {"StructureFactor", "shell_edges = 2"}));
  EXPECT_TRUE(refuses(with({.shell_edges = {1}}), {"two edges"}));
  EXPECT_TRUE(refuses(with({.partial_types = -1}), {"partial_types = -1"}));
  auto structure = structure_factor_for<double>(system, {.partial_types = 2});
  EXPECT_TRUE(refuses([&] { structure.add_frame(Exec(), Arrays<double>(system).particles()); },
                      {"add_frame", "amplitudes.extent(0) = 3"}));
  EXPECT_TRUE(refuses([&] { structure.total(Exec()); }, {"frames = 0"}));
  EXPECT_TRUE(refuses([&] { structure.partial(Exec(), 0, 2); }, {"b = 2"}));
}

TEST(FourierInput, ATypeWithNoAmplitudeGivesNaN) {
  for (const int type : {3, -1, 1 << 30}) {
    System system = random_system(40, 3);
    system.types[39] = type;
    const Arrays<float> arrays(system);
    auto plan = plan_for<float>(system);
    plan.modes(Exec(), arrays.rho, arrays.packed_particles());
    EXPECT_TRUE(all_nan(numbers(arrays.rho)));
    plan.forces(Exec(), arrays.forces, arrays.particles(), 1);
    const std::vector<double> forces = numbers(arrays.forces);
    EXPECT_TRUE(all_nan({forces.end() - 3, forces.end()}));
    EXPECT_TRUE(std::isfinite(forces.front()));
    auto structure = structure_factor_for<float>(system, {.partial_types = 3});
    structure.add_frame(Exec(), arrays.particles());
    EXPECT_TRUE(all_nan(structure.partial(Exec(), 1, 1).values));
  }
}

TEST(FourierInput, NoParticlesOrNoModesGiveZeros) {
  for (const System& system : {random_system(0, 4, false), random_system(5, 0, false)}) {
    const Arrays<double> arrays(system);
    auto plan = plan_for<double>(system);
    Kokkos::deep_copy(arrays.s, 1);
    plan.modes(Exec(), arrays.rho, arrays.particles());
    plan.biased_step(Exec(), arrays.outputs(), arrays.s, arrays.particles(),
                     HarmonicUmbrella{1, 1});
    EXPECT_EQ(numbers(arrays.rho), std::vector<double>(2 * system.vectors.size()));
    EXPECT_EQ(arrays.order_parameter(), 0);
    EXPECT_EQ(numbers(arrays.forces), std::vector<double>(3 * arrays.count));
    EXPECT_EQ(numbers(arrays.virial), std::vector<double>(9));
    auto structure = structure_factor_for<double>(system, {.partial_types = 3});
    structure.add_frame(Exec(), arrays.particles());
    EXPECT_EQ(structure.total(Exec()).values, std::vector<double>(system.vectors.size()));
  }
}

}  // namespace
}  // namespace lamina::test::fourier
