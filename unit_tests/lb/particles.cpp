#include <numbers>
#include <set>

#include "lb/suspension.hpp"

namespace lamina::test {

namespace {

/// Of the stored state and the particles.
template <class Real>
Numbers momentum_of(const lb::Fluid<Real>& fluid, const Swarm& swarm) {
  Numbers total(3);
  const Numbers stored = deviations_of(fluid);
  for (std::size_t k = 0; k < 3 * stored.size(); ++k)
    total[k % 3] += stored[k / 3] * model::c[k / 3 % 19][k % 3];
  for (std::size_t k = 0; k < swarm.velocities.size(); ++k)
    total[k % 3] += swarm.masses[k / 3] * swarm.velocities[k];
  return total;
}

TEST(LbParticles, ConserveMomentumWithTheFluid) {
  for (const auto& [flow, gradient] : orientations()) {
    lb::Fluid<double> fluid(Exec(), {7, 5, 18},
                            {.viscosity = 0.1, .flow = flow, .gradient = gradient, .kT = 1e-4});
    Swarm swarm = random_swarm(50);
    swarm.forces.assign(150, 0);
    const Numbers before = momentum_of(fluid, swarm);
    for (int step = 0; step < 20; ++step) swarm.step(fluid);
    EXPECT_LE(largest_difference(momentum_of(fluid, swarm), before), 1e-14);
  }
}

TEST(LbParticles, FeelTheShearOfAnyImageInEveryOrientation) {
  const lb::Size size{6, 8, 19};
  for (const auto& [flow, gradient] : orientations()) {
    lb::Fluid<double> fluid(Exec(), size,
                            {.viscosity = 0.2,
                             .shear = lb::linear(0.04),
                             .offset = 3.3,
                             .flow = flow,
                             .gradient = gradient});
    fluid.initialize_steady_shear(Exec());
    const Numbers positions = random_swarm(100).positions;
    Numbers expected(positions.size());
    const auto up = static_cast<int>(gradient);
    for (std::size_t k = 0; k < positions.size(); k += 3)
      expected[k + static_cast<int>(flow)] =
          0.04 * (positions[k + up] / static_cast<double>(size[up]) - 0.5);
    EXPECT_LE(largest_difference(velocity_at(fluid, positions), expected), 1e-9);
  }
}

TEST(LbParticles, OneThatMovesWithTheShearCrossesThePlaneWithoutDrag) {
  lb::Fluid<double> fluid(Exec(), {6, 16, 4},
                          {.viscosity = 1.0 / 6, .shear = lb::linear(0.05), .offset = 0.3});
  fluid.initialize_steady_shear(Exec());
  Swarm swarm = alike(1, 1, INFINITY, 2);
  for (int step = 0; step < 60; ++step) {
    const double height = 14.1 + 0.07 * step;
    swarm.positions[1] = height;
    swarm.velocities[0] = 0.05 * (height / 16 - 0.5);
    swarm.step(fluid);
    ASSERT_LE(largest_difference(swarm.drags, Numbers(3)), 1e-9) << height;
  }
}

TEST(LbParticles, SpreadForcesAreTheAdjointOfTheVelocityAndLastOneStep) {
  const lb::Size size{7, 5, 6};
  const auto make = [&] {
    return lb::Fluid<double>(Exec(), size, {.viscosity = 0.1, .offset = 2.4});
  };
  const Swarm swarm = random_swarm(30);
  auto pushed = make();
  for (const auto& part : {swarm.chosen({0, 1}), swarm.chosen({}), swarm})
    pushed.spread_forces(Exec(), vectors_view(part.positions), vectors_view(part.forces));
  pushed.step(Exec());
  const Numbers gained = deviations_of(pushed);

  auto flowing = make();
  randomize(flowing);
  const Numbers u = velocity_of(flowing);
  double on_nodes = 0;
  for (std::size_t k = 0; k < 3 * gained.size(); ++k)
    on_nodes += gained[k / 3] * model::c[k / 3 % 19][k % 3] * u[k / 57 * 3 + k % 3];
  const Numbers felt = velocity_at(flowing, swarm.positions);
  double on_points = 0;
  for (std::size_t k = 0; k < felt.size(); ++k)
    on_points += (k < 6 ? 2 : 1) * felt[k] * swarm.forces[k];
  EXPECT_NEAR(on_nodes, on_points, 1e-16);

  const auto momentum = pushed.totals(Exec()).momentum;
  pushed.step(Exec(), 2);
  EXPECT_NEAR(pushed.totals(Exec()).momentum[2], momentum[2], 1e-16);
}

/// Of a particle a quarter of a spacing from a node, in a periodic cube.
double mobility_of(double friction, double viscosity, double length) {
  return 1 / friction + 1 / (15.3 * viscosity) -
         2.837 / (6 * std::numbers::pi * viscosity * length);
}

TEST(LbParticles, OneThatIsPulledHasTheMobilityOfItsFrictionAndItsFlow) {
  constexpr double pull = 1e-7;
  for (const auto& [friction, omega] : {std::pair(0.5, 1.0), {20.0, 1.4}, {5.0, 0.6}}) {
    lb::Fluid<double> fluid(Exec(), {10, 10, 10},
                            {.viscosity = viscosity_of(omega), .force = {-pull / 1000, 0, 0}});
    Swarm swarm{{3.75, 3.75, 3.75}, {0, 0, 0}, {pull, 0, 0}, {1}, {friction}};
    double speed = 0;
    for (int step = 0; step < 600; ++step) {
      const double before = swarm.velocities[0];
      swarm.step(fluid);
      speed = (before + swarm.velocities[0]) / 2;
    }
    const double relative = speed - fluid.totals(Exec()).momentum[0] / 1000;
    EXPECT_NEAR(relative / pull / mobility_of(friction, viscosity_of(omega), 10), 1, 0.01);
  }
}

TEST(LbParticles, DiluteOnesHaveTheFluidsTemperatureAtThePlaneToo) {
  constexpr double kT = 1e-4;
  constexpr double mass = 2;
  constexpr double shear = 0.002;
  for (const double friction : {0.5, 8.0}) {
    lb::Fluid<float> fluid(
        Exec(), {32, 8, 32},
        {.viscosity = 1.0 / 6, .shear = lb::linear(shear), .offset = 0.2, .kT = kT});
    fluid.initialize_steady_shear(Exec());
    Swarm swarm = alike(100, 32, mass, friction);
    std::array<double, 2> energy{};
    std::array<double, 2> count{};
    for (int step = 0; step < 2500; ++step) {
      swarm.step(fluid);
      for (std::size_t k = 0; step >= 100 && k < swarm.velocities.size(); ++k) {
        const double laps = swarm.positions[k / 3 * 3 + 1] / 8;
        const double peculiar = swarm.velocities[k] - (k % 3 == 0 ? shear * (laps - 0.5) : 0);
        const int is_at_plane = std::abs(laps - std::round(laps)) < 1.0 / 8 ? 1 : 0;
        energy[is_at_plane] += mass * peculiar * peculiar;
        ++count[is_at_plane];
      }
    }
    for (const int place : {0, 1}) {
      record_figure("temperature_" + std::to_string(friction) + (place == 0 ? "_bulk" : "_plane"),
                    energy[place] / count[place] / kT);
      EXPECT_NEAR(energy[place] / count[place] / kT, 1, 0.02) << friction << ' ' << place;
    }
  }
}

TEST(LbParticles, DiffuseAsTheirMobilitySays) {
  constexpr double kT = 1e-4;
  constexpr int lag = 100;
  constexpr int lags = 80;
  lb::Fluid<float> fluid(Exec(), {16, 16, 16}, {.viscosity = 0.5, .kT = kT});
  Swarm swarm = alike(64, 16, 1, 8);
  // The mobility depends on the place in a cell, so the path is that of a particle that is put
  // back.
  for (double& coordinate : swarm.positions) coordinate = std::floor(coordinate) + 0.75;
  const Numbers places = swarm.positions;
  std::vector<Numbers> paths{Numbers(places.size())};
  for (int step = 0; step < lag * lags; ++step) {
    if (step % lag == 0) paths.push_back(paths.back());
    swarm.step(fluid);
    for (std::size_t k = 0; k < places.size(); ++k) paths.back()[k] += swarm.velocities[k];
    swarm.positions = places;
  }
  const auto mean_square = [&](int apart) {
    double sum = 0;
    for (int t = 1; t + apart <= lags; ++t) {
      for (std::size_t k = 0; k < places.size(); ++k)
        sum += std::pow(paths[t + apart][k] - paths[t][k], 2);
    }
    return sum / (lags - apart) / static_cast<double>(places.size());
  };
  const double ratio =
      (mean_square(2) - mean_square(1)) / (2 * lag) / (kT * mobility_of(8, 0.5, 16));
  record_figure("diffusion", ratio);
  EXPECT_NEAR(ratio, 1, 0.05);
}

TEST(LbParticles, TheirOrderAndTheThreadsChangeNoBit) {
  // Enough of both for the particles to be sorted, if they come together.
  const lb::Size size{75, 74, 73};
  const Swarm swarm = random_swarm(21000, 0.1);
  std::vector<std::size_t> order(swarm.masses.size());
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), std::mt19937(1));
  const auto run = [&](Swarm moved) {
    lb::Fluid<float> fluid(
        Exec(), size, {.viscosity = 0.1, .shear = lb::linear(0.03), .offset = 0.4, .kT = 1e-5});
    set_random_walls(fluid, true, 0.01);
    for (int step = 0; step < 2; ++step) moved.step(fluid);
    const Numbers all = velocity_at(fluid, moved.positions);
    const Numbers few =
        velocity_at(fluid, {moved.positions.begin(), moved.positions.begin() + 300});
    EXPECT_TRUE(std::equal(few.begin(), few.end(), all.begin()));
    return std::tuple(moved, velocity_of(fluid), wall_forces_of(fluid));
  };
  const auto [first, first_flow, first_forces] = run(swarm);
  const auto [second, second_flow, second_forces] = run(swarm.chosen(order));
  EXPECT_EQ(largest_difference(second.drags, first.chosen(order).drags), 0);
  EXPECT_EQ(largest_difference(second_flow, first_flow), 0);
  EXPECT_EQ(second_forces, first_forces);
}

