// Files that were cut, zeroed or misread, files that must not be replaced, and files of old.
#include <lamina/gauge.hpp>

#include "gauge/fields.hpp"
#include "reference/gauge_files.hpp"
#include "support/scratch_folder.hpp"

namespace lamina::test {
namespace {

namespace formula = reference::gauge;
namespace fs = std::filesystem;
using enum gauge::Format;
using enum gauge::ByteOrder;

class GaugeDamagedFiles : public ::testing::Test {
 protected:
  gauge::Links<double> read(const std::string& bytes,
                            const gauge::ReadOptions& options = {}) const {
    return gauge::read<double>(exec, folder.holding(bytes), options);
  }

  std::string written(gauge::Format format, double anisotropy = 1) const {
    auto links = links_from<double>(lattice, array);
    links.set_anisotropy(anisotropy);
    gauge::write(exec, folder.path(), links, {format});
    return folder.contents();
  }

  /// A NERSC file with neither checksum nor plaquette.
  std::string unvouched(const gauge::Encoding& encoding) const {
    std::string file = formula::nersc_file(size, array, encoding);
    return file.erase(file.find("PLAQUETTE"), file.find("FLOATING_POINT") - file.find("PLAQUETTE"));
  }

  const Exec exec{};
  const ScratchFolder folder{};
  const gauge::Extents size{2, 4, 2, 8};
  const gauge::Lattice lattice{size};
  const GaugeArray array = formula::random_links(size, 1);
};

TEST_F(GaugeDamagedFiles, AnInterruptedCopyIsRefusedWhereverItStopped) {
  for (const std::string& whole :
       {written(ildg, 2), written(nersc), written(milc), unvouched({nersc, 32, 2, big})}) {
    for (std::size_t kept = 64; kept < whole.size(); kept += whole.size() / 23) {
      std::string copy = whole.substr(0, kept);
      copy.resize(whole.size());
      EXPECT_TRUE(refuses([&] { read(copy); }, {folder.path()})) << kept;
    }
  }
}

TEST_F(GaugeDamagedFiles, AnIldgFileCutAtAnyRecordIsRefused) {
  const std::string whole = written(ildg, 2);
  const std::string magic = whole.substr(0, 4);
  int cuts = 0;
  for (auto end = whole.find(magic, 1); end != std::string::npos;
       end = whole.find(magic, end + 1), ++cuts) {
    EXPECT_TRUE(refuses([&] { read(whole.substr(0, end)); }, {"cut off"})) << end;
  }
  EXPECT_EQ(cuts, 8);
  EXPECT_EQ(read(whole.substr(0, whole.rfind(magic)), {.verify = false}).anisotropy(), 2);
}

TEST_F(GaugeDamagedFiles, LinksThatNothingVouchesForMustBeUnitary) {
  const std::string bare = formula::lime_record(
      "ildg-binary-data", formula::stored_links(size, array, {ildg, 32, 3, big}));
  EXPECT_LT(relative_error(milc_array(read(bare, {.extents = size})), array), 1e-7);
  for (const auto storage : {gauge::Storage::reals18, gauge::Storage::reals12}) {
    for (const auto projection : {gauge::Projection::none, gauge::Projection::reunitarize}) {
      EXPECT_TRUE(refuses(
          [&] {
            read(bare, {storage, projection, {2, 4, 2, 4}});
          },
          {"no checksum", "64-bit"}));
    }
  }
  EXPECT_FALSE(read(bare, {.extents = {2, 4, 2, 4}, .verify = false}).is_unitary());
}

TEST_F(GaugeDamagedFiles, BlankLinesAfterTheHeaderAreSkipped) {
  for (const gauge::Encoding& encoding : {gauge::Encoding{nersc, 64, 3, big},
                                          {nersc, 32, 2, big},
                                          {nersc, 64, 3, little},
                                          {nersc, 32, 3, little}}) {
    for (const std::string& clean :
         {unvouched(encoding), formula::nersc_file(size, array, encoding)}) {
      for (const char* blank : {"\n", "\r\n", " \n\n"}) {
        std::string file = clean;
        file.insert(file.find("END_HEADER\n") + 11, blank);
        EXPECT_LT(relative_error(milc_array(read(file)), array), 3e-7);
      }
    }
  }
}

TEST_F(GaugeDamagedFiles, TheAnisotropysKeyMayHaveAnyCase) {
  std::string file = written(nersc, 2);
  const auto links = read(file.replace(file.find("LAMINA_ANISOTROPY"), 17, "Lamina_Anisotropy"));
  EXPECT_EQ(links.anisotropy(), 2);
  const gauge::Metadata stale = gauge::inspect(folder.path()).metadata;
  gauge::write(exec, folder.path(), links_from<double>(lattice, array), {}, stale);
  EXPECT_EQ(gauge::read<double>(exec, folder.path()).anisotropy(), 1);
}

TEST_F(GaugeDamagedFiles, AGoodFileIsNotReplacedAgainstItsOwnersWishOrByNaN) {
  const std::string good = written(nersc);
  GaugeArray huge = array;
  for (double& real : huge) real *= 1e200;
  EXPECT_TRUE(refuses([&] { gauge::write(exec, folder.path(), links_from<double>(lattice, huge)); },
                      {"plaquette", "not finite"}));
  fs::permissions(folder.path(), fs::perms::owner_read);
  EXPECT_TRUE(refuses([&] { written(ildg); }, {"write-protected"}));
  EXPECT_EQ(folder.contents(), good);
  EXPECT_EQ(folder.file_count(), 1);
}

TEST_F(GaugeDamagedFiles, ThoseOfVersion1OpenWhole) {
  const std::string released = RELEASED_FILES "/version_1/";
  const auto plain = gauge::read<float>(exec, released + "plain.milc");
  EXPECT_NEAR(gauge::plaquette(exec, plain), -0.039042922358, 1e-7);
  for (const char* name : {"anisotropic.nersc", "anisotropic.ildg"}) {
    const auto links = gauge::read<float>(exec, released + name);
    EXPECT_LT(relative_error(milc_array(links), milc_array(plain)), 3e-7);
    EXPECT_EQ(links.anisotropy(), 2.5);
    EXPECT_EQ(gauge::inspect(released + name).metadata["NOTE"], "a = b");
  }
  EXPECT_EQ(gauge::inspect(released + "anisotropic.ildg").metadata["ILDG_LFN"], "lfn://sample");
  EXPECT_EQ(gauge::read<float>(exec, released + "anisotropic_chain.ildg").anisotropy(), 2.5);
}

TEST_F(GaugeDamagedFiles, ErrorsSayWhetherTheFileOrTheCallIsAtFault) {
  const std::string file = written(nersc, 1);
  EXPECT_EQ(kind_thrown_by([&] { read(file.substr(0, file.size() - 1)); }), ErrorKind::file);
  EXPECT_EQ(kind_thrown_by([&] { gauge::inspect(folder.path() + ".missing"); }), ErrorKind::file);
  auto links = links_from<double>(lattice, array);
  EXPECT_EQ(kind_thrown_by([&] { gauge::write(exec, folder.path(), links, {.rows = 5}); }),
            ErrorKind::bad_argument);
  gauge::update_links(exec, links,
                      momenta_from<double>(lattice, GaugeArray(40 * lattice.volume(), NAN)), 1);
  EXPECT_EQ(kind_thrown_by([&] { gauge::write(exec, folder.path(), links); }), ErrorKind::blow_up);
  EXPECT_EQ(kind_thrown_by([&] { gauge::plaquette(exec, links); }), ErrorKind::blow_up);
}

}  // namespace
}  // namespace lamina::test
