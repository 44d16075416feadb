// The Fluid's fluctuations against statistical mechanics. Recorded properties are the figures in
// docs/lb.md.
#include "lb/support.hpp"

namespace lamina::test {
namespace {

constexpr double kT = 2e-5;
constexpr double density = 1.5;
constexpr int rows = 8;

lb::Parameters thermal(double omega, double speed = 0, double offset = 0) {
  return {.viscosity = viscosity_of(omega),
          .shear = lb::linear(speed),
          .offset = offset,
          .kT = kT,
          .seed = 11,
          .density = density};
}

/// rho <du^2> / kT, as [row][component].
std::vector<model::Vector> temperatures(const lb::Parameters& parameters,
                                        const lb::Size& size = {32, rows, 32}) {
  constexpr int samples = 200;
  lb::Fluid<float> fluid(Exec(), size, parameters);
  fluid.initialize_steady_shear(Exec());
  fluid.step(Exec(), 200);
  std::vector<model::Vector> result(rows);
  for (int sample = 0; sample < samples; ++sample) {
    fluid.step(Exec(), 3);
    const Numbers u = velocity_of(fluid);
    for (Index i = 0; i < std::ssize(u); ++i) {
      const Index y = i / (3 * size[2]) % rows;
      const double deviation =
          u[i] - (i % 3 == 0 ? fluid.shear_velocity() * ((y + 0.5) / rows - 0.5) : 0);
      result[y][i % 3] += deviation * deviation * density / kT / (size[0] * size[2] * samples);
    }
  }
  return result;
}

/// The largest distance from 1 of any component, over pairs of rows that mirror each other.
double worst_row(const std::vector<model::Vector>& all) {
  double worst = 0;
  for (int i = 0; i < 3 * rows / 2; ++i) {
    worst = std::max(worst, std::abs((all[i / 3][i % 3] + all[rows - 1 - i / 3][i % 3]) / 2 - 1));
  }
  return worst;
}

TEST(LbThermal, EveryRowHasTheTemperatureAtRestUnderShearAndWithAnOffset) {
  lb::Parameters half = thermal(1.4, 0, -0.25);
  half.storage = lb::Storage::half;
  for (const auto& [name, parameters] : {std::pair{"rest", thermal(0.7)},
                                         {"shear", thermal(1, 1.0 / 150)},
                                         {"offset", thermal(1, 0, 0.5)},
                                         {"offset_1.6", thermal(1.6, 0, 3.5)},
                                         {"half", half}}) {
    const double worst = worst_row(temperatures(parameters));
    record_figure(name, worst);
    EXPECT_LE(worst, 0.01) << name;
  }
}

TEST(LbThermal, SoDoesAFluidThatIsThinAlongTheFlow) {
  EXPECT_LE(worst_row(temperatures(thermal(1, 0, 0.5), {8, rows, 128})), 0.01);
}

TEST(LbThermal, MomentumAlongTheFlowFollowsTheMassAcrossIt) {
  constexpr double speed = 0.05;
  for (const lb::Size& size : {lb::Size{19, 6, 3}, lb::Size{3, 6, 8}}) {
    lb::Fluid<double> fluid(Exec(), size, thermal(1.3, speed, 0.2));
    // The mass and P_x − (v / Ny) Σ ρ y, as the next streaming will leave them.
    const auto invariants = [&] {
      const lb::Totals totals = fluid.totals(Exec());
      double moment = 0;
      double y = 0;
      for (const auto& row : fluid.plane_averages(Exec(), lb::Axis::y))
        moment += row.density * size[0] * size[2] * y++;
      return Numbers{totals.mass, totals.momentum[0] - speed / size[1] * moment, totals.momentum[1],
                     totals.momentum[2]};
    };
    fluid.step(Exec());
    const Numbers first = invariants();
    fluid.step(Exec(), 500);
    EXPECT_LE(largest_difference(invariants(), first), 1e-11);
  }
}

TEST(LbThermal, GreenKuboGivesTheViscosity) {
  constexpr int block = 25;
  constexpr int blocks = 400;
  for (const double omega : {1.0, 1.4}) {
    lb::Fluid<double> fluid(Exec(), {4, 2, 2}, thermal(omega));
    fluid.step(Exec(), 50);
    // η = V <(∫σ dt)²> / 2kT t, from the three shear stresses.
    double squares = 0;
    for (int b = 0; b < blocks; ++b) {
      model::Vector integral{};
      for (int t = 0; t < block; ++t) {
        const lb::Stress stress = fluid.totals(Exec()).stress;
        for (int a = 0; a < 3; ++a) integral[a] += stress[a][(a + 1) % 3];
        fluid.step(Exec());
      }
      for (const double value : integral) squares += value * value / (3 * blocks);
    }
    const double ratio = 16 * squares / (2 * kT * block) / (density * viscosity_of(omega));
    record_figure("omega" + std::to_string(std::lround(10 * omega)), ratio);
    EXPECT_NEAR(ratio, 1, 0.15) << omega;  // the standard error is 0.04
  }
}

TEST(LbThermal, ReadOutsSeeTheNoiseOfTheNextStep) {
  lb::Fluid<double> fluid(Exec(), {19, 3, 2}, thermal(0.9, 0.03, 0.4));
  fluid.step(Exec(), 5);
  const Numbers stress = stress_of(fluid);
  double mean = 0;
  for (std::size_t i = 1; i < stress.size(); i += 9) mean += stress[i] / (19 * 3 * 2);
  EXPECT_NEAR(fluid.totals(Exec()).stress[0][1], mean, 1e-16);

  const Numbers announced = density_of(fluid);
  fluid.step(Exec());
  const Numbers pdfs = populations_of(fluid);
  Numbers collided(announced.size());
  for (std::size_t i = 0; i < pdfs.size(); ++i) collided[i / 19] += pdfs[i];
  EXPECT_LE(largest_difference(collided, announced), 1e-14);
}

}  // namespace
}  // namespace lamina::test