TEST(LbParticles, ComeInAnyPrecisionAndLayoutAndTheirStepOnlyLaunches) {
  const Numbers values = random_floats({20, 1, 1}, 8, 0.0625, 3);
  const auto run = [&]<class Given>(const Exec& exec, Given /*precision*/, lb::Storage storage) {
    lb::Fluid<float> fluid(exec, {9, 4, 5},
                           {.viscosity = 0.1, .kT = 1e-5, .density = 3, .storage = storage});
    const auto table = to_view<Given**>(values, 20, 8);
    const Kokkos::View<float**, Kokkos::LayoutLeft> drags("drags", 20, 3);
    const lb::Particles<> particles{
        .positions = Kokkos::subview(table, Kokkos::ALL, std::pair(0, 3)),
        .velocities = Kokkos::subview(table, Kokkos::ALL, std::pair(4, 7)),
        .masses = 2,
        .friction = 0.1};
    Kokkos::fence();
    fluid.coupled_step(exec, drags, particles);
    EXPECT_TRUE(only_launches(exec, [&] { fluid.coupled_step(exec, drags, particles); }));
    exec.fence();
    return numbers_in(drags);
  };
  const Numbers plain = run(Exec(), float{}, lb::Storage::full);
  EXPECT_EQ(run(separate_instance(), double{}, lb::Storage::full), plain);
  EXPECT_LE(largest_difference(run(Exec(), float{}, lb::Storage::half), plain), 1e-5);
}

