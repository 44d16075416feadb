// What kernels read: a user's through a LinkReader, and Lamina's as staples of one parity.
#include "gauge/fields/staples.hpp"

#include "gauge/fields.hpp"
#include "gauge/fields/link_field.hpp"
#include "gauge/geometry/sweeps.hpp"
#include "gauge/own_kernel.hpp"

namespace lamina::test {

namespace staples_test {

namespace formula = reference::gauge;

template <class Real>
void expect_a_users_rectangles(gauge::Storage storage, double scale) {
  const gauge::Lattice lattice({6, 2, 4, 2});
  GaugeArray array = formula::random_links(lattice.extents(), 3);
  for (double& real : array) real *= scale;
  const auto links = links_from<Real>(lattice, array, storage);
  const double count = 12.0 * lattice.volume();
  const double expected =
      1 - formula::action_value(lattice.extents(), array, gauge::improved_action(0, 1)) / count;
  EXPECT_NEAR(rectangle_sum(Exec(), links) / (3 * count), expected, force_tolerance<Real> / 10);
}

TEST(GaugeLinkReader, GivesAUsersKernelTheLinks) {
  expect_a_users_rectangles<float>(gauge::Storage::reals12, 1);
  expect_a_users_rectangles<float>(gauge::Storage::reals18, 1.1);
  expect_a_users_rectangles<double>(gauge::Storage::reals18, 1);
  expect_a_users_rectangles<double>(gauge::Storage::reals18, 0.9);
  const gauge::Links<float> links(Exec(), gauge::Lattice({2, 2, 2, 2}));
  EXPECT_TRUE(refuses([&] { links.reader(Exec(), -1); }, {"reach = -1"}));
}

/// Replaces the y links of `to` by their staple sums.
struct StoreStaples {
  using V = gauge::detail::Lanes<double, Exec>;
  gauge::detail::LinkAccess<double, Exec> to;
  gauge::detail::Staples<V, double, Exec> staples;

  KOKKOS_FUNCTION void operator()(const gauge::Site& site) const {
    to.store(site, 1, staples.sum(site, 1, {0.5, 9, 0, 2}));
  }
};

TEST(GaugeStaples, ASweepOverOneParityGivesTheirWeightedSums) {
  const gauge::Extents size{22, 2, 4, 2};
  const GaugeArray array = formula::random_links(size, 4);
  const auto links = links_from<double>(gauge::Lattice(size), array);
  const auto& field = gauge::detail::field_of(links);
  for (const int parity : {0, 1}) {
    const auto result = links_from<double>(links.lattice(), array);
    gauge::detail::for_each_site_of_parity<StoreStaples::V>(
        "lamina::test", Exec(), field.block, parity,
        StoreStaples{gauge::detail::field_of(result).access(), {field.block, field.reader()}});
    GaugeArray expected = array;
    for (std::size_t number = 0; number < formula::volume(size); ++number) {
      const formula::Point x = formula::point_of(size, number);
      if ((x[0] + x[1] + x[2] + x[3]) % 2 != parity) continue;
      formula::Matrix sum{};
      for (const auto& [step, weight] : {std::pair{0, 0.5}, {7, 0.5}, {3, 2}, {4, 2}}) {
        sum = formula::plus(
            sum, weight,
            formula::walk(size, array, formula::moved(size, x, 1), {step, 6, 7 - step}));
      }
      formula::set_link(expected, formula::link_index(size, x, 1), sum);
    }
    EXPECT_LE(relative_error(milc_array(result), expected), 1e-14);
  }
}

}  // namespace staples_test

}  // namespace lamina::test
