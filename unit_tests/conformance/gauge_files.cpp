#include <lamina/gauge.hpp>

#include "conformance/cases.hpp"
#include "support/scratch_folder.hpp"

namespace lamina::test {
namespace {

void check_real_file(const std::string& path, const nlohmann::json& expected) {
  SCOPED_TRACE(path);
  const Exec exec;
  const gauge::ReadOptions options{.extents = expected.at("dims").get<gauge::Extents>()};
  const auto plaquette = expected.at("plaquette").get<double>();
  const auto tolerance = expected.at("tolerance").get<double>();
  const auto links = gauge::read<double>(exec, path, options);
  EXPECT_NEAR(gauge::plaquette(exec, links), plaquette, tolerance);
  EXPECT_NEAR(gauge::link_trace(exec, links), expected.at("link_trace").get<double>(), tolerance);
  EXPECT_NEAR(gauge::plaquette(exec, gauge::read<float>(exec, path, options)), plaquette,
              tolerance + 1e-6);

  // Written back in its own format, it keeps its checksum, unless the writer must reorder it.
  const ScratchFolder folder;
  gauge::FileInfo info = gauge::inspect(path, options);
  const bool keeps_checksum = info.checksum && !info.has_site_list &&
                              (info.encoding.format != gauge::Format::ildg ||
                               info.encoding.byte_order == gauge::ByteOrder::big);
  if (info.encoding.format == gauge::Format::ildg) info.encoding.byte_order = gauge::ByteOrder::big;
  gauge::write(exec, folder.path(), links, info.encoding);
  if (keeps_checksum) {
    EXPECT_EQ(gauge::inspect(folder.path()).checksum, info.checksum);
  }
  EXPECT_EQ(gauge::plaquette(exec, gauge::read<double>(exec, folder.path())),
            gauge::plaquette(exec, links));
}

TEST(GaugeFiles, RealConfigurations) {
  for_each_case("gauge_files", [](const Case& list) {
    const auto& files = list.json.at("files");
    EXPECT_FALSE(files.empty()) << list.path;
    for (const auto& entry : files) {
      EXPECT_NO_THROW(
          check_real_file(list.path.parent_path() / entry.at("file").get<std::string>(), entry));
    }
  });
}

/// Calls check(links) if MILC's lattice lat.sample.l4448 is among the cases.
void on_milcs_sample(const std::function<void(const gauge::Links<double>&)>& check) {
  bool is_found = false;
  for_each_case("gauge_files", [&](const Case& list) {
    for (const auto& entry : list.json.at("files")) {
      if (std::abs(entry.at("plaquette").get<double>() - 0.569055724369) > 1e-10) continue;
      is_found = true;
      check(gauge::read<double>(Exec(),
                                list.path.parent_path() / entry.at("file").get<std::string>()));
    }
  });
  if (!is_found) GTEST_SKIP() << "that lattice is not among the cases";
}

/// The energies are those of MILC's sample outputs.
TEST(GaugeFiles, MilcsSampleFlowsAsInMilc) {
  on_milcs_sample([](const gauge::Links<double>& sample) {
    const Exec exec;
    gauge::Links<double> links(exec, sample.lattice());
    for (const auto& [anisotropy, temporal, spatial] :
         {std::tuple{1.0, 0.0494344569, 0.0329747846}, {2.0, 0.0206429012, 0.0222618692}}) {
      links.copy_from(exec, sample);
      links.set_anisotropy(anisotropy);
      gauge::Flow<double>(exec, links.lattice()).step(exec, links, 0.0625, 16);
      EXPECT_NEAR(gauge::clover_parts(exec, links).temporal_energy, temporal, 1e-9) << anisotropy;
      EXPECT_NEAR(gauge::clover_parts(exec, links).spatial_energy, spatial, 1e-9) << anisotropy;
    }
  });
}

/// The values are from an independent model in NumPy.
TEST(GaugeFiles, MilcsSampleSmearsToTheKnownLoops) {
  struct Known {
    gauge::Smearing smearing;
    int steps;
    double plaquette, wide_loop, tall_loop;
  };
  const std::vector<Known> table{
      {gauge::Stout{0.15}, 2, 0.9586799833, 0.8944211269, 0.8938801418},
      {gauge::Stout{0.15, true}, 2, 0.7833213453, 0.4713234296, 0.3879300566},
      {gauge::Ape{0.45}, 1, 0.8152852869, 0.6266132662, 0.6280377231},
      {gauge::Ape{8.0 / 13, true}, 5, 0.8126095993, 0.5124029241, 0.3969856207},
      {gauge::Hyp{}, 1, 0.9484204714, 0.8984420509, 0.8982151366},
      {gauge::Hyp{.spatial = true}, 1, 0.7760700255, 0.4682858134, 0.3856880498}};
  on_milcs_sample([&](const gauge::Links<double>& sample) {
    for (const Known& known : table) {
      const auto links = gauge::smear(Exec(), sample, known.smearing, known.steps);
      const gauge::WilsonLoops loops = gauge::wilson_loops(Exec(), links, 2, 2);
      EXPECT_NEAR(gauge::plaquette(Exec(), links), known.plaquette, 1e-9);
      EXPECT_NEAR(loops(2, 1), known.wide_loop, 1e-9);
      EXPECT_NEAR(loops(1, 2), known.tall_loop, 1e-9);
    }
  });
}

}  // namespace
}  // namespace lamina::test
