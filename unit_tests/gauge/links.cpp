#include <gtest/gtest.h>

#include <lamina/gauge/observables.hpp>
#include <lamina/gauge/su3.hpp>

#include "gauge/fields.hpp"
#include "gauge/fields/run_distances.hpp"

namespace lamina::test {
namespace links_test {

namespace plain = reference::gauge;
using gauge::Storage;

constexpr gauge::Extents extents{6, 2, 4, 4};
constexpr Index sites = 192;
constexpr std::array storages{Storage::reals18, Storage::reals12};

gauge::Lattice lattice() { return gauge::Lattice(extents); }

GaugeArray with_convention(GaugeArray links, const gauge::Convention& convention) {
  for (std::size_t rank = 0; rank < sites; ++rank) {
    const auto x = plain::point_of(extents, rank);
    const std::array exponents{x[3], x[3] + x[0], x[3] + x[0] + x[1]};
    for (int mu = 0; mu < 4; ++mu) {
      const bool is_negated = mu == 3 ? convention.antiperiodic_time && x[3] == 3
                                      : convention.staggered_phases && exponents[mu] % 2 == 1;
      const auto i = plain::link_index(extents, x, mu);
      plain::set_link(links, i,
                      plain::plus({}, (is_negated ? -1 : 1) / (mu < 3 ? convention.anisotropy : 1),
                                  plain::link_at(links, i)));
    }
  }
  return links;
}

/// The first `kept` of every `period` values, from `first` on.
GaugeArray every(const GaugeArray& values, std::size_t first, std::size_t kept,
                 std::size_t period) {
  GaugeArray result;
  for (std::size_t i = first; i < values.size(); i += period) {
    result.insert(result.end(), &values[i], &values[i] + kept);
  }
  return result;
}

TEST(GaugeLattice, RefusesOddEmptyAndHugeExtents) {
  EXPECT_EQ(lattice().volume(), sites);
  EXPECT_TRUE(refuses(
      [] {
        gauge::Lattice({4, 3, 4, 4});
      },
      {"Lattice", "extents = (4, 3, 4, 4)", "even"}));
  EXPECT_TRUE(refuses([] { gauge::Lattice({4, 4, 0, -2}); }, {"positive"}));
  EXPECT_TRUE(refuses([] { gauge::Lattice({1 << 30, 1 << 30, 1 << 30, 2}); }, {"2^29"}));
}

TEST(GaugeSu3, AgreesWithPlainComplexArithmetic) {
  const auto values = plain::random_links({2, 2, 2, 2}, 1);
  std::array<gauge::Matrix<double>, 2> m{};
  for (int i = 0; i < 36; ++i) m[i / 18].reals[i % 18] = values[i];
  const auto expect = [](const gauge::Matrix<double>& matrix, const plain::Matrix& expected) {
    GaugeArray reals(18);
    plain::set_link(reals, 0, expected);
    EXPECT_LE(relative_error({matrix.reals.data(), matrix.reals.data() + 18}, reals), 2e-15);
  };
  const auto product =
      plain::product(plain::link_at(values, 0), plain::dagger(plain::link_at(values, 1)));
  expect(m[0] * adjoint(m[1]), product);
  expect(complete(gauge::top_rows<2>(m[0]) * adjoint(m[1])), product);
  expect(to_matrix(traceless_antihermitian(m[0] * adjoint(m[1]))), plain::project(product));
  expect(reunitarized(scaled(3.0, m[0])), plain::link_at(values, 0));
  EXPECT_NEAR(real_trace(m[0]), plain::trace(plain::link_at(values, 0)).real(), 1e-15);
  EXPECT_NEAR(distance_from_su3(scaled(-1.0, gauge::identity<double>())), 2, 1e-15);
}

TEST(GaugeLinks, StartAsTheIdentityAndMomentaAsZero) {
  GaugeArray expected(72 * sites);
  for (std::size_t i = 0; i < 4 * sites; ++i) plain::set_link(expected, i, plain::unit);
  for (const auto storage : storages) {
    EXPECT_EQ(milc_array(gauge::Links<float>(Exec(), lattice(), storage)), expected);
  }
  EXPECT_EQ(milc_array(gauge::Momenta<float>(Exec(), lattice())), GaugeArray(40 * sites));
}

TEST(GaugeLinks, TakeOutAndPutBackEveryConvention) {
  const auto bare = plain::random_links(extents, 2);
  for (int flags = 0; flags < 16; ++flags) {
    const gauge::Convention convention{(flags & 1) != 0, (flags & 2) != 0,
                                       (flags & 4) != 0 ? 2.3 : 1};
    const auto stored = with_convention(bare, convention);
    for (const auto& array : {stored, every(stored, 0, 12, 18)}) {
      const auto links = links_from<double>(lattice(), array, storages[flags / 8], convention);
      EXPECT_TRUE(links.is_unitary());
      EXPECT_EQ(links.anisotropy(), convention.anisotropy);
      EXPECT_LE(relative_error(milc_array(links), bare), 2e-15);
      EXPECT_LE(relative_error(milc_array(links, convention), stored), 2e-15);
    }
  }
}

TEST(GaugeLinks, KeepTheBitsOfWhatTheyStore) {
  const auto array = plain::random_links(extents, 3);
  EXPECT_EQ(milc_array(links_from<double>(lattice(), array)), array);
  const auto links = links_from<double>(lattice(), array, Storage::reals12);
  EXPECT_EQ((written_by<double, Exec>(48 * sites,
                                      [&](const auto& view) { links.export_milc(Exec(), view); })),
            every(array, 0, 12, 18));
}

TEST(GaugeLinks, PassThroughQdpOrderAndStridedViews) {
  const auto array = plain::random_links(extents, 4);
  const Kokkos::View<double*****, Kokkos::LayoutLeft> left("left", sites + 1, 4, 3, 3, 2);
  const auto direction = [&](int mu) {
    return Kokkos::subview(left, std::pair<Index, Index>(1, sites + 1), mu, Kokkos::ALL,
                           Kokkos::ALL, Kokkos::ALL);
  };
  const std::array directions{direction(0), direction(1), direction(2), direction(3)};
  links_from<double>(lattice(), array).export_qdp(Exec(), directions);
  EXPECT_EQ(to_vector(left)[6 + (sites + 1) * (2 + 4 * (1 + 3 * 2))],
            array[72 * 5 + 18 * 2 + 6 + 4]);

  gauge::Links<double> links(Exec(), lattice());
  links.import_qdp(Exec(), directions);
  EXPECT_EQ(milc_array(links), array);
  const auto flat = [&](int mu) { return to_view<double*>(every(array, 18 * mu, 18, 72)); };
  links = gauge::Links<double>(Exec(), lattice());
  links.import_qdp(Exec(), std::array{flat(0), flat(1), flat(2), flat(3)});
  EXPECT_EQ(milc_array(links), array);
}

TEST(GaugeLinks, StreamInLexicographicRuns) {
  const auto array = plain::random_links(extents, 5);
  const auto source = links_from<double>(lattice(), array);
  gauge::Links<double> links(Exec(), lattice(), Storage::reals12);
  for (Index first = 0; first < sites; first += 25) {
    const Kokkos::View<double*****, Kokkos::LayoutRight> run(
        "run", std::min<Index>(25, sites - first), 4, 3, 3, 2);
    source.export_sites(Exec(), run, first);
    EXPECT_EQ(to_vector(run)[0],
              array[18 * plain::link_index(extents, plain::point_of(extents, first), 0)]);
    links.import_sites(Exec(), run, first);
  }
  auto momenta = gauge::Momenta<double>(Exec(), lattice());
  EXPECT_TRUE(refuses([&] { gauge::update_momenta(Exec(), momenta, links, gauge::wilson(), 1); },
                      {"finish_import"}));
  links.finish_import(Exec());
  EXPECT_TRUE(links.is_unitary());
  EXPECT_LE(relative_error(milc_array(links), array), 1e-15);

  auto wrong_third_row = GaugeArray(array.begin(), array.begin() + 72);
  wrong_third_row[17] += 0.5;
  const auto run = to_view<double*****>(wrong_third_row, 1, 4, 3, 3, 2);
  EXPECT_TRUE(refuses([&] { links.import_sites(Exec(), run, sites); },
                      {"import_sites", "first_site = 192"}));
  links.import_sites(Exec(), run, 0);
  EXPECT_TRUE(refuses([&] { links.finish_import(Exec()); }, {"finish_import", "12 reals"}));
  EXPECT_TRUE(refuses([&] { links.finish_import(Exec()); }, {"12 reals"})) << "a second time";
  EXPECT_NEAR(links.distance_from_su3(Exec()), 0.5, 1e-14);
  gauge::Links<double> copy(Exec(), lattice());
  const std::function<void()> readers[] = {
      [&] { copy.copy_from(Exec(), links); },
      [&] { milc_array(links); },
      [&] { links.export_sites(Exec(), run, 0); },
      [&] { gauge::plaquette(Exec(), links); },
      [&] { gauge::rectangle(Exec(), links); },
      [&] { gauge::link_trace(Exec(), links); },
      [&] { gauge::polyakov_loop(Exec(), links); },
      [&] { gauge::action_value(Exec(), links, gauge::wilson(), 6); },
      [&] { gauge::clover(Exec(), links); }};
  for (const auto& reader : readers) EXPECT_TRUE(refuses(reader, {"finish_import"}));

  const auto good_run =
      to_view<double*****>(GaugeArray(array.begin(), array.begin() + 72), 1, 4, 3, 3, 2);
  links.import_sites(Exec(), good_run, 1);
  EXPECT_TRUE(refuses([&] { links.finish_import(Exec()); }, {"12 reals"})) << "site 0 is as bad";
  links.import_sites(Exec(), run, 7);
  for (const Index site : {0, 7}) links.import_sites(Exec(), good_run, site);
  links.finish_import(Exec());
  EXPECT_TRUE(links.is_unitary());

  copy.import_sites(Exec(), run, 0, {.anisotropy = 2});
  EXPECT_TRUE(refuses([&] { copy.import_sites(Exec(), run, 1); }, {"anisotropy = 1", "had 2"}));
}

TEST(GaugeLinks, CanBeEditedRunByRun) {
  const auto array = plain::random_links(extents, 5);
  const Kokkos::View<double*****> run("run", 64, 4, 3, 3, 2);
  for (const Storage storage : {Storage::reals18, Storage::reals12}) {
    auto links = links_from<double>(lattice(), array, storage);
    for (Index first = 0; first < sites; first += 64) {
      links.export_sites(Exec(), run, first);
      links.import_sites(Exec(), run, first);
    }
    links.finish_import(Exec());
    EXPECT_LE(relative_error(milc_array(links), array), 1e-15);
  }
}

TEST(GaugeLinks, RememberTheDistanceOfTheLastRunOverEachSite) {
  std::mt19937 generator(1);
  gauge::detail::RunDistances runs;
  std::array<double, 12> of_site{};
  for (int trial = 0; trial < 1000; ++trial) {
    const auto first = static_cast<Index>(generator() % 12);
    const auto count = static_cast<Index>(generator() % (13 - first));
    const double distance = std::max(0.0, static_cast<double>(generator() % 9) - 5);
    runs.assign(first, count, distance);
    std::fill_n(of_site.begin() + first, count, distance);
    ASSERT_EQ(runs.largest(), std::ranges::max(of_site));
    ASSERT_EQ(runs.are_all_zero(), runs.largest() == 0);
  }
}

TEST(GaugeLinks, TwelveRealsRefuseOtherMatricesUntouched) {
  const auto good = plain::random_links(extents, 6);
  auto links = links_from<double>(lattice(), good, Storage::reals12);
  const auto before = milc_array(links);
  for (const double error : {1e-13, double{NAN}, double{INFINITY}}) {
    for (const std::size_t entry : {3, 9, 16}) {
      auto bad = good;
      bad[18 * 501 + entry] += error;
      EXPECT_TRUE(refuses([&] { links.import_milc(Exec(), to_view<double*>(bad)); },
                          {"import_milc", "distance from SU(3)", "reunitarize"}));
      const auto whole = links_from<double>(lattice(), bad);
      EXPECT_FALSE(whole.is_unitary());
      EXPECT_TRUE(refuses([&] { links.copy_from(Exec(), whole); }, {"copy_from", "12 reals"}));
    }
  }
  EXPECT_EQ(milc_array(links), before);
}

TEST(GaugeLinks, ExportTwoRowsOnlyOfUnitaryLinks) {
  auto array = plain::random_links(extents, 6);
  array[17] += 0.5;
  auto links = links_from<double>(lattice(), array);
  const Kokkos::View<double*> rows("rows", 48 * sites);
  EXPECT_TRUE(refuses([&] { links.export_milc(Exec(), rows); }, {"export_milc", "3 rows"}));
  EXPECT_EQ(to_vector(rows), GaugeArray(48 * sites));
  links.reunitarize(Exec());
  links.export_milc(Exec(), rows);
  EXPECT_NEAR(to_vector(rows)[0], array[0], 1e-15);
}

TEST(GaugeLinks, RefuseFactorsThatTheirPrecisionCannotHold) {
  gauge::Links<float> links(Exec(), lattice());
  gauge::Momenta<float> momenta(Exec(), lattice());
  EXPECT_TRUE(refuses([&] { links.set_anisotropy(1e-60); }, {"anisotropy = 1e-60"}));
  EXPECT_TRUE(refuses([&] { gauge::update_momenta(Exec(), momenta, links, gauge::wilson(), 1e60); },
                      {"eb3 = 1e+60"}));
}

TEST(GaugeLinks, ReunitarizeOnImportOrLater) {
  auto rounded = plain::random_links(extents, 7);
  for (double& real : rounded) real = static_cast<float>(real);
  auto links = links_from<double>(lattice(), rounded);
  EXPECT_GT(links.distance_from_su3(Exec()), 1e-8);
  links.reunitarize(Exec());
  gauge::Links<double> projected(Exec(), lattice(), Storage::reals12);
  projected.import_milc(Exec(), to_view<double*>(rounded), {}, gauge::Projection::reunitarize);
  for (const auto* result : {&links, &projected}) {
    EXPECT_TRUE(result->is_unitary());
    EXPECT_LE(result->distance_from_su3(Exec()), 1e-15);
    EXPECT_LE(relative_error(milc_array(*result), rounded), 3e-7);
  }
}

TEST(GaugeLinks, CopyAcrossStoragesWithoutWaiting) {
  const gauge::Convention convention{.anisotropy = 2};
  const auto array = with_convention(plain::random_links(extents, 8), convention);
  const auto source = links_from<float>(lattice(), array, Storage::reals12, convention);
  const Exec exec = separate_instance();
  gauge::Links<float> copy(exec, lattice());
  const auto exported = to_view<float*>(GaugeArray(array.size()));
  EXPECT_TRUE(only_launches(exec, [&] {
    copy.copy_from(exec, source);
    copy.reunitarize(exec);
    copy.export_milc(exec, exported, convention);
  }));
  exec.fence();
  EXPECT_EQ(copy.anisotropy(), 2);
  const auto values = to_vector(exported);
  EXPECT_LE(relative_error({values.begin(), values.end()}, array), 1e-6);
}

TEST(GaugeLinks, RefuseArraysOfAnotherShape) {
  gauge::Links<float> links(Exec(), lattice());
  gauge::Momenta<float> momenta(Exec(), lattice());
  const Kokkos::View<float*****> transposed("links", sites, 4, 3, 2, 3);
  const Kokkos::View<float*> flat("flat", 72 * sites);
  EXPECT_TRUE(refuses([&] { links.import_milc(Exec(), transposed); },
                      {"import_milc", "links = (192, 4, 3, 2, 3)", "(192, 4, 3, 3, 2)"}));
  EXPECT_TRUE(refuses(
      [&] {
        links.export_qdp(Exec(), std::array{flat, flat, flat, flat});
      },
      {"export_qdp", "13824"}));
  EXPECT_TRUE(
      refuses([&] { links.import_milc(Exec(), flat, {.anisotropy = 0}); }, {"anisotropy = 0"}));
  EXPECT_TRUE(refuses([&] { momenta.import_milc(Exec(), flat); },
                      {"Momenta::import_milc", "momenta = (13824)", "(192, 4, 10)"}));
}

TEST(GaugeLinks, RefuseArraysWithNoMemoryOfTheirOwn) {
  gauge::Links<float> links(Exec(), lattice());
  const gauge::Momenta<float> momenta(Exec(), lattice());
  const Kokkos::View<float[72 * 192]> no_links;
  const Kokkos::View<float[192][4][10]> no_momenta;
  EXPECT_TRUE(refuses([&] { links.import_milc(Exec(), no_links); }, {"links = null"}));
  EXPECT_TRUE(refuses([&] { momenta.export_milc(Exec(), no_momenta); }, {"momenta = null"}));
  const Kokkos::View<float*> one("one", 18 * sites);
  const Kokkos::View<float*> two("two", 18 * sites);
  const std::array repeated{one, two, two, two};
  EXPECT_TRUE(
      refuses([&] { links.export_qdp(Exec(), repeated); }, {"the y array", "with the z array"}));
}

TEST(GaugeMomenta, ThatWereMovedFromThrowAndLeaveTheNewOwnerAlone) {
  const auto array = plain::random_momenta(extents, 9);
  auto momenta = momenta_from<double>(lattice(), array);
  const auto clear = [&] { momenta.set_zero(Exec()); };
  const auto moved = std::move(momenta);
  EXPECT_TRUE(refuses(clear, {"moved from"}));
  EXPECT_EQ(milc_array(moved), array);
}

TEST(GaugeMomenta, PassThroughBothOrdersAndCopies) {
  const auto array = plain::random_momenta(extents, 9);
  auto padded = array;
  for (std::size_t i = 9; i < padded.size(); i += 10) padded[i] = NAN;
  auto momenta = momenta_from<double>(lattice(), padded);
  std::array<Kokkos::View<double**, Kokkos::LayoutRight>, 4> directions;
  for (auto& view : directions) view = to_view<double**>(padded, sites, 10);
  momenta.export_qdp(Exec(), directions);
  for (int mu = 0; mu < 4; ++mu) {
    EXPECT_EQ(to_vector(directions[mu]), every(array, 10 * mu, 10, 40));
  }

  momenta.set_zero(Exec());
  EXPECT_EQ(milc_array(momenta), GaugeArray(array.size()));
  momenta.import_qdp(Exec(), directions);
  gauge::Momenta<double> copy(Exec(), lattice());
  copy.copy_from(Exec(), momenta);
  EXPECT_EQ(milc_array(copy), array);
}

}  // namespace links_test
}  // namespace lamina::test
