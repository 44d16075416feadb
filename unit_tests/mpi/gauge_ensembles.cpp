#include <lamina/gauge.hpp>

#include "mpi/gauge_blocks.hpp"
#include "support/scratch_folder.hpp"

namespace lamina::test {
namespace {

constexpr gauge::Extents ensemble_size{6, 4, 4, 10};

/// work(links) changes them, and returns what it has measured.
template <class Real, class Work>
void expect_the_bits_of_one_rank(const Work& work) {
  const GaugeArray array = reference::gauge::random_links(ensemble_size, 1);
  auto whole = links_from<Real>(gauge::Lattice(ensemble_size), array);
  const GaugeArray measured = work(whole);
  for (const auto& grid : every_grid()) {
    SCOPED_TRACE(::testing::PrintToString(grid));
    const gauge::Lattice lattice(ensemble_size, {world(), grid});
    auto links = links_from<Real>(lattice, block_of(lattice, array));
    EXPECT_LT(relative_error(work(links), measured), 1e-12);
    EXPECT_TRUE(milc_array(links) == block_of(lattice, milc_array(whole)));
  }
}

TEST(DistributedEnsembles, TheHeatBathGivesTheBitsOfOneRank) {
  const auto sweep = [](auto& links) {
    gauge::heat_bath(Exec(), links, 1.5, 3, 4);
    gauge::overrelaxation(Exec(), links);
    return GaugeArray{gauge::plaquette(Exec(), links)};
  };
  expect_the_bits_of_one_rank<float>(sweep);
  expect_the_bits_of_one_rank<double>(sweep);
}

TEST(DistributedEnsembles, SmearingTheFlowAndLoopsAreThoseOfOneRank) {
  expect_the_bits_of_one_rank<double>([](gauge::Links<double>& links) {
    // A deeper halo than that of the scratch fields.
    links.reader(Exec(), 3);
    gauge::Smearer<double>(Exec(), links.lattice(), gauge::Stout{0.1})
        .apply(Exec(), links, links, 2);
    gauge::Flow<double>(Exec(), links.lattice(), gauge::tree_symanzik())
        .advance(Exec(), links, 0.04);
    links = gauge::hyp(Exec(), links);
    GaugeArray values = gauge::wilson_loops(Exec(), links, 3, 5).values;
    for (const gauge::CloverParts& slice : gauge::clover_slices(Exec(), links))
      values.insert(values.end(),
                    {slice.spatial_energy, slice.temporal_energy, slice.topological_charge});
    return values;
  });
}

TEST(DistributedEnsembles, OpenQcdFilesDoNotDependOnTheGrid) {
  const GaugeArray array = reference::gauge::random_links(ensemble_size, 2);
  const ScratchFolder folder(world());
  for (const auto& grid : every_grid()) {
    const gauge::Lattice lattice(ensemble_size, {world(), grid});
    gauge::write(Exec(), folder.path(), links_from<double>(lattice, block_of(lattice, array)),
                 {gauge::Format::openqcd});
    EXPECT_TRUE(milc_array(gauge::read<double>(Exec(), folder.path())) == array);
    EXPECT_TRUE(milc_array(gauge::read<double>(Exec(), folder.path(), {}, {world(), grid})) ==
                block_of(lattice, array));
  }
}

}  // namespace
}  // namespace lamina::test
