#include <set>

#include "fixture.hpp"

namespace lamina::test::fourier {
namespace {

template <class Real>
class FourierStructure : public ::testing::Test {};
TYPED_TEST_SUITE(FourierStructure, Reals);

double length(const Vector& q) { return std::hypot(q[0], q[1], q[2]); }

std::vector<double> plain_structure_factor(const System& system) {
  std::vector<double> values;
  for (const Complex& rho : plain::modes(system)) {
    values.push_back(std::norm(rho) / static_cast<double>(system.positions.size()));
  }
  return values;
}

System crystal(const Box& box, const std::vector<Vector>& fractions) {
  System system;
  system.cell = box.cell();
  for (const Vector& f : fractions) {
    Vector r{};
    for (int i = 0; i < 9; ++i) r[i / 3] += system.cell[i / 3][i % 3] * f[i % 3];
    system.positions.push_back(r);
  }
  system.types.assign(fractions.size(), 0);
  system.amplitudes = {1, -1};
  return system;
}

template <class Real>
Spectrum spectrum_of(const System& system, const StructureFactorOptions& options = {}) {
  auto structure = structure_factor_for<Real>(system, options);
  structure.add_frame(Exec(), Arrays<Real>(system).particles());
  return structure.total(Exec());
}

TEST(FourierLattice, HalfSpaceHoldsOneOfEachPairInASkewedBox) {
  const Box skewed(5, 6, 7, 1.5, -1.25, 0.875);
  const std::vector<Miller> list = half_space(skewed, 4);
  const std::set<Miller> listed(list.begin(), list.end());
  std::size_t inside = 0;
  for (const Miller& n : half_grid(15)) {
    if (length(skewed.wave_vector({1.0 * n[0], 1.0 * n[1], 1.0 * n[2]})) > 4) continue;
    ++inside;
    EXPECT_EQ(listed.count(n) + listed.count({-n[0], -n[1], -n[2]}), 1U);
  }
  EXPECT_EQ(list.size(), inside);
  EXPECT_EQ(half_grid(15).size(), (31U * 31 * 31 - 1) / 2);
  EXPECT_EQ(half_space({3, 3, 3}, two_pi<double> / 3).size(), 3U);
}

TYPED_TEST(FourierStructure, LamellaeAlongANegativeIndexInATiltedBoxGiveTheirPeak) {
  constexpr int count = 4000;
  const std::vector<Vector> fractions = triples(uniform(3 * count, 0, 1, 5));
  System system = crystal(tilted, fractions);
  for (int j = 0; j < count; ++j) {
    system.types[j] =
        std::cos(two_pi<double> * 2 * (fractions[j][0] - fractions[j][1])) > 0 ? 0 : 1;
  }
  set_modes(system, half_space(tilted, 4));
  const std::vector<double> values = spectrum_of<TypeParam>(system).values;
  const auto peak = std::max_element(values.begin(), values.end());
  EXPECT_EQ(system.vectors[peak - values.begin()], (Vector{2, -2, 0}));
  EXPECT_NEAR(*peak / count, std::pow(2 / std::numbers::pi, 2), 0.02);
}

TYPED_TEST(FourierStructure, FccGivesNAtBraggVectorsAndZeroElsewhere) {
  constexpr int cells = 4;
  std::vector<Vector> fractions;
  for (int i = 0; i < 8 * cells * cells * cells; ++i) {
    const Miller site{i % (2 * cells), i / (2 * cells) % (2 * cells), i / (4 * cells * cells)};
    if ((site[0] + site[1] + site[2]) % 2 != 0) continue;
    fractions.push_back({site[0] * 0.5 / cells, site[1] * 0.5 / cells, site[2] * 0.5 / cells});
  }
  System system = crystal({6.3, 6.3, 6.3}, fractions);
  const std::vector<Miller> grid = half_grid(3 * cells);
  set_modes(system, grid);
  const ForcedMethod exact_to_rounding(Method::direct);
  std::vector<double> expected;
  for (const Miller& n : grid) {
    const bool is_bragg =
        n[0] % cells == 0 && (n[0] - n[1]) % (2 * cells) == 0 && (n[0] - n[2]) % (2 * cells) == 0;
    expected.push_back(is_bragg ? 256 : 0);
  }
  EXPECT_TRUE(near(spectrum_of<TypeParam>(system).values, expected,
                   256 * 20 * std::numeric_limits<TypeParam>::epsilon()));
}

TYPED_TEST(FourierStructure, PartialsMatchTheirDefinitionAndAddUpToTheTotal) {
  System system = random_system(1501, 0);
  system.amplitudes.push_back(2);  // a type that no particle has
  set_modes(system, half_grid(2));
  const double tolerance = 2000 * std::numeric_limits<TypeParam>::epsilon();
  auto structure = structure_factor_for<TypeParam>(system, {equal_shells(0, 2, 2), 4});
  structure.add_frame(Exec(), Arrays<TypeParam>(system).packed_particles());

  std::vector<std::vector<Complex>> rho;
  for (int type = 0; type < 4; ++type) {
    System one = system;
    for (int other = 0; other < 4; ++other) one.amplitudes[other] *= other == type ? 1 : 0;
    rho.push_back(plain::modes(one));
  }
  std::vector<double> sum(system.vectors.size());
  double shell_sum = 0;
  for (int pair = 0; pair < 16; ++pair) {
    const Spectrum partial = structure.partial(Exec(), pair / 4, pair % 4);
    shell_sum += partial.shells[1].mean.value_or(NAN);
    for (std::size_t k = 0; k < sum.size(); ++k) {
      sum[k] += partial.values[k];
      EXPECT_NEAR(partial.values[k], (conj(rho[pair / 4][k]) * rho[pair % 4][k]).real() / 1501,
                  tolerance);
    }
  }
  const Spectrum total = structure.total(Exec());
  EXPECT_TRUE(near(sum, total.values, 1e-13));
  EXPECT_NEAR(shell_sum, total.shells[1].mean.value_or(NAN), 1e-13);
  EXPECT_TRUE(near(total.values, plain_structure_factor(system), tolerance));
}

TEST(FourierFrames, AreAveragedInTheShellsOfTheirOwnBox) {
  const std::vector<Miller> grid = half_grid(2);
  StructureFactor<double> structure(Exec(), tilted, grid, {.shell_edges = {0, 0.1, 1, 1.5}});
  structure.add_frame(Exec(), Arrays<double>(random_system(9, 0)).particles());
  structure.reset();

  std::vector<double> values(grid.size());
  std::array<Vector, 2> shells{};  // count, sum of q, sum of S
  for (const int count : {50, 70, 90}) {
    const Box box = count < 90 ? tilted : Box(10, 11, 9);
    System frame = random_system(count, 0);
    frame.cell = box.cell();
    set_modes(frame, grid);
    structure.set_box(Exec(), box);
    structure.add_frame(Exec(), Arrays<double>(frame).particles());
    const std::vector<double> own = plain_structure_factor(frame);
    for (std::size_t k = 0; k < grid.size(); ++k) {
      values[k] += own[k] / 3;
      const double q = length(plain::wave_vector(frame, k));
      Vector& shell = shells[q < 1 ? 0 : 1];
      if (q < 1.5) shell = {shell[0] + 1, shell[1] + q, shell[2] + own[k]};
    }
  }
  const Spectrum spectrum = structure.total(Exec());
  EXPECT_EQ(structure.frames(), 3);
  EXPECT_TRUE(near(spectrum.values, values, 1e-12));
  EXPECT_EQ(spectrum.shells[0].count, 0);
  EXPECT_FALSE(spectrum.shells[0].mean.has_value());
  for (int i = 0; i < 2; ++i) {
    const Shell& shell = spectrum.shells[i + 1];
    EXPECT_TRUE(near({1.0 * shell.count, shell.q.value_or(NAN), shell.mean.value_or(NAN)},
                     {shells[i][0], shells[i][1] / shells[i][0], shells[i][2] / shells[i][0]},
                     1e-12));
  }
}

TEST(FourierFrames, AreQueuedWithoutWaiting) {
  const Exec exec = separate_instance();
  const Arrays<float> arrays(random_system(500, 0));
  StructureFactor<float> structure(exec, tilted, half_grid(3));
  structure.add_frame(exec, arrays.particles());
  EXPECT_TRUE(only_launches(exec, [&] { structure.add_frame(exec, arrays.particles()); }));
  exec.fence();
}

}  // namespace
}  // namespace lamina::test::fourier
