// The Fluid against the plain formulas, and its checkpoints and errors.
#include "lb/support.hpp"

namespace lamina::test {
namespace {

/// A Fluid and the reference side by side, from random populations and forces.
template <class Real>
class Twins {
 public:
  Twins(const model::Point& size, const lb::Parameters& parameters)
      : fluid(Exec(), size_of(size), parameters),
        scheme_{lb::omega_of_viscosity(parameters.viscosity), 0, static_cast<int>(parameters.flow),
                static_cast<int>(parameters.gradient)},
        offset_(parameters.offset),
        f_(random_populations(size, 1)),
        force_(random_force(size, 2)) {
    randomize(fluid);
    for (model::Vector& node : force_.nodes) {
      for (int a = 0; a < 3; ++a) node[a] += parameters.force[a];
    }
  }

  /// The reference moves the image by `distance` and collides with `velocity`.
  void step(double distance, double velocity) {
    fluid.step(Exec());
    scheme_.shear_velocity = velocity;
    f_ = model::collide(model::stream(f_, scheme_, offset_), force_, scheme_);
    offset_ += distance;
  }

  void expect_alike(double tolerance) const {
    EXPECT_NEAR(fluid.state().offset, offset_, 1e-13);
    EXPECT_LE(largest_difference(populations_of(fluid), flatten(f_)), tolerance);
    const auto g = model::stream(f_, scheme_, offset_);
    Numbers density, velocity, stress;
    model::for_each_node(g.size, [&](const model::Point& r) {
      density.push_back(model::density(g[r]));
      for (const double u : model::velocity(g[r], force_[r])) velocity.push_back(u);
      for (int k = 0; k < 9; ++k)
        stress.push_back(model::stress(g[r], force_[r], scheme_.omega, k / 3, k % 3));
    });
    EXPECT_LE(largest_difference(density_of(fluid), density), 3 * tolerance);
    EXPECT_LE(largest_difference(velocity_of(fluid), velocity), tolerance);
    EXPECT_LE(largest_difference(stress_of(fluid), stress), tolerance);
  }

  /// Compares at the start and after each of a few steps, so after odd and even counts.
  void expect_alike_in_linear_shear(double tolerance) {
    const double velocity = fluid.shear_velocity();
    expect_alike(tolerance);
    for (int n = 0; n < 3; ++n) {
      step(velocity, velocity);
      expect_alike(tolerance);
    }
  }

  lb::Fluid<Real> fluid;

