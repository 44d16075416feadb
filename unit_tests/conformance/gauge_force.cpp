#include "conformance/cases.hpp"
#include "gauge/fields.hpp"

namespace lamina::test {
namespace {

std::vector<int> integers_of(const nlohmann::json& array, const std::vector<Index>& shape) {
  const auto values = array_of(array, shape);
  return {values.begin(), values.end()};
}

template <class Real>
void check_force_case(const Case& one) {
  const auto& inputs = one.json.at("inputs");
  const gauge::Lattice lattice(inputs.at("dims").get<gauge::Extents>());
  const Index sites = lattice.volume();
  const auto lengths = integers_of(inputs.at("path_length"), {-1});
  const Index count = std::ssize(lengths);
  const gauge::PathTable table(integers_of(inputs.at("paths"), {4, count, -1}), lengths,
                               array_of(inputs.at("path_coeff"), {count}));
  const auto before = array_of(inputs.at("momentum"), {sites, 4, 10});
  const auto expected = array_of(one.json.at("expected").at("momentum"), {sites, 4, 10});
  const double eb3 = inputs.at("eb3").get<double>();

  for (const auto storage : {gauge::Storage::reals18, gauge::Storage::reals12}) {
    const auto links =
        links_from<Real>(lattice, array_of(inputs.at("links"), {sites, 4, 3, 3, 2}), storage);
    EXPECT_LE(relative_error(after_update(links, before, table, eb3), expected),
              force_tolerance<Real>);

    auto momenta = momenta_from<Real>(lattice, before);
    gauge::Force<Real> force(Exec(), lattice, table);
    for (int mu = 0; mu < 4; ++mu) force.update(Exec(), momenta, links, eb3, mu);
    EXPECT_LE(relative_error(milc_array(momenta), expected), force_tolerance<Real>);
  }
}

TEST(GaugeForce, InDouble) { for_each_case("gauge_force", check_force_case<double>); }
TEST(GaugeForce, InFloat) { for_each_case("gauge_force", check_force_case<float>); }

}  // namespace
}  // namespace lamina::test
