// What a user's kernel reads through a LinkReader.
#include "gauge/fields.hpp"
#include "gauge/own_kernel.hpp"

namespace lamina::test {

namespace link_reader_test {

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

}  // namespace link_reader_test

}  // namespace lamina::test
