// The code that docs/gauge.md shows.

#include <gtest/gtest.h>

#include "gauge/fields.hpp"

namespace lamina::test {
namespace usage_test {

TEST(GaugeUsage, UpdatesTheMomentaOfAMilcCode) {
  const Exec exec;
  const gauge::Extents extents{4, 4, 2, 6};
  const gauge::Convention flags{true, true};
  const auto bare = reference::gauge::random_links(extents, 1);
  const auto before = reference::gauge::random_momenta(extents, 2);
  const auto milc_links =
      to_view<double*>(milc_array(links_from<double>(gauge::Lattice(extents), bare), flags));
  const auto milc_momenta = to_view<double*>(before);
  const double step = 0.02;
  const double beta = 6.76;

  const gauge::Lattice lattice({4, 4, 2, 6});
  gauge::Links<double> links(exec, lattice);
  gauge::Momenta<double> momenta(exec, lattice);
  gauge::Force<double> force(exec, lattice, gauge::one_loop_symanzik(0.8677));

  links.import_milc(exec, milc_links, {.staggered_phases = true, .antiperiodic_time = true});
  momenta.import_milc(exec, milc_momenta);
  force.update(exec, momenta, links, step * beta / 3);
  momenta.export_milc(exec, milc_momenta);

  const auto table = gauge::one_loop_symanzik(0.8677).path_table();
  EXPECT_LE(
      relative_error(to_vector(milc_momenta), reference::gauge::updated_momenta(
                                                  extents, before, bare, table, step * beta / 3)),
      1e-13);
}

TEST(GaugeUsage, AForceMovesTheMomentaOfAHotStart) {
  namespace gauge = lamina::gauge;
  const Kokkos::DefaultExecutionSpace exec;
  const gauge::Lattice lattice({4, 4, 4, 8});
  gauge::Links<double> links(exec, lattice);
  gauge::Momenta<double> momenta(exec, lattice);
  gauge::hot_start(exec, links, /*seed=*/1);

  gauge::Force<double> force(exec, lattice, gauge::wilson());
  const double step = 0.02;
  const double beta = 6;
  force.update(exec, momenta, links, step * beta / 3);

  // Each of six Haar-random plaquettes adds ⟨−Tr TA(W)²⟩ / 2 = 2/3 to a link's energy.
  const double expected = 4 * std::pow(step * beta / 3, 2) * 4 * lattice.volume();
  EXPECT_NEAR(gauge::kinetic_energy(exec, momenta), expected, 0.05 * expected);
}

TEST(GaugeUsage, BuildsAnActionFromLoops) {
  auto loops = gauge::wilson().loops();
  for (const auto& square : gauge::all_orientations({{0, 0, 1, 1, 7, 7, 6, 6}, -0.05})) {
    loops.push_back(square);
  }
  const gauge::Action action(loops);

  EXPECT_EQ(action.path_table().paths(3).size(), 6U + 12U);
}

}  // namespace usage_test
}  // namespace lamina::test
