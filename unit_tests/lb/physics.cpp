// The Fluid against analytic solutions. Recorded properties are the figures in docs/lb.md.
#include <complex>
#include <numbers>

#include "lb/support.hpp"

namespace lamina::test {
namespace {

template <class Real>
Numbers flow_profile(const lb::Fluid<Real>& fluid, lb::Axis flow = lb::Axis::x,
                     lb::Axis gradient = lb::Axis::y) {
  Numbers profile;
  for (const auto& plane : fluid.plane_averages(Exec(), gradient)) {
    profile.push_back(plane.velocity[static_cast<int>(flow)]);
  }
  return profile;
}

template <class Real>
double start_up_error(lb::Storage storage, Index steps) {
  lb::Fluid<Real> fluid(Exec(), {3, 64, 2},
                        {.viscosity = 1.0 / 6, .shear = lb::linear(0.05), .storage = storage});
  fluid.step(Exec(), steps);
  Numbers series;
  for (int y = 0; y < 64; ++y)
    series.push_back(0.05 * model::couette_start_up(y + 0.5, steps, 64, 1.0 / 6));
  return largest_difference(flow_profile(fluid), series);
}

TEST(LbPhysics, CouetteStartUpFollowsTheSeries) {
  for (const Index steps : {16, 65, 256, 4000}) {
    const double errors[] = {start_up_error<double>(lb::Storage::full, steps),
                             start_up_error<float>(lb::Storage::full, steps),
                             start_up_error<float>(lb::Storage::half, steps)};
    EXPECT_LE(errors[0], 1e-4);
    EXPECT_LE(errors[1], 1e-4);
    // 16 bits stall once a step changes a population by less than half a unit in the last place.
    EXPECT_LE(errors[2], steps <= 256 ? 1e-4 : 2e-3);
    for (int k = 0; k < 3; ++k)
      record_figure("f" + std::to_string(64 >> k) + "_" + std::to_string(steps), errors[k]);
  }
}

TEST(LbPhysics, OscillatoryShearFollowsTheStokesLayer) {
  constexpr int rows = 32;
  constexpr double viscosity = 1.0 / 6;
  constexpr double frequency = 2 * std::numbers::pi / 800;
  constexpr double speed = 0.05;
  lb::Fluid<double> fluid(
      Exec(), {2, rows, 1},
      {.viscosity = viscosity, .shear = lb::oscillatory(speed / frequency, frequency)});
  fluid.step(Exec(), 2400);
  const std::complex<double> k = std::sqrt(std::complex<double>(0, frequency / viscosity));
  double worst = 0;
  for (int sample = 0; sample < 8; ++sample) {
    fluid.step(Exec(), 101);
    // The read-out is at t = n + 1, and v(n) acted half a step before it.
    const double time = static_cast<double>(fluid.state().step) + 0.5;
    const auto amplitude = std::polar(speed / 2, frequency * time) / std::sinh(k * (rows / 2.0));
    Numbers expected;
    for (int y = 0; y < rows; ++y)
      expected.push_back((amplitude * std::sinh(k * (y + 0.5 - rows / 2.0))).real());
    worst = std::max(worst, largest_difference(flow_profile(fluid), expected));
  }
  record_figure("error", worst);
  EXPECT_LE(worst, 1e-4);
}

TEST(LbPhysics, SteadyStressGivesTheViscosityInEveryRow) {
  constexpr double speed = 0.05;
  for (const auto& [omega, rows] : {std::pair{0.6, 16}, {1.0, 16}, {1.5, 16}, {1.0, 25}}) {
    const double viscosity = viscosity_of(omega);
    lb::Fluid<double> fluid(Exec(), {3, rows, 1},
                            {.viscosity = viscosity, .shear = lb::linear(speed)});
    fluid.step(Exec(), 3000);
    double viscosity_error = 0;
    double artefact = 0;
    for (const lb::PlaneAverage& row : fluid.plane_averages(Exec(), lb::Axis::y)) {
      const double measured = row.stress[0][1] / (row.density * speed / rows);
      viscosity_error = std::max(viscosity_error, std::abs(measured / viscosity - 1));
      const double normal_difference = (row.stress[0][0] - row.stress[1][1]) / (1 - omega / 2);
      artefact = std::max(artefact, std::abs(normal_difference) / (speed * speed));
    }
    const std::string name = std::to_string(std::lround(10 * omega)) + "_" + std::to_string(rows);
    record_figure("viscosity_" + name, viscosity_error);
    record_figure("artefact_" + name, artefact);
    EXPECT_LE(viscosity_error, 1e-6) << omega;
    EXPECT_LE(artefact, 0.02) << omega;
  }
}

TEST(LbPhysics, TheSteadyProfileStartsSteady) {
  for (const double omega : {0.6, 1.5}) {
    const double viscosity = viscosity_of(omega);
    lb::Fluid<double> fluid(Exec(), {2, 4, 16},
                            {.viscosity = viscosity,
                             .shear = lb::linear(-0.04),
                             .gradient = lb::Axis::z,
                             .density = 3});
    fluid.initialize_steady_shear(Exec());
    Numbers line;
    for (int z = 0; z < 16; ++z) line.push_back(-0.04 * ((z + 0.5) / 16 - 0.5));
    for (const Index steps : {0, 1, 20}) {
      fluid.step(Exec(), steps);
      EXPECT_LE(largest_difference(flow_profile(fluid, lb::Axis::x, lb::Axis::z), line), 1e-7);
      EXPECT_NEAR(fluid.totals(Exec()).stress[0][2] / (3 * viscosity * -0.04 / 16), 1, 1e-5);
    }
  }
}

double mass_drift(const std::string& name, double rest_density, lb::Storage storage) {
  lb::Fluid<float> fluid(
      Exec(), {9, 6, 3},
      {.viscosity = 0.05, .shear = lb::linear(0.072), .density = rest_density, .storage = storage});
  randomize(fluid);
  fluid.clear_force_field();
  const double mass = fluid.totals(Exec()).mass;
  fluid.step(Exec(), 10000);
  const double drift = std::abs(fluid.totals(Exec()).mass / mass - 1);
  record_figure("drift_" + name, drift);
  return drift;
}

TEST(LbPhysics, MassHoldsInFloat) {
  EXPECT_LE(mass_drift("f32", 1, lb::Storage::full), 1e-6);
  // Far from the rest density the deviations are large, and so is their rounding.
  EXPECT_LE(mass_drift("f32_far", 0.8, lb::Storage::full), 1e-6);
  EXPECT_LE(mass_drift("f16", 1, lb::Storage::half), 2e-3);
}

TEST(LbPhysics, AllSixOrientationsAgreeNoiseIncluded) {
  Numbers first;
  for (const auto& [flow, gradient] : orientations()) {
    lb::Size size{3, 3, 3};
    size[static_cast<int>(flow)] = 7;
    size[static_cast<int>(gradient)] = 10;
    lb::Fluid<float> fluid(Exec(), size,
                           {.viscosity = 0.1,
                            .shear = lb::linear(0.05),
                            .flow = flow,
                            .gradient = gradient,
                            .kT = 1e-6});
    fluid.step(Exec(), 41);
    const Numbers profile = flow_profile(fluid, flow, gradient);
    if (first.empty()) first = profile;
    EXPECT_EQ(profile, first);
    EXPECT_GT(profile.back(), 0.015);
  }
}

TEST(LbPhysics, AUniformFlowOnlyAddsToTheProfile) {
  const auto run = [](double drift) {
    lb::Fluid<double> fluid(Exec(), {4, 16, 1}, {.viscosity = 0.1, .shear = lb::linear(0.05)});
    Numbers velocity(64 * 3, 0);
    for (std::size_t i = 0; i < velocity.size(); i += 3) velocity[i] = drift;
    fluid.initialize(Exec(), to_view<double***>(Numbers(64, 1), 4, 16, 1),
                     node_view<double>(velocity, fluid.size(), 3));
    fluid.step(Exec(), 50);
    Numbers profile = flow_profile(fluid);
    for (double& u : profile) u -= drift;
    return profile;
  };
  EXPECT_LE(largest_difference(run(0.03), run(0)), 1e-14);
}

TEST(LbPhysics, AUniformlyAcceleratedFluidHasNoStress) {
  lb::Fluid<double> fluid(Exec(), {2, 3, 2}, {.viscosity = 0.1, .force = {1e-4, 2e-4, -1e-4}});
  fluid.step(Exec(), 100);
  EXPECT_NEAR(fluid.totals(Exec()).momentum[1], 12 * 2e-4 * 100.5, 1e-14);
  EXPECT_LE(largest_difference(stress_of(fluid), Numbers(12 * 9, 0)), 1e-7);
}

TEST(LbPhysics, AGivenShearedProfileHasNoJumpAtThePlane) {
  constexpr double speed = 0.06;
  for (const auto& [flow, gradient] : orientations()) {
    lb::Size size{3, 3, 3};
    size[static_cast<int>(gradient)] = 16;
    Numbers line;
    Numbers velocity(144 * 3, 0);
    for (Index y = 0; y < 16; ++y) {
      line.push_back(speed * ((y + 0.5) / 16 - 0.5));
      lb::Box row{{}, size};
      row.origin[static_cast<int>(gradient)] = y;
      row.extent[static_cast<int>(gradient)] = 1;
      for_each_position(size, 1, row, [&, along = flow](Index node) {
        velocity[3 * node + static_cast<int>(along)] = line.back();
      });
    }
    lb::Fluid<double> fluid(Exec(), size,
                            {.viscosity = 1.0 / 6,
                             .shear = lb::linear(speed),
                             .flow = flow,
                             .gradient = gradient,
                             .density = 2});
    fluid.initialize(Exec(), to_view<double***>(Numbers(144, 2), size[0], size[1], size[2]),
                     node_view<double>(velocity, size, 3));
    for (const Index steps : {0, 1, 5}) {
      fluid.step(Exec(), steps);
      EXPECT_LE(largest_difference(flow_profile(fluid, flow, gradient), line), 1e-6);
    }
  }
}

}  // namespace
}  // namespace lamina::test
