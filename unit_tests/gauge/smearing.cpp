// Smearing, and the projection behind it.
#include <lamina/gauge.hpp>

#include "gauge/fields.hpp"
#include "reference/gauge_smearing.hpp"

namespace lamina::test {
namespace {

namespace formula = reference::gauge;

template <class Real>
formula::Matrix library_nearest(const formula::Matrix& m) {
  GaugeArray reals(18);
  formula::set_link(reals, 0, m);
  gauge::Matrix<Real> matrix;
  std::ranges::copy(reals, matrix.reals.data());
  const auto nearest = gauge::nearest_su3(matrix, gauge::top_rows<2>(gauge::identity<Real>()));
  EXPECT_LE(gauge::distance_from_su3(nearest), gauge::unitarity_bound<Real>);
  std::copy_n(nearest.reals.data(), 18, reals.data());
  return formula::link_at(reals, 0);
}

double overlap_of(const formula::Matrix& w, const formula::Matrix& m) {
  return formula::trace(formula::product(formula::dagger(w), m)).real();
}

TEST(GaugeProjection, FindsTheHighestMaximumOfAnyMatrix) {
  std::mt19937_64 engine(1);
  for (int trial = 0; trial < 100000; ++trial) {
    // M = W K, whose maximum is known: K has the eigenvalues h + iλ, with Σ hᵢhⱼ ≥ λ².
    std::uniform_real_distribution<double> uniform(0, 1);
    const std::array h{1.0, uniform(engine), 2 * uniform(engine) - 1};
    const double pairs = h[1] + h[2] + h[1] * h[2];
    if (pairs <= 0) continue;
    const double lambda = std::sqrt(pairs) * (trial % 4 == 0 ? 0 : 2 * uniform(engine) - 1);
    formula::Matrix k{};
    for (std::size_t i = 0; i < 3; ++i) k[4 * i] = {h[i], lambda};
    const formula::Matrix m = formula::product(formula::product(formula::random_su3(engine), k),
                                               formula::random_su3(engine));
    // Where the maximum is all but flat, any point of that ridge will do.
    const double tolerance = h[1] + h[2] < 1e-3 ? 2 * (h[1] + h[2]) : 1e-12;
    ASSERT_NEAR(overlap_of(library_nearest<double>(m), m), h[0] + h[1] + h[2], tolerance) << trial;
    ASSERT_NEAR(overlap_of(library_nearest<float>(m), m), h[0] + h[1] + h[2], tolerance + 2e-6)
        << trial;
  }
}

TEST(GaugeProjection, GivesAMaximumWhereThereAreSeveral) {
  const std::vector<std::pair<formula::Matrix, double>> cases{
      {{}, 0},
      {{0, 0, 0, 0, 0, -2}, 2},
      {formula::plus({}, -1, formula::unit), 1.5},
      {{2, 0, 0, 0, 1, 0, 0, 0, -1}, 2.25},
      {{4, 0, 0, 0, 0.0, 0, 0, 0, 1}, 5}};
  for (const auto& [m, largest] : cases) {
    EXPECT_NEAR(overlap_of(library_nearest<double>(m), m), largest, 1e-9);
    EXPECT_NEAR(overlap_of(library_nearest<float>(m), m), largest, 1e-5);
  }
}

class GaugeSmearing : public ::testing::Test {
 protected:
  void expect_formula(const gauge::Smearing& smearing, const GaugeArray& expected) const {
    EXPECT_LT(
        relative_error(milc_array(gauge::smear(exec, links_from<double>(lattice, array), smearing)),
                       expected),
        1e-12);
    EXPECT_LT(relative_error(
                  milc_array(gauge::smear(
                      exec, links_from<float>(lattice, array, gauge::Storage::reals12), smearing)),
                  expected),
              5e-6);
  }