TEST(LbParticles, ABadOneIsLeftOutAndReportedOnce) {
  const auto make = [] {
    return lb::Fluid<double>(Exec(), {5, 4, 3},
                             {.viscosity = 0.1, .shear = lb::linear(0.02), .offset = 0.3});
  };
  auto without = make();
  random_swarm(3).chosen({0, 2}).step(without);
  const auto expect_report = [&](Numbers Swarm::*array, double value, std::string_view word) {
    Swarm swarm = random_swarm(3);
    (swarm.*array)[(swarm.*array).size() / 2] = value;
    auto fluid = make();
    EXPECT_TRUE(refuses(
        [&] {
          swarm.step(fluid);
          fluid.totals(Exec());
        },
        {"= 1:", word}));
    EXPECT_EQ(deviations_of(fluid), deviations_of(without)) << word;
  };
  for (const double value : {double{NAN}, -double{INFINITY}}) {
    expect_report(&Swarm::positions, value, "position");
    expect_report(&Swarm::velocities, value, "velocity");
    expect_report(&Swarm::forces, value, "force");
    expect_report(&Swarm::masses, value, "mass");
    expect_report(&Swarm::friction, value, "friction");
  }
  expect_report(&Swarm::positions, 1e300, "position");
  expect_report(&Swarm::velocities, 1e30, "over 4 times");
  expect_report(&Swarm::masses, 0, "mass");
  expect_report(&Swarm::friction, -1e-9, "friction");

  auto fluid = make();
  const auto x = vectors_view({1, 2, 3});
  const auto drags = vectors_view({0, 0, 0});
  EXPECT_TRUE(refuses(
      [&] {
        velocity_at(fluid, {0, NAN, 0});
        fluid.totals(Exec());
      },
      {"position"}));
  EXPECT_TRUE(refuses(
      [&] {
        fluid.spread_forces(Exec(), x, vectors_view({0, INFINITY, 0}));
        fluid.totals(Exec());
      },
      {"force"}));
  EXPECT_TRUE(refuses(
      [&] {
        fluid.coupled_step(Exec(), drags,
                           {.positions = x, .velocities = x, .masses = 1, .friction = -1});
      },
      {"friction = -1"}));
  EXPECT_TRUE(refuses(
      [&] {
        fluid.coupled_step(Exec(), drags,
                           {.positions = x, .velocities = {}, .masses = 1, .friction = 1});
      },
      {"velocities"}));
  EXPECT_TRUE(refuses(
      [&] {
        fluid.coupled_step(Exec(), x,
                           {.positions = x, .velocities = drags, .masses = 1, .friction = 1});
      },
      {"drags", "positions"}));
  EXPECT_TRUE(refuses([&] { fluid.spread_forces(Exec(), x, vectors_view(Numbers(6))); },
                      {"forces.extents"}));
  EXPECT_EQ(fluid.state().step, 0);
}

