#include <lamina/gauge/dynamics.hpp>
#include <lamina/gauge/observables.hpp>

#include "gauge/fields.hpp"
#include "reference/gauge_observables.hpp"

namespace lamina::test {
namespace {

namespace formula = reference::gauge;

template <class Real>
void expect_formulas(const gauge::Extents& size, const GaugeArray& array, gauge::Storage storage) {
  const Exec exec;
  const auto links = links_from<Real>(gauge::Lattice(size), array, storage);
  const double tolerance = force_tolerance<Real> / 10;
  const auto mean = [&](const std::vector<gauge::Steps>& lines) {
    return formula::mean_trace(size, array, lines);
  };

  const auto means = gauge::plaquettes(exec, links);
  EXPECT_NEAR(means.spatial, mean({{0, 1, 7, 6}, {0, 2, 7, 5}, {1, 2, 6, 5}}).real(), tolerance);
  EXPECT_NEAR(means.temporal, mean({{0, 3, 7, 4}, {1, 3, 6, 4}, {2, 3, 5, 4}}).real(), tolerance);
  EXPECT_EQ(gauge::plaquette(exec, links), (means.spatial + means.temporal) / 2);
  EXPECT_NEAR(gauge::link_trace(exec, links), mean({{0}, {1}, {2}, {3}}).real(), tolerance);

  std::vector<gauge::Steps> rectangles;
  for (int a = 0; a < 4; ++a) {
    const auto loop = gauge::polyakov_loop(exec, links, a);
    const auto expected = mean({gauge::Steps(size[a], a)});
    EXPECT_NEAR(loop.real(), expected.real(), tolerance);
    EXPECT_NEAR(loop.imag(), expected.imag(), tolerance);
    for (int b = 0; b < 4; ++b) {
      if (a != b) rectangles.push_back({a, a, b, 7 - a, 7 - a, 7 - b});
    }
  }
  EXPECT_NEAR(gauge::rectangle(exec, links), mean(rectangles).real(), tolerance);

  const auto action = gauge::one_loop_symanzik(0.85);
  EXPECT_NEAR(gauge::action_value(exec, links, action, 7) /
                  (7 * formula::action_value(size, array, action)),
              1, tolerance);
  const auto clover = gauge::clover(exec, links);
  const auto [energy, charge] = formula::clover(size, array);
  EXPECT_NEAR(clover.energy_density, energy, 10 * tolerance);
  EXPECT_NEAR(clover.topological_charge, charge, 10 * tolerance);
}

TEST(GaugeObservables, EqualTheirFormulas) {
  for (const gauge::Extents& size : {gauge::Extents{2, 4, 2, 6}, {18, 2, 2, 2}}) {
    GaugeArray array = formula::random_links(size, 1);
    expect_formulas<double>(size, array, gauge::Storage::reals12);
    expect_formulas<float>(size, array, gauge::Storage::reals18);
    for (std::size_t i = 0; i < array.size(); i += 7) array[i] *= 0.8;
    expect_formulas<double>(size, array, gauge::Storage::reals18);
  }
}

TEST(GaugeObservables, AnActionIsAnyListOfLoops) {
  const gauge::Extents size{4, 2, 2, 4};
  const GaugeArray array = formula::random_links(size, 2);
  auto loops = gauge::all_orientations({{0, 0, 1, 2, 7, 7, 6, 5}, 0.3});
  gauge::Steps winding(gauge::max_steps / 2 - 1, 0);
  winding.push_back(3);
  winding.insert(winding.end(), gauge::max_steps / 2 - 1, 7);
  winding.push_back(4);
  loops.insert(loops.end(), {{winding, -2}, {{2, 5}, 4}, {{6, 4, 1, 3}, 1}});
  const gauge::Action action(loops);

  auto links = links_from<double>(gauge::Lattice(size), array);
  links.set_anisotropy(1.01);
  const double expected =
      formula::action_value(size, array, formula::with_anisotropy(action, 1.01));
  EXPECT_NEAR(gauge::action_value(Exec(), links, action, 1) / expected, 1, 1e-13);
  EXPECT_EQ(gauge::action_value(Exec(), links, gauge::Action({}), 1), 0);
}

// Abelian fluxes 2π n / L² through xy and zt, along diag(1, −1, 0), have the charge 2 n₁ n₂.
TEST(GaugeObservables, ConstantFluxHasItsKnownChargeAndEnergy) {
  constexpr int length = 8;
  const gauge::Extents size{length, length, length, length};
  const std::array flux{two_pi<double> / (length * length),
                        -2 * two_pi<double> / (length * length)};
  GaugeArray array(72 * formula::volume(size));
  for (std::size_t i = 0; i < 4 * formula::volume(size); ++i) {
    const auto x = formula::point_of(size, i / 4);
    const int mu = static_cast<int>(i % 4);
    const int winding = mu % 2 == 1 ? x[mu - 1] : (x[mu] == length - 1 ? -length * x[mu + 1] : 0);
    const auto phase = std::polar(1.0, flux[mu / 2] * winding);
    formula::set_link(array, formula::link_index(size, x, mu),
                      {phase, 0, 0, 0, conj(phase), 0, 0, 0, 1});
  }
  const auto clover = gauge::clover(Exec(), links_from<double>(gauge::Lattice(size), array));
  const std::array sines{std::sin(flux[0]), std::sin(flux[1])};
  EXPECT_NEAR(clover.energy_density, 2 * (sines[0] * sines[0] + sines[1] * sines[1]), 1e-13);
  EXPECT_NEAR(clover.topological_charge, -4 * sines[0] / flux[0] * sines[1] / flux[1], 1e-12);
}

TEST(GaugeObservables, KineticEnergyIsHalfTheSquaredTrace) {
  const gauge::Extents size{6, 2, 4, 2};
  const GaugeArray array = formula::random_momenta(size, 3);
  double expected = 0;
  for (std::size_t i = 0; i < array.size() / 10; ++i) {
    const auto p = formula::momentum_at(array, i);
    expected -= formula::trace(formula::product(p, p)).real() / 2;
  }
  const gauge::Lattice lattice(size);
  EXPECT_NEAR(gauge::kinetic_energy(Exec(), momenta_from<double>(lattice, array)), expected, 1e-11);
  EXPECT_NEAR(gauge::kinetic_energy(Exec(), momenta_from<float>(lattice, array)), expected, 1e-4);
}

TEST(GaugeObservables, RepeatTheirBitsOnTheCallersInstanceWithoutAllocating) {
  const Exec exec = separate_instance();
  gauge::Links<float> links(exec, gauge::Lattice({8, 8, 12, 10}));
  gauge::hot_start(exec, links, 4);
  const auto measure = [&] {
    return std::array{gauge::plaquette(exec, links), gauge::link_trace(exec, links),
                      gauge::polyakov_loop(exec, links).imag(),
                      gauge::clover(exec, links).topological_charge};
  };
  const auto first = measure();
  const Activity activity = record(exec, [&] { EXPECT_EQ(measure(), first); });
  EXPECT_TRUE(activity.allocations.empty());
  EXPECT_TRUE(activity.strays.empty());
  EXPECT_TRUE(
      refuses([&] { gauge::polyakov_loop(exec, links, 4); }, {"polyakov_loop", "axis = 4"}));
  EXPECT_TRUE(refuses([&] { gauge::action_value(exec, links, gauge::wilson(), NAN); }, {"beta"}));
}

}  // namespace
}  // namespace lamina::test
