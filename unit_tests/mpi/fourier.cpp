#include "fourier/fixture.hpp"
#include "mpi/collectives.hpp"
#include "mpi/one_rank_fails.hpp"

namespace lamina::test::fourier {
namespace {

/// Shares of unequal size. With several ranks, rank 0 has no particles.
std::size_t share_begin(int rank, std::size_t count) {
  const int size = world().size();
  return size == 1 ? rank * count : count * rank * (rank - 1) / (size * (size - 1));
}

template <class T>
std::vector<T> own_share(const std::vector<T>& all) {
  return {all.begin() + share_begin(world().rank(), all.size()),
          all.begin() + share_begin(world().rank() + 1, all.size())};
}

System own_part(System system) {
  system.positions = own_share(system.positions);
  system.types = own_share(system.types);
  return system;
}

TEST(FourierRanks, BiasedStepEqualsTheOneRankAnswer) {
  for_each_convention(1003, 7, [](const System& system) {
    const Arrays<double> arrays(own_part(system));
    const plain::Bounds bounds = bounds_of<double>(system);
    auto plan = plan_for<double>(system, world());
    plan.modes(Exec(), arrays.rho, arrays.particles());
    EXPECT_TRUE(near(numbers(arrays.rho), flat(plain::modes(system)), bounds.mode));

    const HarmonicUmbrella umbrella{1, 500};
    plan.biased_step(Exec(), arrays.outputs(), arrays.s, arrays.particles(), umbrella);
    EXPECT_NEAR(arrays.order_parameter(), plain::order_parameter(system), bounds.order_parameter);
    for (const double s : world().gather(arrays.order_parameter())) {
      EXPECT_EQ(s, arrays.order_parameter());
    }
    plan.forces(Exec(), arrays.outputs(), arrays.particles(), 100, Write::accumulate);
    const double bias = umbrella(arrays.order_parameter()) + 100;
    plain::Response expected = plain::respond_to_bias(system, bias);
    expected.forces = own_share(expected.forces);
    expected.particle_virials = own_share(expected.particle_virials);
    arrays.expect(expected, bounds, 1000);

    const HarmonicUmbrella same_bias{1, arrays.order_parameter() - bias};
    Kokkos::deep_copy(arrays.virial, arrays.poison);
    plan.biased_step(Exec(), {arrays.forces, arrays.virial}, arrays.s, arrays.particles(),
                     same_bias);
    arrays.expect(expected, bounds, 1000);
  });
}

TEST(FourierRanks, TheGridEqualsTheReference) {
  System system = random_system(1003, 0);
  set_modes(system, half_grid(2));
  const Arrays<double> arrays(own_part(system));
  const ForcedMethod forced(Method::grid);
  auto plan = plan_for<double>(system, world());
  plan.modes(Exec(), arrays.rho, arrays.particles());
  EXPECT_TRUE(near(numbers(arrays.rho), flat(plain::modes(system)), 1e-9));
  plan.forces(Exec(), arrays.forces, arrays.particles(), 1);
  EXPECT_TRUE(near(numbers(arrays.forces),
                   flat(own_share(plain::respond_to_bias(system, 1).forces)), 1e-12));
}

TEST(FourierRanks, StructureFactorEqualsTheOneRankAnswer) {
  System system = random_system(3001, 0);
  set_modes(system, half_grid(5));
  const StructureFactorOptions options{equal_shells(0, 4, 4), 3};
  auto alone = structure_factor_for<double>(system, options);
  auto shared = structure_factor_for<double>(system, options, world());
  alone.add_frame(Exec(), Arrays<double>(system).particles());
  shared.add_frame(Exec(), Arrays<double>(own_part(system)).particles());
  EXPECT_TRUE(near(shared.total(Exec()).values, alone.total(Exec()).values, 1e-12));
  EXPECT_NEAR(shared.partial(Exec(), 2, 1).shells[2].mean.value_or(NAN),
              alone.partial(Exec(), 1, 2).shells[2].mean.value_or(NAN), 1e-12);
}

TEST(FourierRanks, AnErrorOnOneRankIsThrownOnAll) {
  const bool is_last = world().rank() == world().size() - 1;
  const System system = random_system(10, 4);
  const Arrays<double> good(system);
  const Arrays<double> bad(is_last ? random_system(11, 5) : system);
  auto plan = plan_for<double>(system, world());
  EXPECT_TRUE(
      refuses([&] { plan.modes(Exec(), bad.rho, good.particles()); }, {"rho.extent(0) = 5"}));
  EXPECT_TRUE(refuses([&] { plan.forces(Exec(), bad.forces, good.particles(), 1); }, {"(11, 3)"}));
  EXPECT_EQ(numbers(bad.forces).front(), bad.poison);
  if (world().size() == 1) return;

  System changed = system;
  if (is_last) changed.vectors[2][0] += 1;
  EXPECT_TRUE(refuses([&] { plan_for<double>(changed, world()); }, {"differ"}));
  const Box own_box(5, 5, is_last ? 2 : 3);
  const std::vector<Miller> one_mode{{0, 0, 1}};
  EXPECT_TRUE(
      refuses([&] { Plan<double>(Exec(), own_box, one_mode, {}, Normalization::none, world()); },
              {"Plan", "box", "differs"}));
  EXPECT_TRUE(refuses([&] { StructureFactor<double>(Exec(), own_box, one_mode, {}, world()); },
                      {"StructureFactor", "box", "differs"}));
  const auto outputs = is_last ? good.outputs() : ForceOutputs<double, Exec>(good.forces);
  EXPECT_TRUE(refuses([&] { plan.forces(Exec(), outputs, good.particles(), 1); }, {"virial"}));
  const double own = is_last ? std::nextafter(1.0, 2.0) : 1;
  EXPECT_TRUE(refuses([&] { plan.forces(Exec(), good.forces, good.particles(), own); },
                      {"bias = 1.0000000000000002"}));
  EXPECT_TRUE(refuses(
      [&] {
        structure_factor_for<double>(system, {{0, own}}, world());
      },
      {"shell_edges", "differs"}));
  changed = system;
  changed.phases[0] = is_last ? -0.0 : 0.0;
  EXPECT_EQ(plan_for<double>(changed, world()).size(), 4);
}

TEST(FourierRanks, ABoxThatOnlyOneRankChangedIsRefused) {
  if (world().size() == 1) GTEST_SKIP() << "one rank agrees with itself";
  const System system = random_system(10, 4);
  const Arrays<double> arrays(system);
  const auto particles = arrays.particles();
  auto plan = plan_for<double>(system, world());
  auto structure = structure_factor_for<double>(system, {}, world());
  if (world().rank() == 1) {
    plan.set_box(Box(5, 5, 2));
    structure.set_box(Exec(), Box(5, 5, 2));
  }
  const std::function<void()> calls[] = {
      [&] { plan.modes(Exec(), arrays.rho, particles); },
      [&] { plan.order_parameter(Exec(), arrays.s, particles); },
      [&] { plan.forces(Exec(), arrays.forces, particles, 1); },
      [&] { plan.mode_forces(Exec(), arrays.forces, particles, arrays.rho); },
      [&] {
        plan.biased_step(Exec(), arrays.forces, arrays.s, particles, HarmonicUmbrella{1, 1});
      },
      [&] { structure.add_frame(Exec(), particles); }};
  for (const auto& call : calls) EXPECT_TRUE(refuses(call, {"box = ((5, 0, 0)", "rank 1 differs"}));
  EXPECT_EQ(numbers(arrays.forces).front(), arrays.poison);
  EXPECT_EQ(structure.frames(), 0);
}

TEST(FourierRanks, ShareALackOfMemory) {
  const System system = random_system(10, 4);
  const Arrays<double> a(system);
  expect_to_share_every_lack_of_memory([&] {
    plan_for<double>(system, world())
        .biased_step(Exec(), a.outputs(), a.s, a.particles(), HarmonicUmbrella{1, 1});
    structure_factor_for<double>(system, {.partial_types = 3}, world())
        .add_frame(Exec(), a.particles());
  });
}

TEST(FourierRanks, ShareAnUnallocatedViewOrAMove) {
  const System system = random_system(10, 4);
  const Arrays<double> a(system);
  using Modes = Kokkos::View<int[2][3]>;
  const Modes modes = is_last_rank() ? Modes() : Modes("modes");
  EXPECT_TRUE(refuses(
      [&] { Plan<double>(Exec(), tilted, modes, {}, Normalization::none, world()); }, {"null"}));
  EXPECT_TRUE(
      refuses([&] { StructureFactor<double>(Exec(), tilted, modes, {}, world()); }, {"null"}));
  auto plan = plan_for<double>(system, world());
  expect_to_share_a_move(plan, {[&] { plan.modes(Exec(), a.rho, a.particles()); },
                                [&] { plan.forces(Exec(), a.forces, a.particles(), 1); }});
  auto structure = structure_factor_for<double>(system, {}, world());
  expect_to_share_a_move(structure, {[&] { structure.add_frame(Exec(), a.particles()); }});
}

TEST(FourierMpi, AOneCallFormMakesOneCollectiveForItsChecks) {
  if (world().size() == 1) return;
  const Kokkos::View<double**> positions("positions", 5, 4);
  const Kokkos::View<double**> out("forces", 5, 3);
  const Particles particles(positions, to_view<double*>(std::vector{1.0}));
  const auto apply = [&](int index) {
    forces(Exec(), out, particles, 1, Box(3, 4, 5), {{0, 0, index}}, {}, Normalization::none,
           Write::overwrite, world());
  };
  EXPECT_EQ(count_collectives([&] { apply(1); }), 1);
  EXPECT_TRUE(refuses([&] { apply(world().rank()); }, {"vectors", "differs"}));
  const std::vector<double> phases(world().rank() == 1 ? 2 : 0);
  EXPECT_TRUE(refuses(
      [&] {
        order_parameter(Exec(), particles, Box(3, 4, 5), {{0, 0, 1}}, phases, Normalization::none,
                        world());
      },
      {"phases.size()", "on rank 1"}));
}

}  // namespace
}  // namespace lamina::test::fourier
