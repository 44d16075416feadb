#include <numbers>

#include "lb/suspension.hpp"

namespace lamina::test {

namespace {

using std::numbers::pi;

/// One step by the plain formulas, and what its streaming gives the walls in all. Without `solids`,
/// the walls are random.
template <class Real>
void expect_the_plain_step(const model::Point& size, const lb::Parameters& parameters,
                           double tolerance,
                           const std::vector<std::array<double, 3>>& solids = {}) {
  lb::Fluid<Real> fluid(Exec(), size_of(size), parameters);
  randomize(fluid);
  const auto label_view = blank_labels(fluid);
  for (const auto& node : solids) fluid.mark(Exec(), label_view, lb::sphere(node, 0.1), 3);
  solids.empty() ? set_random_walls(fluid) : fluid.set_walls(Exec(), label_view);
  fluid.walls(Exec(), label_view);
  const model::Field<std::uint8_t> labels{size, to_vector(label_view)};
  const auto wall_velocity = unflatten<model::Vector>(size, velocity_of(fluid));
  const model::Scheme scheme{1.25, fluid.shear_velocity(), static_cast<int>(parameters.flow),
                             static_cast<int>(parameters.gradient)};

  for (int step = 0; step < 3; ++step) {
    const auto f = unflatten<model::Node>(size, populations_of(fluid));
    auto g = model::stream(f, scheme, fluid.state().offset);
    Numbers on_bodies(18);
    model::for_each_node(size, [&](const model::Point& r) {
      for (int i = 1; i < 19 && labels[r] == 0; ++i) {
        model::Point wall{};
        for (int a = 0; a < 3; ++a) wall[a] = model::modulo(r[a] + model::c[i][a], size[a]);
        if (labels[wall] == 0) continue;
        const double back = g[r][model::opposite(i)] =
            f[r][i] - 6 * model::weight(i) * model::dot(model::c[i], wall_velocity[wall]);
        for (int a = 0; a < 3; ++a)
          on_bodies[6 * (labels[wall] - 1) + a] +=
              (f[r][i] + back - 2 * model::weight(i)) * model::c[i][a];
      }
    });
    EXPECT_LE(largest_difference(wall_forces_of(fluid), on_bodies), 100 * tolerance);
    g = model::collide(g, random_force(size, 2), scheme);
    model::for_each_node(size, [&](const model::Point& r) {
      for (int i = 0; i < 19 && labels[r] != 0; ++i) g[r][i] = model::weight(i);
    });
    fluid.step(Exec());
    EXPECT_LE(largest_difference(populations_of(fluid), flatten(g)), tolerance);
  }
}

TEST(LbWalls, BounceBackAsThePlainFormulaInEveryOrientationAndStorage) {
  for (const auto& [flow, gradient] : orientations()) {
    lb::Parameters parameters{.viscosity = viscosity_of(1.25), .flow = flow, .gradient = gradient};
    expect_the_plain_step<double>({19, 3, 5}, parameters, 1e-15);
    expect_the_plain_step<float>({1, 2, 35}, parameters, 2e-7);
    parameters.shear = lb::linear(0.07);
    parameters.offset = 2.3;
    expect_the_plain_step<float>({5, 18, 7}, parameters, 2e-7);
    parameters.storage = lb::Storage::half;
    expect_the_plain_step<float>({17, 5, 6}, parameters, 4e-5);
  }
}

TEST(LbWalls, LoneSolidNodesAreFoundAtTheEndsOfLongRowsAndOfTheirParts) {
  expect_the_plain_step<double>(
      {130, 6, 6}, {.viscosity = viscosity_of(1.25)}, 1e-15,
      {{63.5, 0.5, 0.5}, {64.5, 3.5, 3.5}, {0.5, 3.5, 0.5}, {129.5, 0.5, 3.5}});
}

TEST(LbWalls, AChannelHasTheExactProfileAndTakesTheWholeForce) {
  constexpr int gap = 8;
  constexpr double force = 1e-6;
  constexpr double speed = 1e-3;
  for (const double omega : {0.6, 1.0, 1.7}) {
    const double viscosity = viscosity_of(omega);
    lb::Fluid<double> fluid(Exec(), {3, gap + 2, 2},
                            {.viscosity = viscosity, .force = {force, 0, 0}});
    const auto labels = blank_labels(fluid);
    const auto velocity = blank_vectors(fluid);
    const lb::Shape lid = lb::plane({0, gap + 1, 0}, {0, -1, 0});
    fluid.mark(Exec(), labels, lb::plane({0, 1, 0}, {0, 1, 0}));
    fluid.mark(Exec(), labels, lid, 2);
    fluid.mark_velocity(Exec(), velocity, lid, {.velocity = {speed, 0, 0}});
    fluid.set_walls(Exec(), labels, velocity);
    fluid.step(Exec(), 6000);
    const auto rows = fluid.plane_averages(Exec(), lb::Axis::y);
    for (int row = 1; row <= gap; ++row) {
      const double y = row - 0.5;
      EXPECT_NEAR(rows[row].velocity[0], force * y * (gap - y) / (2 * viscosity) + speed * y / gap,
                  1e-11);
      EXPECT_EQ(rows[row].fluid_nodes, 6);
    }
    EXPECT_EQ(rows[0].fluid_nodes, 0);
    EXPECT_EQ(fluid.totals(Exec()).fluid_nodes, 6 * gap);
    EXPECT_NEAR(fluid.totals(Exec()).mass, 6 * gap, 1e-11);
    const auto on_walls = fluid.wall_forces(Exec());
    EXPECT_NEAR(on_walls[0].from_fluid[0] + on_walls[1].from_fluid[0], 6 * gap * force, 1e-13);
  }
}

TEST(LbWalls, APipeCarriesPoiseuillesFlux) {
  constexpr double force = 1e-6;
  lb::Fluid<double> fluid(Exec(), {26, 26, 1}, {.viscosity = 0.25, .force = {0, 0, force}});
  const auto labels = blank_labels(fluid);
  fluid.mark(Exec(), labels, lb::outside(lb::cylinder({13, 13, 0}, lb::Axis::z, 12)));
  fluid.set_walls(Exec(), labels);
  fluid.step(Exec(), 1500);
  const lb::Totals totals = fluid.totals(Exec());
  const auto area = static_cast<double>(totals.fluid_nodes);
  EXPECT_NEAR(area, pi * 144, 6);
  const double ratio = totals.momentum[2] / (force * area * area / (8 * pi * 0.25));
  record_figure("flux", ratio);
  EXPECT_NEAR(ratio, 1, 0.03);
}

TEST(LbWalls, TheFlowBetweenTurningCylindersIsCouettes) {
  constexpr double inner = 10;
  constexpr double outer = 22;
  constexpr double spin = 1e-4;
  lb::Fluid<double> fluid(Exec(), {48, 48, 1}, {.viscosity = 0.25});
  const auto labels = blank_labels(fluid);
  const auto velocity = blank_vectors(fluid);
  const lb::Shape rotor = lb::cylinder({24, 24, 0}, lb::Axis::z, inner);
  const lb::Shape cup = lb::outside(lb::cylinder({24, 24, 0}, lb::Axis::z, outer));
  fluid.mark(Exec(), labels, rotor);
  fluid.mark(Exec(), labels, cup, 2);
  fluid.mark_velocity(Exec(), velocity, rotor, {.angular_velocity = {0, 0, spin}});
  fluid.mark_velocity(Exec(), velocity, cup, {.angular_velocity = {0, 0, -spin / 4}});
  fluid.set_walls(Exec(), labels, velocity);
  fluid.step(Exec(), 1000);
  const double b = 1.25 * spin / (1 / (inner * inner) - 1 / (outer * outer));
  double error = 0;
  for (double r = inner + 2; r < outer - 1; r += 1) {
    const double turning = velocity_at(fluid, {24 + 0.6 * r, 24 + 0.8 * r, 0})[1] / 0.6;
    error = std::max(
        error, std::abs(turning - ((spin - b / (inner * inner)) * r + b / r)) / (spin * inner));
  }
  record_figure("error", error);
  // The turning wall's velocity is that of its nodes, half a spacing inside it.
  EXPECT_LT(error, 0.06);
}

TEST(LbWalls, TheDragOnAnArrayOfSpheresIsHasimotos) {
  constexpr double length = 32;
  constexpr double force = 1e-7;
  constexpr double viscosity = 1;
  lb::Fluid<float> fluid(Exec(), {32, 32, 32}, {.viscosity = viscosity, .force = {force, 0, 0}});
  const auto labels = blank_labels(fluid);
  fluid.mark(Exec(), labels, lb::sphere({1.3, 30.1, 16.4}, 7.5));
  fluid.set_walls(Exec(), labels);
  fluid.step(Exec(), 1200);
  const lb::Totals totals = fluid.totals(Exec());
  const double volume = length * length * length;
  const double packing = 1 - static_cast<double>(totals.fluid_nodes) / volume;
  const double radius = std::cbrt(packing * volume * 3 / (4 * pi));
  EXPECT_NEAR(radius, 7.5, 0.03);
  // A pressure gradient would also push the sphere's own volume.
  const double drag = fluid.wall_forces(Exec())[0].from_fluid[0] / (1 - packing);
  const double stokes = 6 * pi * viscosity * radius * totals.momentum[0] / volume;
  const double ratio =
      drag / stokes * (1 - 1.7601 * std::cbrt(packing) + packing - 1.5593 * packing * packing);
  record_figure("drag", ratio);
  EXPECT_NEAR(ratio, 1, 0.03);
}

TEST(LbWalls, ASolidNodeReadsAsItsWallAndThawsAtItsEquilibrium) {
  const model::Point size{5, 4, 3};
  lb::Fluid<double> fluid(Exec(), size_of(size), {.viscosity = 0.1, .kT = 1e-5, .density = 2});
  const auto labels = blank_labels(fluid);
  const auto velocity = blank_vectors(fluid);
  const lb::Shape corner = lb::sphere({0.5, 0.5, 0.5}, 0.1);
  fluid.mark(Exec(), labels, corner, 255);
  fluid.mark_velocity(Exec(), velocity, corner, {.velocity = {0.01, 0.02, -0.03}});
  fluid.set_walls(Exec(), labels, velocity);
  Numbers pdfs = populations_of(fluid);
  std::fill_n(pdfs.begin(), 19, NAN);
  fluid.set_populations(Exec(), node_view<double>(pdfs, fluid.size(), 19));
  fluid.step(Exec(), 3);
  const auto first = [](Numbers field, int count) {
    field.resize(count);
    return field;
  };
  EXPECT_EQ(density_of(fluid)[0], 2);
  EXPECT_EQ(first(velocity_of(fluid), 3), (Numbers{0.01, 0.02, -0.03}));
  EXPECT_EQ(first(stress_of(fluid), 9), Numbers(9));
  EXPECT_EQ(fluid.wall_forces(Exec()).size(), 255U);
  EXPECT_NEAR(fluid.totals(Exec()).mass, 2 * 59, 1e-12);

  Numbers expected = populations_of(fluid);
  for (int i = 0; i < 19; ++i) expected[i] = model::equilibrium(i, 2, {0.01, 0.02, -0.03});
  fluid.clear_walls(Exec());
  EXPECT_LE(largest_difference(populations_of(fluid), expected), 1e-15);
  EXPECT_TRUE(fluid.wall_forces(Exec()).empty());
}

TEST(LbWalls, BadOnesAreRefusedAndTheOldOnesStay) {
  const lb::Size size{4, 5, 3};
  lb::Fluid<float> fluid(Exec(), size, {.viscosity = 0.1});
  set_random_walls(fluid);
  fluid.step(Exec(), 2);
  const Numbers before = velocity_of(fluid);
  const auto with_label = [&](double label) {
    Numbers labels(60);
    labels[3 * 5 * 2 + 3 * 4 + 1] = label;
    return to_view<std::int64_t***>(labels, 4, 5, 3);
  };
  for (const double label : {-1.0, 256.0, 0x1p32})
    EXPECT_TRUE(
        refuses([&] { fluid.set_walls(Exec(), with_label(label)); }, {"(2, 4, 1)", "label"}));
  for (const double speed : {0.4, double{NAN}}) {
    EXPECT_TRUE(refuses(
        [&] {
          fluid.set_walls(Exec(), with_label(1), node_view<float>(Numbers(180, speed), size, 3));
        },
        {"(2, 4, 1)", "velocity"}));
  }
  EXPECT_TRUE(refuses([&] { fluid.set_walls(Exec(), Kokkos::View<int***>("labels", 4, 3, 5)); },
                      {"labels.extents"}));
  EXPECT_TRUE(refuses([&] { fluid.set_shear(lb::linear(0.01)); }, {"no solid"}));
  EXPECT_TRUE(refuses(
      [&] {
        fluid.import_state(Exec(), node_view<float>(Numbers(60 * 19), size, 19), {.offset = 0.5});
      },
      {"no solid"}));
  fluid.set_shear([](double time) { return lb::Motion{1e-3 * time * time, 2e-3 * time}; });
  EXPECT_TRUE(refuses([&] { fluid.step(Exec()); }, {"no solid"}));
  EXPECT_EQ(velocity_of(fluid), before);

  lb::Fluid<float> displaced(Exec(), size, {.viscosity = 0.1, .offset = 1});
  EXPECT_TRUE(refuses([&] { displaced.set_walls(Exec(), with_label(1)); }, {"offset", "no solid"}));
  EXPECT_TRUE(
      refuses([&] { fluid.mark(Exec(), with_label(0), lb::sphere({}, 1), 256); }, {"label"}));
  EXPECT_TRUE(refuses([] { lb::sphere({}, -1); }, {"radius"}));
  EXPECT_TRUE(refuses([] { lb::plane({}, {}); }, {"normal"}));
}

TEST(LbWalls, AtRestTakeTwoBytesANodeAndStepsOnlyLaunch) {
  const Exec exec = separate_instance();
  lb::Fluid<float> fluid(Exec(), {64, 64, 64}, {.viscosity = 0.1});
  const Index plain = fluid.bytes();
  set_random_walls(fluid, false);
  EXPECT_LT(fluid.bytes() - plain, 2.2 * 64 * 64 * 64);
  EXPECT_TRUE(only_launches(exec, [&] { fluid.step(exec, 5); }));
  exec.fence();
}

}  // namespace

}  // namespace lamina::test
