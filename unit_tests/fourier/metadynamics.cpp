#include <fstream>
#include <numbers>

#include <lamina/fourier.hpp>

#include "support/scratch_folder.hpp"
#include "support/testing.hpp"

namespace lamina::test {

namespace metadynamics_test {

using lamina::fourier::Metadynamics;
using lamina::fourier::MetadynamicsOptions;

constexpr double two_pi = 2 * std::numbers::pi;

/// Particles along x in a unit box, with s = mean cos(2πx).
template <class Real = double>
struct Line {
  explicit Line(int count = 1, const Exec& instance = {})
      : exec(instance),
        positions("positions", count),
        forces("forces", count),
        plan(exec, lamina::fourier::Box(1, 1, 1), {{1, 0, 0}}) {}

  struct Result {
    double s, energy, force;
  };

  template <class Potential>
  void queue_step(Potential& potential) {
    const lamina::fourier::Particles particles(positions, amplitudes);
    plan.biased_step(exec, forces, s, energy, particles, potential);
  }

  template <class Potential>
  Result step(Potential& potential, const std::vector<double>& x) {
    const auto on_host = Kokkos::create_mirror_view(positions);
    for (std::size_t j = 0; j < x.size(); ++j) on_host(j, 0) = static_cast<Real>(x[j]);
    Kokkos::deep_copy(positions, on_host);
    queue_step(potential);
    return {to_vector(s)[0], to_vector(energy)[0], to_vector(forces)[0]};
  }

  template <class Potential>
  Result step_at(Potential& potential, double wanted_s) {
    return step(potential, {std::acos(wanted_s) / two_pi});
  }

