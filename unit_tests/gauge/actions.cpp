#include <gtest/gtest.h>

#include <map>

#include "gauge/fields.hpp"

namespace lamina::test {
namespace action_test {

using gauge::opposite;
using gauge::Steps;
using Coefficients = std::map<Steps, double>;

Coefficients coefficients_of(const gauge::PathTable& table, int mu) {
  Coefficients all;
  for (const auto& path : table.paths(mu)) all[path.steps] += path.coefficient;
  return all;
}

Coefficients standard_paths(int mu, double c0, double c1, double c2) {
  Coefficients all;
  const int back = opposite(mu);
  for (int a = 0; a < 8; ++a) {
    if (gauge::axis_of(a) == mu) continue;
    const int minus_a = opposite(a);
    all[{a, back, minus_a}] = c0;
    all[{a, a, back, minus_a, minus_a}] = all[{mu, a, back, back, minus_a}] =
        all[{a, back, back, minus_a, mu}] = c1;
    for (int b = 0; b < 8; ++b) {
      if (gauge::axis_of(b) != mu && gauge::axis_of(b) != gauge::axis_of(a)) {
        all[{a, b, back, minus_a, opposite(b)}] = c2;
      }
    }
  }
  std::erase_if(all, [](const auto& entry) { return entry.second == 0; });
  return all;
}

void expect_action(const gauge::Action& action, std::size_t loops, double c0, double c1,
                   double c2) {
  EXPECT_EQ(action.loops().size(), loops);
  const auto table = action.path_table();
  for (int mu = 0; mu < 4; ++mu) {
    const auto expected = standard_paths(mu, c0, c1, c2);
    ASSERT_EQ(table.paths(mu).size(), expected.size());
    for (const auto& [steps, coefficient] : coefficients_of(table, mu)) {
      EXPECT_NEAR(coefficient, expected.at(steps), 1e-9);
    }
  }
}

TEST(GaugeActions, HaveTheirPublishedPathsAndCoefficients) {
  expect_action(gauge::wilson(), 6, 1, 0, 0);
  expect_action(gauge::tree_symanzik(), 18, 5.0 / 3, -1.0 / 12, 0);
  expect_action(gauge::iwasaki(), 18, 3.648, -0.331, 0);
  expect_action(gauge::dbw2(), 18, 12.2536, -1.4067, 0);
  expect_action(gauge::tadpole_symanzik(0.5), 18, 1, -0.2, 0);
  constexpr double log_half = -0.69314718056;
  expect_action(gauge::one_loop_symanzik(0.5), 34, 1, -0.2 * (1 - 0.6264 * log_half),
                0.1734 * log_half);
  expect_action(gauge::one_loop_symanzik_hisq(0.5, 4), 34, 1, -0.2 * (1 + 4.072 * log_half),
                -0.0764 * log_half);
}

TEST(GaugeActions, CountsTheOrientationsOfALoop) {
  EXPECT_EQ(gauge::all_orientations({{0, 1, 7, 2, 6, 5}, 1}).size(), 48U);  // the chair
  EXPECT_EQ(gauge::all_orientations({{0, 0, 1, 1, 7, 7, 6, 6}, 1}).size(), 6U);
}

TEST(GaugeActions, RefusesWhatIsNoAction) {
  EXPECT_TRUE(refuses(
      [] {
        gauge::Action({{{0, 1, 7}, 1}});
      },
      {"Action", "loops[0] = (0, 1, 7)", "does not close"}));
  EXPECT_TRUE(refuses([] { gauge::Action({{{0, 8}, 1}}); }, {"(0, 8)", "from 0 to 7"}));
  EXPECT_TRUE(refuses([] { gauge::Action({{{0, 7}, NAN}}); }, {"coefficient = nan"}));
  EXPECT_TRUE(refuses([] { gauge::Action({{Steps(2000), 1}}); }, {"2000", "1024"}));
  EXPECT_TRUE(refuses([] { gauge::one_loop_symanzik(0); }, {"one_loop_symanzik", "u0 = 0"}));
  EXPECT_TRUE(refuses([] { gauge::one_loop_symanzik_hisq(0.8, -1); }, {"flavours = -1"}));
}

TEST(GaugePathTable, TakesFlatAndNestedArrays) {
  std::vector<int> steps{1, 7, 6, 7, -1, -1, 2, 6, 5, 6, -1, -1,
                         3, 5, 4, 5, -1, -1, 0, 4, 7, 4, -1, -1};
  std::vector<int> lengths{3, 1};
  const std::vector<double> coefficients{0.5, 2};
  std::array<std::array<int*, 2>, 4> paths{};
  std::array<int**, 4> nested{};
  for (int mu = 0; mu < 4; ++mu) {
    paths[mu] = {&steps[6 * mu], &steps[6 * mu + 3]};
    nested[mu] = paths[mu].data();
  }
  for (const auto& table : {gauge::PathTable(steps, lengths, coefficients),
                            gauge::PathTable(nested.data(), lengths, coefficients)}) {
    EXPECT_EQ(coefficients_of(table, 2), (Coefficients{{{3, 5, 4}, 0.5}, {{5}, 2}}));
  }

  const auto make = [&] { gauge::PathTable(steps, lengths, coefficients); };
  steps[7] = 7;
  EXPECT_TRUE(refuses(make, {"PathTable", "paths[1][0] = (2, 7, 5)", "does not close"}));
  lengths[1] = 4;
  EXPECT_TRUE(refuses(make, {"lengths[1] = 4"}));
  lengths.pop_back();
  EXPECT_TRUE(refuses(make, {"coefficients.size() = 2"}));
  steps.pop_back();
  EXPECT_TRUE(refuses(make, {"steps.size() = 23"}));
}

}  // namespace action_test
}  // namespace lamina::test
