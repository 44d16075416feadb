#include <numeric>

#include <lamina/gauge.hpp>

#include "gauge/fields.hpp"

namespace lamina::test {

namespace site_order_test {

namespace formula = reference::gauge;

class GaugeSiteOrder : public ::testing::Test {
 protected:
  GaugeSiteOrder() {
    for (std::size_t number = 0; number < formula::volume(size); ++number)
      sites.push_back(formula::point_of(size, number));
    std::shuffle(sites.begin(), sites.end(), std::mt19937(1));
  }

  GaugeArray shuffled(const GaugeArray& array) const {
    const std::size_t reals = array.size() / sites.size() / 4;
    GaugeArray result;
    for (const gauge::Extents& x : sites)
      std::copy_n(&array[reals * formula::link_index(size, x, 0)], 4 * reals,
                  std::back_inserter(result));
    return result;
  }

  const Exec exec;
  const gauge::Extents size{4, 2, 6, 2};
  std::vector<gauge::Extents> sites;
};

TEST_F(GaugeSiteOrder, AnyOrderGoesInAndComesOut) {
  const GaugeArray link_array = formula::random_links(size, 2);
  const GaugeArray momentum_array = formula::random_momenta(size, 3);
  const gauge::Convention phases{.staggered_phases = true, .antiperiodic_time = true};
  const GaugeArray with_phases =
      shuffled(milc_array(links_from<double>(gauge::Lattice(size), link_array), phases));
  const auto my_links = to_view<double*>(with_phases);
  const auto my_momenta = to_view<double*>(shuffled(momentum_array));

  const gauge::SiteOrder<> order(exec, {4, 2, 6, 2}, sites);
  gauge::Links<double> links(exec, order.lattice());
  links.import_milc(exec, my_links, order, {.staggered_phases = true, .antiperiodic_time = true});

  gauge::Momenta<double> momenta(exec, order.lattice());
  momenta.import_milc(exec, my_momenta, order);
  EXPECT_EQ(milc_array(links), link_array);
  EXPECT_EQ(milc_array(momenta), momentum_array);
  Kokkos::deep_copy(my_links, 0);
  Kokkos::deep_copy(my_momenta, 0);
  links.export_milc(exec, my_links, order, phases);
  momenta.export_milc(exec, my_momenta, order);
  EXPECT_EQ(to_vector(my_links), with_phases);
  EXPECT_EQ(to_vector(my_momenta), shuffled(momentum_array));

  gauge::Momenta<double> other(exec, gauge::Lattice({2, 4, 6, 2}));
  EXPECT_TRUE(refuses([&] { other.import_milc(exec, my_momenta, order); }, {"order", "extents"}));
}

TEST_F(GaugeSiteOrder, CoordinatesThatAreNoOrderAreRefused) {
  const auto make = [&] { gauge::SiteOrder<>(exec, size, sites); };
  sites[7] = sites[3];
  EXPECT_TRUE(refuses(make, {"both site 3 and site 7"}));
  sites[7][2] = 6;
  EXPECT_TRUE(refuses(make, {"of site 7 lie outside"}));
  sites.pop_back();
  EXPECT_TRUE(refuses(make, {"coordinates.size() = 95"}));
}

TEST(GaugeTolerance, OnlyLinksWithinItAreReunitarised) {
  const gauge::Lattice lattice({2, 2, 2, 2});
  const GaugeArray exact = formula::random_links(lattice.extents(), 4);
  const auto with_errors = [&](double size) {
    GaugeArray array = uniform(exact.size(), -size, size, 5);
    for (std::size_t i = 0; i < array.size(); ++i) array[i] += exact[i];
    return array;
  };
  EXPECT_FALSE(links_from<double>(lattice, with_errors(1e-13)).is_unitary());
  for (const double error : {1e-13, 1e-5}) {
    for (const auto storage : {gauge::Storage::reals18, gauge::Storage::reals12}) {
      const auto links =
          links_from<double>(lattice, with_errors(error), storage, {.tolerance = 10 * error});
      EXPECT_TRUE(links.is_unitary());
      EXPECT_LE(relative_error(milc_array(links), exact), 10 * error);
    }
  }
  const auto kept =
      links_from<double>(lattice, with_errors(1e-6), gauge::Storage::reals18, {.tolerance = 1e-10});
  EXPECT_EQ(milc_array(kept), with_errors(1e-6));
  EXPECT_TRUE(refuses(
      [&] { links_from<double>(lattice, exact, gauge::Storage::reals18, {.tolerance = 0.1}); },
      {"convention.tolerance = 0.1"}));
}

}  // namespace site_order_test

}  // namespace lamina::test
