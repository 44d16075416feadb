#include "c/tests/fixture.hpp"
#include "reference/gauge_observables.hpp"

namespace lamina::test::c {

namespace {

TEST_IN_BOTH_MEMORIES(CGauge);

namespace formula = reference::gauge;

TEST_P(CGauge, FieldsStayWithLaminaThroughAStepOfDynamics) {
  const formula::Point size{4, 2, 2, 6};
  const auto link_array = formula::random_links(size, 1);
  const auto momentum_array = formula::random_momenta(size, 2);
  const auto table = gauge::iwasaki().path_table();
  const auto new_momenta = formula::updated_momenta(size, momentum_array, link_array, table, 0.1);
  const auto new_links = formula::updated_links(link_array, new_momenta, 0.2);

  lamina_gauge* fields = nullptr;
  EXPECT_OK(lamina_gauge_create(context, &fields, LAMINA_DOUBLE, size.data(), no_array));
  const auto links = numbers(link_array, {96, 4, 3, 3, 2});
  const auto momenta = numbers(momentum_array, {96 * 40});
  lamina_array as_complex = links;
  as_complex.type = LAMINA_COMPLEX_DOUBLE;
  as_complex.rank = 4;
  EXPECT_OK(lamina_gauge_import_links(context, fields, as_complex, nullptr));
  EXPECT_OK(lamina_gauge_import_momenta(context, fields, momenta));
  EXPECT_REFUSED(lamina_gauge_update_momenta(context, fields, 0.1), "the action = empty");
  for (int mu = 0; mu < 4; ++mu) {
    for (const auto& [steps, coefficient] : table.paths(mu))
      EXPECT_OK(lamina_gauge_add_path(fields, mu, steps.data(), static_cast<int>(steps.size()),
                                      coefficient));
  }
  EXPECT_OK(lamina_gauge_update_momenta(context, fields, 0.1));
  EXPECT_OK(lamina_gauge_update_links(context, fields, 0.2));
  EXPECT_OK(lamina_gauge_export_links(context, fields, links, nullptr));
  EXPECT_OK(lamina_gauge_export_momenta(context, fields, momenta));
  EXPECT_THAT(links.values(), Pointwise(DoubleNear(1e-13), new_links));
  EXPECT_THAT(momenta.values(), Pointwise(DoubleNear(1e-13), new_momenta));

  double spatial = 0;
  double temporal = 0;
  double energy = 0;
  EXPECT_OK(lamina_gauge_plaquettes(context, fields, &spatial, &temporal));
  EXPECT_NEAR((spatial + temporal) / 2,
              1 - formula::action_value(size, new_links, gauge::wilson()) / (6 * 96), 1e-13);
  EXPECT_OK(lamina_gauge_kinetic_energy(context, fields, &energy));
  for (std::size_t i = 0; i < new_momenta.size(); ++i)
    energy -= new_momenta[i] * new_momenta[i] / (i % 10 < 6 ? 1 : 2);
  EXPECT_NEAR(energy, 0, 1e-9);

  const int open[] = {0, 1, 7};
  EXPECT_OK(lamina_gauge_add_loop(fields, open, 3, 1));
  EXPECT_REFUSED(lamina_gauge_update_momenta(context, fields, 0.1), "loops and paths");
  EXPECT_OK(lamina_gauge_clear_action(fields));
  EXPECT_OK(lamina_gauge_add_loop(fields, open, 3, 1));
  EXPECT_REFUSED(lamina_gauge_update_momenta(context, fields, 0.1), "does not close");
  EXPECT_REFUSED(lamina_gauge_add_loop(fields, nullptr, 3, 1), "steps = null");
  EXPECT_REFUSED(lamina_gauge_import_momenta(context, fields, filled(0.0, {95, 4, 10})),
                 "(95, 4, 10)");
  lamina_destroy(fields);
}

}  // namespace

}  // namespace lamina::test::c
