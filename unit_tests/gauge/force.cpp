#include <gtest/gtest.h>

#include "gauge/fields.hpp"

namespace lamina::test {
namespace force_test {

namespace plain = reference::gauge;
using gauge::Scheme;
using gauge::Storage;

constexpr double eb3 = 0.3;

struct Problem {
  gauge::Lattice lattice;
  GaugeArray links;
  GaugeArray momenta;

  explicit Problem(const gauge::Extents& extents, const Distribution& distribution = {})
      : lattice(extents, distribution),
        links(plain::random_links(extents, 1)),
        momenta(plain::random_momenta(extents, 2)) {}

  GaugeArray expected(const gauge::PathTable& table) const {
    return plain::updated_momenta(lattice.extents(), momenta, links, table, eb3);
  }

  template <class Real, class Space = Exec>
  void check(const gauge::PathTable& table, const GaugeArray& expected, Scheme scheme,
             Storage storage) const {
    const auto imported = links_from<Real, Space>(lattice, links, storage);
    EXPECT_EQ((gauge::Force<Real, Space>(Space(), lattice, table).scheme(imported)), scheme);
    EXPECT_LE(relative_error(after_update(imported, momenta, table, eb3), expected),
              force_tolerance<Real>);
  }

  void check_every_form(const gauge::PathTable& table, Scheme scheme) const {
    const auto answer = expected(table);
    check<float>(table, answer, scheme, Storage::reals18);
    check<double>(table, answer, scheme, Storage::reals18);
    check<double, HostExec>(table, answer, scheme, Storage::reals18);
    if (scheme == Scheme::non_unitary) return;
    check<float>(table, answer, scheme, Storage::reals12);
    check<double>(table, answer, scheme, Storage::reals12);
  }
};

template <class Change>
gauge::PathTable changed(const gauge::PathTable& table, const Change& change) {
  std::array<std::vector<gauge::Path>, 4> paths;
  for (int mu = 0; mu < 4; ++mu) change(paths[mu] = table.paths(mu));
  return gauge::PathTable(paths);
}

gauge::Action three_classes() { return gauge::improved_action(1, -0.4, 0.25); }

TEST(GaugeForce, StandardActionsEqualTheFormula) {
  for (const gauge::Extents& extents : {gauge::Extents{2, 2, 2, 2}, {6, 2, 4, 2}, {2, 4, 2, 6}}) {
    for (const auto& action : {gauge::wilson(), gauge::iwasaki(), three_classes()}) {
      Problem(extents).check_every_form(action.path_table(), Scheme::action);
    }
  }
}

TEST(GaugeForce, LongAxesEqualTheFormula) {
  for (const gauge::Extents& extents :
       {gauge::Extents{16, 2, 2, 2}, {38, 2, 2, 2}, {2, 6, 22, 2}}) {
    Problem(extents).check_every_form(gauge::dbw2().path_table(), Scheme::action);
  }
}

TEST(GaugeForce, RecognisesAnActionInAnyPathOrder) {
  std::mt19937 generator(3);
  const auto table = changed(three_classes().path_table(), [&](auto& paths) {
    paths[0].coefficient /= 2;
    paths.push_back(paths[0]);
    paths.push_back({paths[1].steps, 0});
    std::shuffle(paths.begin(), paths.end(), generator);
  });
  Problem({4, 2, 2, 4}).check_every_form(table, Scheme::action);
}

TEST(GaugeForce, OneChangedCoefficientIsNoAction) {
  const auto table = changed(gauge::iwasaki().path_table(),
                             [](auto& paths) { paths[9].coefficient *= 1 + 1e-10; });
  Problem({4, 2, 2, 4}).check_every_form(table, Scheme::general);
}

TEST(GaugeForce, AnyClosedPathsEqualTheFormula) {
  for (unsigned seed = 0; seed < 4; ++seed) {
    Problem({4, 2, 6, 2}).check_every_form(random_table(12, 5, seed), Scheme::general);
  }
}

TEST(GaugeForce, PathsMayWrapRoundTheLatticeTwice) {
  const gauge::Action action(
      {{{0, 0, 0, 0, 0, 3, 7, 7, 7, 7, 7, 4}, 0.7}, {{5, 5, 5, 5, 5, 1, 2, 2, 2, 2, 2, 6}, -0.2}});
  Problem({2, 4, 2, 4}).check_every_form(action.path_table(), Scheme::action);
}

TEST(GaugeForce, NonUnitaryLinksEqualTheFormula) {
  Problem problem({6, 2, 2, 4});
  const auto noise = uniform(problem.links.size(), -0.2, 0.2, 4);
  for (std::size_t i = 0; i < noise.size(); ++i) problem.links[i] += noise[i];
  problem.check_every_form(three_classes().path_table(), Scheme::non_unitary);
  problem.check_every_form(random_table(8, 3, 5), Scheme::non_unitary);
}

TEST(GaugeForce, SinglePrecisionLinksHeldInDoubleEqualTheFormula) {
  Problem problem({4, 2, 2, 2});
  for (double& real : problem.links) real = static_cast<float>(real);
  const auto table = gauge::iwasaki().path_table();
  problem.check<double>(table, problem.expected(table), Scheme::non_unitary, Storage::reals18);
}

TEST(GaugeForce, HalosFilledByTheExchangeEqualTheFormula) {
  for (const auto& axes : {std::vector{0}, {3}, {1, 2}, {0, 1, 2, 3}}) {
    const Problem problem({axes.size() == 1 && axes[0] == 0 ? 18 : 4, 2, 2, axes[0] == 3 ? 8 : 2},
                          {{}, {}, axes});
    problem.check_every_form(three_classes().path_table(), Scheme::action);
    problem.check_every_form(random_table(6, 7, 6), Scheme::general);
  }
}

TEST(GaugeForce, TheInteriorReadsNoHaloFromEitherEndOfALink) {
  // The path passes one step behind its link's start, and so two behind its end.
  std::array<std::vector<gauge::Path>, 4> paths;
  paths[3].push_back({{0, 4, 4, 7, 3}, 1});
  Problem({4, 2, 2, 8}, {{}, {}, {3}}).check_every_form(gauge::PathTable(paths), Scheme::general);
}

TEST(GaugeForce, FewPathsWithAnInteriorEqualTheFormula) {
  for (unsigned seed = 0; seed < 32; ++seed) {
    const int axis = static_cast<int>(seed % 4);
    gauge::Extents extents{2, 2, 2, 2};
    extents.at(axis) = axis == 0 ? 36 : 12;
    Problem problem(extents, {{}, {}, {axis}});
    if (seed % 3 == 0) problem.links[0] += 0.5;
    const auto table = random_table(1, 4, seed);
    const auto links = links_from<double>(problem.lattice, problem.links);
    EXPECT_LE(
        relative_error(after_update(links, problem.momenta, table, eb3), problem.expected(table)),
        force_tolerance<double>)
        << "seed " << seed;
  }
}

TEST(GaugeForce, OnlyExchangedAxesLimitTheReach) {
  gauge::Steps far(402, 0);
  std::fill(far.begin() + 201, far.end(), 7);
  far[200] = 1;
  far[401] = 6;
  std::array<std::vector<gauge::Path>, 4> paths;
  paths[0].push_back({gauge::Steps(far.begin() + 1, far.end()), 1});
  const gauge::PathTable table(paths);
  const Problem problem({2, 2, 2, 2}, {{}, {}, {1, 2, 3}});
  problem.check<double>(table, problem.expected(table), Scheme::general, Storage::reals18);

  const Problem enclosed({2, 2, 2, 2}, {{}, {}, {0, 1, 2, 3}});
  const auto links = links_from<double>(enclosed.lattice, enclosed.links);
  EXPECT_TRUE(refuses([&] { after_update(links, enclosed.momenta, table, eb3); },
                      {"halo depth = 200", "2^30"}));
}

TEST(GaugeForce, PlaquettesMayHaveACoefficientForEachPlane) {
  const gauge::Action action(
      {{{0, 1, 7, 6}, 0.3}, {{4, 1, 3, 6}, -2}, {{2, 3, 5, 4}, 1.1}, {{7, 5, 0, 2}, 0.7}});
  Problem({18, 2, 4, 2}).check_every_form(action.path_table(), Scheme::action);
  Problem({4, 2, 4, 2}, {{}, {}, {0, 2}}).check_every_form(action.path_table(), Scheme::action);
}

TEST(GaugeForce, LargeLatticesEqualTheFormulaAtSampledLinks) {
  const Problem problem({12, 10, 14, 12});
  const auto& extents = problem.lattice.extents();
  const auto links = links_from<float>(problem.lattice, problem.links);
  for (const auto& table : {gauge::wilson().path_table(), three_classes().path_table()}) {
    const auto result = after_update(links, problem.momenta, table, eb3);
    auto expected = result;
    for (std::size_t i = 0; i < 4 * plain::volume(extents); i += 211) {
      const auto x = plain::point_of(extents, i / 4);
      const int mu = static_cast<int>(i % 4);
      plain::set_momentum(
          expected, plain::link_index(extents, x, mu),
          plain::updated_momentum(extents, problem.momenta, problem.links, table, eb3, x, mu));
    }
    EXPECT_LE(relative_error(result, expected), force_tolerance<float>);
  }
}

TEST(GaugeForce, OneDirectionLeavesTheOthersAlone) {
  const Problem problem({4, 2, 4, 2});
  const auto links = links_from<double>(problem.lattice, problem.links);
  for (const auto& table :
       {gauge::wilson().path_table(), three_classes().path_table(), random_table(8, 3, 7)}) {
    const auto all = problem.expected(table);
    gauge::Force<double> force(Exec(), problem.lattice, table);
    for (int mu = 0; mu < 4; ++mu) {
      auto expected = problem.momenta;
      for (std::size_t i = 0; i < all.size(); ++i) {
        if (static_cast<int>(i / 10 % 4) == mu) expected[i] = all[i];
      }
      auto momenta = momenta_from<double>(problem.lattice, problem.momenta);
      force.update(Exec(), momenta, links, eb3, mu);
      EXPECT_LE(relative_error(milc_array(momenta), expected), 1e-13);
    }
  }
}

TEST(GaugeForce, AnEmptyTableRemovesTheTrace) {
  const gauge::PathTable empty = gauge::Action({}).path_table();
  const Problem problem({2, 2, 2, 2});
  EXPECT_GT(relative_error(problem.momenta, problem.expected(empty)), 0.1);
  problem.check_every_form(empty, Scheme::action);
}

TEST(GaugeForce, IsTheDerivativeOfTheAction) {
  const Problem problem({2, 4, 2, 2});
  const auto& extents = problem.lattice.extents();
  const auto links = links_from<double>(problem.lattice, problem.links);
  const gauge::Action bent({{{0, 1, 1, 2, 7, 6, 5, 6}, 0.6}, {{3, 2, 5, 0, 4, 7}, -0.3}});
  for (const auto& action :
       {gauge::wilson(), gauge::iwasaki(), gauge::one_loop_symanzik(0.8), bent}) {
    const auto force =
        after_update(links, GaugeArray(problem.momenta.size()), action.path_table(), 1.0 / 3);
    constexpr double h = 1e-5;
    std::array moved{problem.links, problem.links};
    double derivative = 0;
    for (std::size_t i = 0; i < 4 * plain::volume(extents); ++i) {
      const auto direction = plain::project(plain::momentum_at(problem.momenta, i));
      const auto link = plain::link_at(problem.links, i);
      for (int side = 0; side < 2; ++side) {
        plain::set_link(moved[side], i,
                        plain::plus(link, side == 0 ? h : -h, plain::product(direction, link)));
      }
      derivative += plain::trace(plain::product(direction, plain::momentum_at(force, i))).real();
    }
    const double difference = plain::action_value(extents, moved[0], action) -
                              plain::action_value(extents, moved[1], action);
    EXPECT_NEAR(difference / (2 * h), derivative, 1e-6 * std::abs(derivative));
  }
}

TEST(GaugeForce, IsGaugeCovariant) {
  const Problem problem({4, 2, 2, 4});
  const auto& extents = problem.lattice.extents();
  const auto rotations = plain::random_links(extents, 8);
  const auto rotation = [&](const plain::Point& x) {
    return plain::link_at(rotations, plain::link_index(extents, x, 0));
  };
  const GaugeArray zero(problem.momenta.size());
  for (const auto& table : {three_classes().path_table(), random_table(8, 3, 9)}) {
    auto force = after_update(links_from<double>(problem.lattice, problem.links), zero, table, eb3);
    auto rotated = problem.links;
    for (std::size_t k = 0; k < 4 * plain::volume(extents); ++k) {
      const auto x = plain::point_of(extents, k / 4);
      const int mu = static_cast<int>(k % 4);
      const auto i = plain::link_index(extents, x, mu);
      const auto between = [&](const plain::Matrix& m, const plain::Point& end) {
        return plain::product(plain::product(rotation(x), m), plain::dagger(rotation(end)));
      };
      plain::set_link(rotated, i,
                      between(plain::link_at(problem.links, i), plain::moved(extents, x, mu)));
      plain::set_momentum(force, i, between(plain::momentum_at(force, i), x));
    }
    EXPECT_LE(
        relative_error(after_update(links_from<double>(problem.lattice, rotated), zero, table, eb3),
                       force),
        1e-13);
  }
}

TEST(GaugeForce, UsesAnisotropicLinksAsStoredAndIgnoresFlaggedSigns) {
  Problem problem({4, 2, 2, 4});
  const auto table = three_classes().path_table();
  const auto isotropic = links_from<double>(problem.lattice, problem.links);
  const auto isotropic_answer = problem.expected(table);
  const gauge::Convention convention{true, true, 2.5};
  const auto links = links_from<double>(problem.lattice, milc_array(isotropic, convention),
                                        Storage::reals12, convention);
  problem.links = milc_array(isotropic, {.anisotropy = 2.5});

  gauge::Force<double> force(Exec(), problem.lattice, table);
  for (const auto* used : {&links, &isotropic}) {
    auto momenta = momenta_from<double>(problem.lattice, problem.momenta);
    force.update(Exec(), momenta, *used, eb3);
    EXPECT_LE(relative_error(milc_array(momenta),
                             used == &links ? problem.expected(table) : isotropic_answer),
              1e-13);
  }
}

TEST(GaugeForce, RepeatsItsBitsAndOnlyLaunches) {
  const Problem problem({4, 4, 4, 4});
  const Exec exec = separate_instance();
  const auto links = links_from<float>(problem.lattice, problem.links);
  auto momenta = momenta_from<float>(problem.lattice, problem.momenta);
  gauge::Force<float> force(exec, problem.lattice, three_classes());
  Kokkos::fence();
  EXPECT_TRUE(only_launches(exec, [&] { force.update(exec, momenta, links, eb3); }));
  exec.fence();
  EXPECT_EQ(milc_array(momenta),
            after_update(links, problem.momenta, three_classes().path_table(), eb3));
  EXPECT_LT(force.scratch_bytes(), 32768U);
}

TEST(GaugeForce, RefusesBadInputAndLeavesTheMomenta) {
  const Problem problem({2, 2, 2, 4});
  const auto links = links_from<double>(problem.lattice, problem.links);
  auto momenta = momenta_from<double>(problem.lattice, problem.momenta);
  gauge::Force<double> force(Exec(), problem.lattice, gauge::wilson());
  const gauge::Links<double> other(Exec(), gauge::Lattice({2, 2, 4, 2}));
  const gauge::Links<double> looped(Exec(), gauge::Lattice({2, 2, 2, 4}, {{}, {}, {3}}));
  EXPECT_TRUE(refuses([&] { force.update(Exec(), momenta, other, eb3); },
                      {"Force::update", "links = (2, 2, 4, 2)"}));
  EXPECT_TRUE(
      refuses([&] { force.update(Exec(), momenta, looped, eb3); }, {"links", "distribution"}));
  EXPECT_TRUE(refuses([&] { force.update(Exec(), momenta, links, NAN); }, {"eb3 = nan"}));
  EXPECT_TRUE(refuses([&] { force.update(Exec(), momenta, links, eb3, 4); }, {"mu = 4"}));
  EXPECT_EQ(milc_array(momenta), problem.momenta);
}

}  // namespace force_test
}  // namespace lamina::test