  Exec exec;
  Kokkos::View<Real* [4]> positions;
  Kokkos::View<Real* [3]> forces;
  Kokkos::View<Real*> amplitudes = to_view<Real*>(std::vector{1.0});
  Kokkos::View<Real> s{"s"};
  Kokkos::View<Real> energy{"energy"};
  lamina::fourier::Plan<Real> plan;
};

constexpr MetadynamicsOptions narrow{
    .s_min = -0.5, .s_max = 0.7, .sigma = 0.1, .height = 2, .stride = 2};

double mirrored_hill(double s, double center) {
  double sum = 0;
  for (const double image : {center, -1 - center, 1.4 - center})
    sum += std::exp(-50 * (s - image) * (s - image));
  return sum;
}

TEST(Metadynamics, AStepAddsTemperedHills) {
  Line<> line;
  const Exec exec;
  auto& plan = line.plan;
  const auto forces = line.forces;
  const auto s = line.s;
  const auto energy = line.energy;
  Kokkos::deep_copy(Kokkos::subview(line.positions, 0, 0), 0.25);
  const lamina::fourier::Particles particles(line.positions, line.amplitudes);
  namespace fourier = lamina::fourier;

  fourier::Metadynamics<> bias(exec, {.s_min = -1,
                                      .s_max = 1,
                                      .sigma = 0.05,
                                      .height = 0.5,
                                      .stride = 100,
                                      .bias_factor = 10,
                                      .kT = 1});
  for (int step = 0; step < 200; ++step) {
    plan.biased_step(exec, forces, s, energy, particles, bias);
  }
  const fourier::FreeEnergy curve = bias.free_energy(exec);

  const double total = 0.5 + 0.5 * std::exp(-0.5 / 9);
  EXPECT_NEAR(to_vector(energy)[0], total, 1e-12);
  EXPECT_NEAR(curve.values.front(), total * 10 / 9, 1e-12);
  EXPECT_NEAR(curve.values[100], 0, 1e-12);
  EXPECT_NEAR(curve.s[100], 0, 1e-12);
}

TEST(Metadynamics, AHillIsMirroredAndCountsInItsOwnStep) {
  Line<> line;
  Metadynamics<> bias(Exec(), narrow);
  EXPECT_EQ(line.step_at(bias, 0.63).energy, 0);
  EXPECT_NEAR(line.step_at(bias, 0.63).energy, 2 * mirrored_hill(0.63, 0.63), 1e-4);
  bias.freeze();
  for (const double s : uniform(20, -0.5, 0.7, 1))
    EXPECT_NEAR(line.step_at(bias, s).energy, 2 * mirrored_hill(s, 0.63), 1e-4);
  EXPECT_EQ(bias.steps(), 2);
}

TEST(Metadynamics, TheForceIsTheGradientOfTheEnergyInsideAndAtTheWalls) {
  Line<> line;
  MetadynamicsOptions coarse = narrow;
  coarse.nodes = 13;
  Metadynamics<> bias(Exec(), coarse);
  for (const double s : uniform(30, -0.9, 0.9, 2)) line.step_at(bias, s);
  bias.freeze();
  for (const double x : uniform(30, 0.02, 0.48, 3)) {
    const double slope =
        (line.step(bias, {x + 1e-7}).energy - line.step(bias, {x - 1e-7}).energy) / 2e-7;
    EXPECT_NEAR(line.step(bias, {x}).force, -slope, 1e-6 * (1 + std::abs(slope)));
  }
  EXPECT_NEAR(line.step_at(bias, 0.8).energy - line.step_at(bias, 0.7).energy,
              100 * 2 / 0.01 * 0.01 / 2, 1e-6);
  for (const auto& hill : bias.hills(Exec()))
    EXPECT_TRUE(hill.center >= -0.5 && hill.center <= 0.7);
}

TEST(Metadynamics, APositionThatIsNotFiniteSpoilsNoGrid) {
  Line<float> line;
  Metadynamics<> bias(Exec(), narrow);
  for (int step = 0; step < 2; ++step) EXPECT_TRUE(std::isnan(line.step(bias, {NAN}).force));
  EXPECT_EQ(line.step_at(bias, 0).energy, 0);
  EXPECT_NEAR(line.step_at(bias, 0).energy, 2, 1e-5);
}

TEST(Metadynamics, AnUmbrellaReportsItsEnergy) {
  const lamina::fourier::HarmonicUmbrella umbrella{.stiffness = 8, .center = 0.1};
  EXPECT_NEAR(Line<>().step_at(umbrella, 0.6).energy, 1, 1e-14);
}

TEST(Metadynamics, ARestoredRunHasNoSeam) {
  Line<> line;
  MetadynamicsOptions options = narrow;
  options.bias_factor = 4;
  options.kT = 1.5;
  const std::vector<double> path = uniform(30, -0.6, 0.8, 4);
  Metadynamics<> whole(Exec(), options);
  Metadynamics<> resumed(Exec(), options);
  for (int i = 0; i < 15; ++i) line.step_at(whole, path[i]);
  std::vector<double> saved = whole.save(Exec());
  EXPECT_EQ(std::ssize(saved), whole.saved_size());
  resumed.restore(Exec(), saved);
  for (int i = 15; i < 30; ++i)
    EXPECT_EQ(line.step_at(resumed, path[i]).force, line.step_at(whole, path[i]).force);
  EXPECT_EQ(resumed.save(Exec()), whole.save(Exec()));

  EXPECT_TRUE(refuses([&] { Metadynamics<>(Exec(), narrow).restore(Exec(), saved); },
                      {"bias_factor = 0", "was 4"}));
  saved.pop_back();
  EXPECT_TRUE(refuses([&] { resumed.restore(Exec(), saved); }, {"numbers.size()"}));
  EXPECT_EQ(resumed.steps(), 30);
}

TEST(Metadynamics, HillsOutgrowTheirFirstPage) {
  constexpr int records = 1 << 16;
  Line<> line;
  Metadynamics<> bias(Exec(), narrow);
  std::vector<double> saved = bias.save(Exec());
  saved[7] = 2 * records;
  saved[8] = records;
  saved.resize(saved.size() + 3 * records, 0.25);
  bias.restore(Exec(), saved);
  for (const double s : {0.0, 0.1, 0.2, 0.3}) line.step_at(bias, s);
  const auto hills = bias.hills(Exec());
  ASSERT_EQ(hills.size(), records + 2U);
  EXPECT_EQ(hills[records - 1].center, 0.25);
  EXPECT_NEAR(hills.back().center, 0.3, 1e-14);
}

TEST(Metadynamics, TheStepNeitherWaitsNorAllocates) {
  Line<float> line(100, separate_instance());
  Metadynamics<> bias(line.exec, narrow);
  EXPECT_TRUE(only_launches(line.exec, [&] {
    for (int step = 0; step < 4; ++step) line.queue_step(bias);
  }));
}

TEST(Metadynamics, TheHillsFileAddsUpToTheFreeEnergy) {
  Line<> line;
  MetadynamicsOptions options = narrow;
  options.bias_factor = 3;
  options.kT = 2;
  Metadynamics<> bias(Exec(), options);
  for (const double s : uniform(40, -0.6, 0.8, 5)) line.step_at(bias, s);
  const ScratchFolder folder;
  bias.write_hills(Exec(), folder.path());

  const auto curve = bias.free_energy(Exec());
  std::vector<double> sum(curve.s.size());
  std::ifstream file(folder.path());
  std::string header;
  std::getline(file, header);
  EXPECT_EQ(header, "#! FIELDS time s sigma_s height biasf");
  while (file.peek() == '#') std::getline(file, header);
  for (double time = 0, center = 0, sigma = 0, height = 0, factor = 0;
       file >> time >> center >> sigma >> height >> factor;) {
    for (std::size_t i = 0; i < sum.size(); ++i)
      sum[i] -= height * std::exp(-std::pow((curve.s[i] - center) / sigma, 2) / 2);
  }
  for (std::size_t i = 0; i < sum.size(); ++i)
    EXPECT_NEAR(sum[i] - std::ranges::min(sum), curve.values[i], 1e-6);
  EXPECT_EQ(kind_thrown_by([&] { bias.write_hills(Exec(), folder.path() + "/no/folder"); }),
            ErrorKind::file);
}

TEST(Metadynamics, BadOptionsAreRefused) {
  const auto refuses_change = [](const auto& change, std::string_view word) {
    MetadynamicsOptions options = narrow;
    change(options);
    return refuses([&] { Metadynamics<>(Exec(), options); }, {word});
  };
  EXPECT_TRUE(refuses_change([](auto& o) { o.s_max = -1; }, "s_max = -1"));
  EXPECT_TRUE(refuses_change([](auto& o) { o.sigma = 1; }, "a quarter"));
  EXPECT_TRUE(refuses_change([](auto& o) { o.sigma = 1e-12; }, "the limit"));
  EXPECT_TRUE(refuses_change([](auto& o) { o.height = NAN; }, "height = nan"));
  EXPECT_TRUE(refuses_change([](auto& o) { o.stride = 0; }, "stride = 0"));
  EXPECT_TRUE(refuses_change([](auto& o) { o.bias_factor = 5; }, "kT = 0"));
  EXPECT_TRUE(refuses_change([](auto& o) { o.nodes = 5; }, "at most sigma apart"));
}

}  // namespace metadynamics_test

}  // namespace lamina::test
