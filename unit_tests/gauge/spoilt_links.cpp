// Links and momenta that are not what they should be must never give a plausible number.
#include <lamina/gauge.hpp>

#include "gauge/fields.hpp"
#include "support/scratch_folder.hpp"

namespace lamina::test {
namespace {

namespace formula = reference::gauge;
using gauge::Storage;

class GaugeSpoilt : public ::testing::Test {
 protected:
  /// Each of the calls that wait is the first to meet the links that spoil() makes.
  void expect_every_wait_to_throw(const std::function<gauge::Links<double>()>& spoil) const {
    using Links = gauge::Links<double>;
    const ScratchFolder folder;
    gauge::Momenta<double> momenta(exec, lattice);
    const std::vector<std::function<void(Links&)>> calls{
        [&](Links& links) { gauge::plaquettes(exec, links); },
        [&](Links& links) { gauge::rectangle(exec, links); },
        [&](Links& links) { gauge::link_trace(exec, links); },
        [&](Links& links) { gauge::polyakov_loop(exec, links); },
        [&](Links& links) { gauge::clover(exec, links); },
        [&](Links& links) { gauge::action_value(exec, links, gauge::wilson(), 6); },
        [&](Links& links) { links.distance_from_su3(exec); },
        [&](Links& links) { gauge::update_momenta(exec, momenta, links, gauge::wilson(), 1); },
        [&](Links& links) { gauge::write(exec, folder.path(), links, {gauge::Format::ildg}); },
        [&](Links& links) {
          gauge::Hmc<double>(exec, lattice, gauge::wilson(), {.beta = 6})
              .trajectory(exec, links, 0);
        },
        [&](Links& links) {
          Links copy(exec, lattice);
          copy.copy_from(exec, links);
          gauge::link_trace(exec, copy);
        }};
    for (std::size_t i = 0; i < calls.size(); ++i) {
      Links links = spoil();
      EXPECT_TRUE(refuses([&] { calls[i](links); }, {"spoilt"})) << i;
      EXPECT_TRUE(refuses([&] { calls[0](links); }, {"spoilt"})) << i;
      EXPECT_FALSE(links.is_unitary());
      gauge::hot_start(exec, links, 1);
      EXPECT_NO_THROW(calls[i](links)) << i;
    }
  }

  GaugeArray with_a_zero_link() const {
    GaugeArray result = array;
    std::fill_n(result.begin() + 18 * 40, 18, 0);
    return result;
  }

  /// Links as smooth as those of a simulation.
  gauge::Links<double> smooth_links() const {
    auto links = links_from<double>(lattice, array);
    gauge::Flow<double>(exec, lattice).step(exec, links, 0.1, 3);
    return links;
  }

