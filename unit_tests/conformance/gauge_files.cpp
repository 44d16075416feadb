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

/// The energies are those of MILC's sample outputs for its lattice lat.sample.l4448.
TEST(GaugeFiles, MilcsSampleFlowsAsInMilc) {
  bool is_found = false;
  for_each_case("gauge_files", [&](const Case& list) {
    for (const auto& entry : list.json.at("files")) {
      if (std::abs(entry.at("plaquette").get<double>() - 0.569055724369) > 1e-10) continue;
      is_found = true;
      const Exec exec;
      for (const auto& [anisotropy, energy] :
           {std::pair{1.0, 0.0494344569 + 0.0329747846}, {2.0, 0.0206429012 + 0.0222618692}}) {
        auto links =
            gauge::read<double>(exec, list.path.parent_path() / entry.at("file").get<std::string>(),
                                {.projection = gauge::Projection::reunitarize});
        links.set_anisotropy(anisotropy);
        gauge::Flow<double>(exec, links.lattice()).step(exec, links, 0.0625, 16);
        EXPECT_NEAR(gauge::clover(exec, links).energy_density, energy, 1e-9) << anisotropy;
      }
    }
  });
  if (!is_found) GTEST_SKIP() << "that lattice is not among the cases";
}

}  // namespace
}  // namespace lamina::test