TEST(LbParticles, TheirNoiseHasTheSameComponentsInEveryOrientation) {
  std::set<Numbers> kicks;
  for (const auto& [flow, gradient] : orientations()) {
    lb::Fluid<double> fluid(Exec(), {4, 4, 4},
                            {.viscosity = 0.1, .flow = flow, .gradient = gradient, .kT = 1e-4});
    Swarm swarm{{0.5, 0.5, 0.5}, {0, 0, 0}, {0, 0, 0}, {1}, {1}};
    swarm.step(fluid);
    kicks.insert(swarm.velocities);
  }
  EXPECT_EQ(kicks.size(), 1U);
}

TEST(LbParticles, WaitingForcesKeepTheStateFromBeingExportedOrReplaced) {
  lb::Fluid<double> fluid(Exec(), {2, 2, 2}, {.viscosity = 0.1});
  const Kokkos::View<double****> deviations("deviations", 2, 2, 2, lb::directions);
  const lb::State state = fluid.export_state(Exec(), deviations);
  fluid.spread_forces(Exec(), vectors_view({1, 1, 1}), vectors_view({1e-3, 0, 0}));
  EXPECT_TRUE(refuses([&] { fluid.export_state(Exec(), deviations); }, {"waiting"}));
  EXPECT_TRUE(refuses([&] { fluid.import_state(Exec(), deviations, state); }, {"waiting"}));
}

TEST(LbParticles, ACrowdBeyondTheLimitIsNoticed) {
  const auto kind_after = [](int steps, Swarm swarm) {
    lb::Fluid<double> fluid(Exec(), {8, 8, 8}, {.viscosity = 0.1, .kT = 1e-6});
    return kind_thrown_by([&] {
      for (int step = 0; step < steps; ++step) swarm.step(fluid);
      fluid.totals(Exec());
    });
  };
  EXPECT_EQ(kind_after(100, alike(2048, 8, 5, 0.25)), std::nullopt);
  EXPECT_EQ(kind_after(100, alike(1, 8, INFINITY, 1e9)), std::nullopt);
  EXPECT_EQ(kind_after(1, alike(2048, 8, 5, 0.7)), ErrorKind::blow_up);
  EXPECT_EQ(kind_after(1, alike(1000, 0.01, 5, 1)), ErrorKind::blow_up);
  EXPECT_EQ(kind_after(1, alike(40, 0.01, 5, 1)), ErrorKind::blow_up);

  // In fixed point these would add up to exactly one lap.
  lb::Fluid<double> fluid(Exec(), {4, 4, 4}, {.viscosity = 0.1});
  fluid.spread_forces(Exec(), vectors_view(Numbers(3 * 512, 0.5)),
                      vectors_view(Numbers(3 * 512, 2)));
  fluid.step(Exec());
  EXPECT_EQ(kind_thrown_by([&] { fluid.totals(Exec()); }), ErrorKind::blow_up);
}

}  // namespace

}  // namespace lamina::test