  const Exec exec{};
  const gauge::Extents size{4, 4, 4, 2};
  const gauge::Lattice lattice{size};
  const GaugeArray array = formula::random_links(size, 1);
};

TEST_F(GaugeSpoilt, ByReunitarizingAZeroLink) {
  expect_every_wait_to_throw([&] {
    auto links = links_from<double>(lattice, with_a_zero_link());
    links.reunitarize(exec);
    return links;
  });
}

TEST_F(GaugeSpoilt, ByAMomentumThatIsNotFinite) {
  for (const double value : {NAN, INFINITY}) {
    GaugeArray reals = formula::random_momenta(size, 2);
    reals[10 * 40 + 7] = value;
    const auto momenta = momenta_from<double>(lattice, reals);
    EXPECT_TRUE(refuses([&] { gauge::kinetic_energy(exec, momenta); }, {"not finite"}));
    expect_every_wait_to_throw([&] {
      auto links = links_from<double>(lattice, array, Storage::reals12);
      gauge::update_links(exec, links, momenta, 0.1);
      return links;
    });
  }
}

TEST_F(GaugeSpoilt, AnImportThatCannotReunitarizeLeavesTheField) {
  const GaugeArray phased =
      milc_array(links_from<double>(lattice, array), {.staggered_phases = true});
  for (const auto storage : {Storage::reals18, Storage::reals12}) {
    auto links = links_from<double>(lattice, array, storage);
    for (const GaugeArray& bad : {with_a_zero_link(), phased}) {
      EXPECT_TRUE(refuses(
          [&] {
            links.import_milc(exec, to_view<double*>(bad), {}, gauge::Projection::reunitarize);
          },
          {"cannot be reunitarized"}));
    }
    EXPECT_LT(relative_error(milc_array(links), array), 1e-15);
  }
  auto links = links_from<double>(lattice, phased);
  links.reunitarize(exec);
  EXPECT_TRUE(refuses([&] { gauge::plaquette(exec, links); }, {"staggered phases"}));
}

TEST_F(GaugeSpoilt, TwoRowsWithOtherSignsThanDeclaredAreRefused) {
  const auto source = smooth_links();
  const Kokkos::View<double*****> rows("rows", lattice.volume(), 4, 2, 3, 2);
  const std::array<gauge::Convention, 4> conventions{
      {{}, {true, false}, {false, true}, {true, true}}};
  for (const auto& held : conventions) {
    for (const auto& declared : conventions) {
      gauge::Links<double> links(exec, lattice);
      const auto whole = [&] {
        source.export_milc(exec, rows, held);
        links.import_milc(exec, rows, declared);
      };
      const auto in_runs = [&] {
        source.export_sites(exec, rows, 0, held);
        links.import_sites(exec, rows, 0, declared);
        links.finish_import(exec);
      };
      if (&held == &declared) {
        EXPECT_NO_THROW(whole());
        EXPECT_NO_THROW(in_runs());
        continue;
      }
      EXPECT_TRUE(refuses(whole, {"convention.", "two rows"}));
      EXPECT_EQ(gauge::plaquette(exec, links), 1);
      EXPECT_TRUE(refuses(in_runs, {"convention.", "two rows"}));
    }
  }
}

TEST_F(GaugeSpoilt, TheFlowAndHmcTakeOnlyLinksOfSu3) {
  gauge::Flow<double> flow(exec, lattice);
  gauge::Hmc<double> hmc(exec, lattice, gauge::wilson(), {.beta = 6});
  for (const GaugeArray& bad : {with_a_zero_link(), GaugeArray(array.size())}) {
    auto links = links_from<double>(lattice, bad);
    EXPECT_TRUE(
        refuses([&] { flow.step(exec, links, 0.01); }, {"Flow::step", "distance from SU(3)"}));
    EXPECT_TRUE(
        refuses([&] { hmc.trajectory(exec, links, 0); }, {"trajectory", "distance from SU(3)"}));
  }
  GaugeArray rounded = array;
  for (double& real : rounded) real = static_cast<float>(real);
  auto links = links_from<double>(lattice, rounded);
  EXPECT_NO_THROW(flow.step(exec, links, 0.01));
}

TEST_F(GaugeSpoilt, WeightsThatOverflowInFloatAreRefused) {
  EXPECT_TRUE(refuses([&] { gauge::Force<float>(exec, lattice, gauge::improved_action(1e39, 0)); },
                      {"1e+39", "precision"}));
  gauge::Links<float> links(exec, lattice);
  gauge::Momenta<float> momenta(exec, lattice);
  links.set_anisotropy(1e-12);
  EXPECT_TRUE(
      refuses([&] { gauge::update_momenta(exec, momenta, links, gauge::wilson().path_table(), 1); },
              {"anisotropy 1e-12"}));
}

TEST_F(GaugeSpoilt, AnExportMustNotShareMemoryWithItself) {
  const auto memory = to_view<double*>(array);
  const Kokkos::View<double*, Kokkos::LayoutStride> flat(memory.data(),
                                                         Kokkos::LayoutStride(array.size(), 0));
  EXPECT_TRUE(refuses([&] { gauge::Links<double>(exec, lattice).export_milc(exec, flat); },
                      {"share memory"}));
}

TEST_F(GaugeSpoilt, PartsOfATemporaryOutliveIt) {
  int steps = 0;
  for (const auto& loop : gauge::wilson().loops()) steps += static_cast<int>(loop.steps.size());
  for (const auto& path : gauge::wilson().path_table().paths(0))
    steps += static_cast<int>(path.steps.size());
  for (const int extent : gauge::Links<float>(exec, lattice).lattice().extents()) steps += extent;
  EXPECT_EQ(steps, 24 + 18 + 14);
  // Freed memory often still holds the right numbers, so the types are checked too.
  static_assert(!std::is_reference_v<decltype(gauge::wilson().loops())>);
  static_assert(!std::is_reference_v<decltype(gauge::wilson().path_table().paths(0))>);
  static_assert(!std::is_reference_v<
                decltype(gauge::Momenta<float>(exec, lattice).lattice().local_extents())>);
  static_assert(!std::is_reference_v<decltype(gauge::Lattice(size).decomposition().grid())>);
}

}  // namespace
}  // namespace lamina::test