 private:
  model::Scheme scheme_;
  double offset_;
  model::Field<model::Node> f_;
  model::Field<model::Vector> force_;
};

lb::Parameters sheared(double offset = 1.9) {
  return {
      .viscosity = 0.06, .shear = lb::linear(0.07), .offset = offset, .force = {1e-4, -2e-4, 3e-4}};
}

TEST(LbFluid, MatchesTheFormulasForEverySizeAndOrientation) {
  for (const model::Point& size :
       {model::Point{1, 1, 1}, {2, 1, 9}, {17, 3, 2}, {3, 16, 4}, {1, 2, 33}}) {
    for (const auto& [flow, gradient] : orientations()) {
      SCOPED_TRACE(::testing::PrintToString(
          std::tuple(size, static_cast<int>(flow), static_cast<int>(gradient))));
      lb::Parameters parameters = sheared();
      parameters.flow = flow;
      parameters.gradient = gradient;
      Twins<double>(size, parameters).expect_alike_in_linear_shear(2e-15);
      Twins<float>(size, parameters).expect_alike_in_linear_shear(1e-7);
      parameters.storage = lb::Storage::half;
      Twins<float>(size, parameters).expect_alike_in_linear_shear(1e-4);
    }
  }
}

TEST(LbFluid, TakesLongRowsAndAnotherRestDensity) {
  lb::Parameters parameters = sheared(700.5);
  parameters.density = 0.75;
  Twins<float>({1041, 2, 1}, parameters).expect_alike_in_linear_shear(3e-7);
}

TEST(LbFluid, TakesAnyOffset) {
  for (const double offset : {28.999999999999996, 28.999998, -0.3, 64.3, -1e-20, -1e6 - 0.5}) {
    SCOPED_TRACE(offset);
    Twins<double> twins({64, 2, 1}, sheared(offset));
    twins.expect_alike(2e-15);
    Twins<float> single({64, 2, 1}, {.viscosity = 0.1, .offset = offset});
    single.expect_alike_in_linear_shear(1e-7);
  }
}

TEST(LbFluid, ShearStartsStopsReversesAndChangesWithAContinuousOffset) {
  Twins<double> twins({5, 4, 2}, {.viscosity = 0.2, .offset = 0.9});
  const auto follow = [&](const lb::Shear& shear, const auto& displacement, const auto& velocity) {
    twins.fluid.set_shear(shear);
    for (int t = 0; t < 3; ++t) twins.step(displacement(t + 1) - displacement(t), velocity(t + 1));
    twins.expect_alike(2e-15);
    EXPECT_NEAR(twins.fluid.shear_velocity(), velocity(3), 1e-16);
  };
  for (const double v : {0.1, 0.0, -0.2}) {
    follow(
        v == 0 ? lb::no_shear() : lb::linear(v), [=](int t) { return v * t; },
        [=](int) { return v; });
  }
  follow(
      lb::oscillatory(0.5, 0.3), [](int t) { return 0.5 * std::sin(0.3 * t); },
      [](int t) { return 0.15 * std::cos(0.3 * t); });
  follow(
      [](double t) {
        return lb::Motion{40 + 0.01 * t * t, 0.02 * t};
      },
      [](int t) { return (40 + 0.01 * t * t) - 40; }, [](int t) { return 0.02 * t; });
}

TEST(LbFluid, StartsFromFieldsAndFeelsEachForceAtOnce) {
  const lb::Size size{3, 4, 5};
  const Exec exec;
  lb::Fluid<double> fluid(exec, size, {.viscosity = 0.1, .flow = lb::Axis::z, .density = 2});
  Numbers density = random_floats({3, 4, 5}, 1, 0.1, 7);
  for (double& value : density) value += 2;
  const Numbers velocity = random_floats({3, 4, 5}, 3, 0.05, 8);
  fluid.initialize(exec, to_view<double***>(density, 3, 4, 5),
                   node_view<double>(velocity, size, 3));
  Numbers expected;
  for (std::size_t n = 0; n < density.size(); ++n) {
    for (int i = 0; i < 19; ++i) {
      expected.push_back(model::equilibrium(
          i, density[n], {velocity[3 * n], velocity[3 * n + 1], velocity[3 * n + 2]}));
    }
  }
  EXPECT_LE(largest_difference(populations_of(fluid), expected), 1e-15);

  const double start = fluid.totals(exec).momentum[0];
  fluid.set_force({1e-3, 0, 0});
  fluid.set_force_field(exec, node_view<double>(Numbers(180, 2e-3), size, 3));
  fluid.step(exec, 2);
  fluid.clear_force_field();
  fluid.step(exec, 3);
  EXPECT_NEAR(fluid.totals(exec).momentum[0] - start, 60 * (2 * 3e-3 + 3.5 * 1e-3), 1e-13);
}

template <class Real>
void expect_averages_of_the_fields(const lb::Size& size, const lb::Parameters& parameters) {
  lb::Fluid<Real> fluid(Exec(), size, parameters);
  randomize(fluid);
  fluid.step(Exec());
  const Numbers density = density_of(fluid);
  const Numbers velocity = velocity_of(fluid);
  const Numbers stress = stress_of(fluid);
  const auto mean = [&](const Numbers& field, const lb::Box& box, int components, int k) {
    const Numbers part = cut(field, size, box);
    double sum = 0;
    for (std::size_t i = k; i < part.size(); i += components) sum += part[i];
    return sum * components / static_cast<double>(part.size());
  };
  const double tolerance = 20 * rounding<Real>;
  for (int axis = 0; axis < 3; ++axis) {
    const auto averages = fluid.plane_averages(Exec(), static_cast<lb::Axis>(axis));
    ASSERT_EQ(std::ssize(averages), size[axis]);
    lb::Box plane{{}, size};
    plane.extent[axis] = 1;
    for (const lb::PlaneAverage& average : averages) {
      EXPECT_NEAR(average.density, mean(density, plane, 1, 0), tolerance);
      for (int k = 0; k < 3; ++k)
        EXPECT_NEAR(average.velocity[k], mean(velocity, plane, 3, k), tolerance);
      for (int k = 0; k < 9; ++k)
        EXPECT_NEAR(average.stress[k / 3][k % 3], mean(stress, plane, 9, k), tolerance);
      ++plane.origin[axis];
    }
  }
  const lb::Totals totals = fluid.totals(Exec());
  const auto nodes = static_cast<double>(density.size());
  Numbers momentum = velocity;
  for (std::size_t i = 0; i < momentum.size(); ++i) momentum[i] *= density[i / 3];
  EXPECT_NEAR(totals.mass / nodes, mean(density, {{}, size}, 1, 0), 10 * tolerance);
  for (int k = 0; k < 3; ++k)
    EXPECT_NEAR(totals.momentum[k] / nodes, mean(momentum, {{}, size}, 3, k), tolerance);
  for (int k = 0; k < 9; ++k)
    EXPECT_NEAR(totals.stress[k / 3][k % 3], mean(stress, {{}, size}, 9, k), tolerance);
}

TEST(LbFluid, AveragesAndTotalsAreThoseOfTheFields) {
  lb::Parameters parameters = sheared();
  expect_averages_of_the_fields<double>({19, 18, 17}, parameters);
  parameters.gradient = lb::Axis::z;
  parameters.storage = lb::Storage::half;
  expect_averages_of_the_fields<float>({3, 21, 1}, parameters);
}

template <class Real>
void expect_exact_resumption(lb::Storage storage, Index steps) {
  const Exec exec;
  const lb::Size size{19, 4, 3};
  lb::Parameters parameters = sheared();
  parameters.kT = 1e-5;
  parameters.seed = 42;
  parameters.storage = storage;
  lb::Fluid<Real> first(exec, size, parameters);
  randomize(first);
  first.step(exec, 2);
  parameters.shear = lb::oscillatory(1.5, 0.1);
  first.set_shear(parameters.shear);
  first.step(exec, steps);
  const Kokkos::View<Real****, Kokkos::LayoutLeft> saved("saved", 19, 4, 3, 19);
  const lb::State state = first.export_state(exec, saved);

  parameters.seed = 0;
  parameters.offset = 0;
  lb::Fluid<Real> second(exec, size, parameters);
  randomize(second);
  second.import_state(exec, saved, state);
  for (lb::Fluid<Real>* fluid : {&first, &second}) fluid->step(exec, 5);
  EXPECT_EQ(deviations_of(second), deviations_of(first));
  EXPECT_EQ(second.state().offset, first.state().offset);
  EXPECT_EQ(second.state().step, steps + 7);
}

TEST(LbFluid, AResumedRunContinuesBitForBit) {
  for (const Index steps : {3, 4}) {
    expect_exact_resumption<double>(lb::Storage::full, steps);
    expect_exact_resumption<float>(lb::Storage::full, steps);
    expect_exact_resumption<float>(lb::Storage::half, steps);
  }
}

TEST(LbFluid, ATranslatedFluidHasTheSameBits) {
  // Moving by one node along the rows puts every node into another lane.
  const auto translated = [](Numbers field) {
    std::rotate(field.begin(), field.begin() + 3 * 2 * 19, field.end());
    return field;
  };
  const Numbers start = flatten(random_populations({19, 3, 2}, 6));
  for (const lb::Storage storage : {lb::Storage::full, lb::Storage::half}) {
    const auto run = [&](const Numbers& pdfs) {
      lb::Parameters parameters = sheared();
      parameters.storage = storage;
      lb::Fluid<float> fluid(Exec(), {19, 3, 2}, parameters);
      fluid.set_populations(Exec(), node_view<float>(pdfs, fluid.size(), 19));
      fluid.step(Exec(), 9);
      return deviations_of(fluid);
    };
    EXPECT_EQ(largest_difference(run(translated(start)), translated(run(start))), 0);
  }
}

TEST(LbFluid, NoiseDependsOnTheSeedAndNotOnTheBackend) {
  lb::Parameters parameters{.viscosity = 0.1, .kT = 1e-4, .seed = 5};
  const auto run = [&] {
    lb::Fluid<double> fluid(Exec(), {9, 4, 3}, parameters);
    fluid.step(Exec(), 2);
    return deviations_of(fluid);
  };
  lb::Fluid<double, HostExec> on_host(HostExec(), {9, 4, 3}, parameters);
  on_host.step(HostExec(), 2);
  const Kokkos::View<double****, Kokkos::LayoutRight, Kokkos::HostSpace> host("host", 9, 4, 3, 19);
  on_host.export_state(HostExec(), host);
  EXPECT_LE(largest_difference(run(), numbers_in(host)), 1e-16);
  parameters.seed += std::uint64_t{1} << 40;
  EXPECT_GT(largest_difference(run(), numbers_in(host)), 1e-3);
}

TEST(LbFluid, AStepIsOneLaunchAndReadOutsDoNotWait) {
  const Exec exec = separate_instance();
  lb::Fluid<float> fluid(exec, {8, 8, 8}, sheared());
  const Kokkos::View<float****> velocity("velocity", 8, 8, 8, 3);
  EXPECT_EQ(record(exec, [&] { fluid.step(exec, 5); }).kernels.size(), 5U);
  EXPECT_TRUE(only_launches(exec, [&] {
    fluid.step(exec);
    fluid.velocity(exec, velocity);
    fluid.initialize_steady_shear(exec);
  }));
}

TEST(LbFluid, HoldsOneCopyOfThePopulations) {
  lb::Fluid<float> fluid(Exec(), {32, 256, 32}, sheared());
  constexpr Index nodes = 32 * 256 * 32;
  const Index plain = fluid.bytes();
  EXPECT_LE(plain, 77 * nodes);
  fluid.set_force_field(Exec(), Kokkos::View<float****>("force", 32, 256, 32, 3));
  EXPECT_NEAR(static_cast<double>(fluid.bytes() - plain) / nodes, 12, 0.01);
}

TEST(LbFluid, HoldsMoreThan2To31Populations) {
  if (std::is_same_v<Exec, HostExec>) GTEST_SKIP() << "needs 4.5 GB, so it runs on devices only";
  const auto profile = [](const lb::Size& size) {
    lb::Fluid<float> fluid(
        Exec(), size, {.viscosity = 0.1, .shear = lb::linear(0.2), .storage = lb::Storage::half});
    fluid.initialize_steady_shear(Exec());
    fluid.step(Exec(), 3);
    Numbers figures;
    for (const lb::PlaneAverage& row : fluid.plane_averages(Exec(), lb::Axis::y)) {
      figures.insert(figures.end(),
                     {row.density, row.velocity[0], row.velocity[2], row.stress[0][1]});
    }
    return figures;
  };
  EXPECT_LE(largest_difference(profile({2720, 16, 2720}), profile({2, 16, 2})), 1e-9);
}

TEST(LbFluid, MayBeEmpty) {
  lb::Fluid<float> fluid(Exec(), {0, 3, 2}, sheared());
  fluid.initialize_steady_shear(Exec());
  fluid.step(Exec(), 2);
  EXPECT_EQ(fluid.totals(Exec()).mass, 0);
  EXPECT_TRUE(velocity_of(fluid).empty());
}

TEST(LbFluid, RefusesBadParametersByName) {
  const auto with = [](const lb::Parameters& parameters, const lb::Size& size = {4, 4, 4}) {
    return [=] { lb::Fluid<float>(Exec(), size, parameters); };
  };
  EXPECT_TRUE(refuses(with({}), {"lamina::lb::Fluid", "viscosity = 0"}));
  EXPECT_TRUE(refuses(with({.viscosity = std::nan("")}), {"viscosity = nan"}));
  EXPECT_TRUE(refuses(with({.viscosity = 1e-12}), {"viscosity = 1e-12"}));
  EXPECT_TRUE(refuses(with({.viscosity = 1, .offset = INFINITY}), {"offset = inf"}));
  EXPECT_TRUE(refuses(with({.viscosity = 1, .gradient = lb::Axis::x}), {"flow = x", "gradient"}));
  EXPECT_TRUE(refuses(with({.viscosity = 1, .force = {1e300, 0, 0}}), {"force = (1e+300"}));
  EXPECT_TRUE(refuses(with({.viscosity = 1, .kT = -1}), {"kT = -1"}));
  EXPECT_TRUE(refuses(with({.viscosity = 1, .density = 0}), {"density = 0"}));
  EXPECT_TRUE(refuses(with({.viscosity = 1}, {4, -1, 4}), {"size = (4, -1, 4)"}));
  EXPECT_TRUE(refuses(with({.viscosity = 1}, {2048, 2048, 512}), {"size = (2048, 2048, 512)"}));
  EXPECT_TRUE(
      refuses([] { lb::Fluid<double>(Exec(), {}, {.viscosity = 1, .storage = lb::Storage::half}); },
              {"storage = half"}));
  EXPECT_TRUE(refuses([] { lb::linear(-0.58); }, {"velocity = -0.58", "speed of sound"}));
  EXPECT_TRUE(refuses([] { lb::oscillatory(6, 0.1); }, {"amplitude * angular_frequency = 0.6"}));
}

TEST(LbFluid, ARefusedCallChangesNothing) {
  const Exec exec;
  lb::Fluid<float> fluid(exec, {4, 3, 2}, sheared());
  fluid.set_shear([](double t) { return lb::Motion{0.1 * t * t, 0.2 * t}; });
  fluid.step(exec, 1);
  EXPECT_TRUE(
      refuses([&] { fluid.step(exec, 5); }, {"Fluid::step", "shear velocity = 0.6", "time 3"}));
  const Numbers before = deviations_of(fluid);
  const Kokkos::View<float****> wrong("wrong", 4, 3, 3, 19);
  const Kokkos::View<float****> zeros("zeros", 4, 3, 2, 19);
  EXPECT_TRUE(refuses([&] { fluid.step(exec, -1); }, {"count = -1"}));
  EXPECT_TRUE(
      refuses([&] { fluid.set_populations(exec, wrong); }, {"(4, 3, 3, 19)", "(4, 3, 2, 19)"}));
  EXPECT_TRUE(refuses([&] { fluid.velocity(exec, zeros); }, {"velocity.extents"}));
  EXPECT_TRUE(refuses([&] { fluid.import_state(exec, zeros, {.step = -1}); }, {"state.step = -1"}));
  EXPECT_TRUE(
      refuses([&] { fluid.import_state(exec, zeros, {.density = 2}); }, {"state.density = 2"}));
  EXPECT_TRUE(refuses([&] { fluid.set_force({0, std::nan(""), 0}); }, {"set_force"}));
  EXPECT_EQ(fluid.state().step, 1);
  EXPECT_EQ(deviations_of(fluid), before);
}

TEST(LbFluid, SaysSoWhenItHasBlownUpAndCanStartAgain) {
  const Exec exec;
  lb::Fluid<float> fluid(exec, {8, 8, 8}, {.viscosity = 1e-5, .shear = lb::linear(0.55)});
  randomize(fluid);
  fluid.step(exec, 600);
  EXPECT_TRUE(refuses([&] { fluid.totals(exec); }, {"Fluid::totals", "step = 600", "blown up"}));
  EXPECT_TRUE(refuses([&] { fluid.plane_averages(exec, lb::Axis::x); }, {"blown up"}));
  fluid.set_shear(lb::no_shear());
  fluid.initialize_steady_shear(exec);
  EXPECT_EQ(fluid.totals(exec).mass, 512);
}

}  // namespace
}  // namespace lamina::test