  const Exec exec{};
  const gauge::Extents size{6, 2, 4, 2};
  const gauge::Lattice lattice{size};
  const GaugeArray array = formula::smooth_links(size, 1);
  const std::vector<gauge::Smearing> kinds{gauge::Stout{0.12}, gauge::Stout{0.2, true},
                                           gauge::Ape{0.5},    gauge::Ape{0.6, true},
                                           gauge::Hyp{},       gauge::Hyp{.spatial = true}};
};

TEST_F(GaugeSmearing, FollowsTheFormulas) {
  expect_formula(gauge::Stout{0.12}, formula::stout(size, array, 0.12));
  expect_formula(gauge::Stout{0.2, true}, formula::stout(size, array, 0.2, 3));
  expect_formula(gauge::Ape{0.5}, formula::nested_ape(size, array, {0.5}));
  expect_formula(gauge::Ape{1, true}, formula::nested_ape(size, array, {1}, 3));
  expect_formula(gauge::Hyp{}, formula::nested_ape(size, array, {0.75, 0.6, 0.3}));
  expect_formula(gauge::Hyp{{0.7, 0.4}, true}, formula::nested_ape(size, array, {0.7, 0.4}, 3));
}

TEST_F(GaugeSmearing, IsGaugeCovariantEvenOnRandomLinks) {
  const gauge::Extents wide{18, 2, 2, 4};
  const gauge::Lattice sites(wide);
  const GaugeArray rough = formula::random_links(wide, 2);
  for (const gauge::Smearing& kind : kinds) {
    const auto smeared = [&](const GaugeArray& of) {
      return milc_array(gauge::smear(exec, links_from<double>(sites, of), kind));
    };
    EXPECT_LT(relative_error(smeared(formula::gauge_transformed(wide, rough, 3)),
                             formula::gauge_transformed(wide, smeared(rough), 3)),
              1e-9)
        << kind.index();
  }
}

TEST_F(GaugeSmearing, StepsAddUpInPlaceAndThenOnlyLaunch) {
  for (const gauge::Smearing& kind : kinds) {
    const Exec own = separate_instance();
    auto links = links_from<double>(lattice, array);
    links.set_anisotropy(2);
    const auto at_once = gauge::smear(exec, links, kind, 3);
    EXPECT_EQ(at_once.anisotropy(), 2);
    EXPECT_EQ(milc_array(at_once),
              milc_array(gauge::smear(exec, links_from<double>(lattice, array), kind, 3)));
    gauge::Smearer<double> smearer(own, lattice, kind);
    smearer.apply(own, links, links);
    EXPECT_TRUE(only_launches(own, [&] { smearer.apply(own, links, links, 2); }));
    own.fence();
    EXPECT_EQ(milc_array(links), milc_array(at_once));
  }
}

TEST_F(GaugeSmearing, TakesRoundedLinksAsTheirReunitarisedOnes) {
  auto links = links_from<double>(lattice, milc_array(links_from<float>(lattice, array)));
  const GaugeArray rounded = milc_array(links);
  const GaugeArray smeared = milc_array(gauge::hyp(exec, links));
  EXPECT_EQ(milc_array(links), rounded);
  links.reunitarize(exec);
  EXPECT_EQ(milc_array(gauge::hyp(exec, links)), smeared);
}

TEST_F(GaugeSmearing, RefusesBadArguments) {
  const auto links = links_from<double>(lattice, array);
  EXPECT_TRUE(refuses([&] { gauge::stout(exec, links, NAN); }, {"rho = nan"}));
  EXPECT_TRUE(refuses([&] { gauge::ape(exec, links, 2.5); }, {"alpha = 2.5", "from 0 to 1"}));
  EXPECT_TRUE(refuses([&] { gauge::hyp(exec, links, -1); }, {"steps = -1"}));
  EXPECT_TRUE(refuses(
      [&] {
        gauge::smear(exec, links, gauge::Hyp{{0.7, 0.6, 0.3}, true});
      },
      {"2 in space"}));
  GaugeArray stretched = array;
  stretched[0] *= 2;
  EXPECT_TRUE(refuses([&] { gauge::ape(exec, links_from<double>(lattice, stretched), 0.5); },
                      {"distance from SU(3)"}));
}

TEST_F(GaugeSmearing, WilsonLoopsAreTheirFormulaAndGaugeInvariant) {
  const gauge::Extents tall{4, 2, 6, 18};
  const GaugeArray smooth = formula::smooth_links(tall, 4);
  for (const double scale : {1.0, 1.01}) {
    GaugeArray scaled = smooth;
    for (double& real : scaled) real *= scale;
    const auto loops = gauge::wilson_loops(
        exec, links_from<double>(gauge::Lattice(tall), formula::gauge_transformed(tall, scaled, 5)),
        5, 18);
    for (const auto& [r, t] : {std::pair{1, 1}, {2, 1}, {1, 2}, {3, 8}, {2, 9}, {4, 16}, {5, 18}})
      EXPECT_NEAR(loops(r, t), formula::wilson_loop(tall, scaled, r, t), 1e-13) << r << ' ' << t;
    EXPECT_TRUE(refuses([&] { loops(0, 1); }, {"not measured"}));
  }
  const auto links = links_from<float>(lattice, array);
  EXPECT_NEAR(gauge::wilson_loops(exec, links, 3, 2)(3, 2), formula::wilson_loop(size, array, 3, 2),
              1e-6);
  EXPECT_TRUE(refuses([&] { gauge::wilson_loops(exec, links, 7, 1); }, {"largest_r = 7"}));
  EXPECT_TRUE(refuses([&] { gauge::wilson_loops(exec, links, 1, 0); }, {"largest_t = 0"}));
}

}  // namespace
}  // namespace lamina::test
