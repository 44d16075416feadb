#include <lamina/gauge/files.hpp>
#include <lamina/gauge/observables.hpp>

#include "gauge/fields.hpp"
#include "reference/gauge_files.hpp"
#include "support/scratch_folder.hpp"

namespace lamina::test {
namespace {

namespace formula = reference::gauge;
using enum gauge::Format;
using enum gauge::ByteOrder;
using gauge::Encoding;

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

/// The file with another line, or none, for a key of its NERSC header.
std::string with_line(std::string file, const std::string& key, const std::string& line) {
  const auto start = file.find(key + " =");
  return file.replace(start, file.find('\n', start) + 1 - start, line);
}

class GaugeFiles : public ::testing::Test {
 protected:
  std::string file(const Encoding& encoding) const {
    return formula::gauge_file(size, array, encoding);
  }

  double error_in(const std::string& bytes, const gauge::ReadOptions& options = {}) const {
    return relative_error(milc_array(gauge::read<double>(exec, folder.holding(bytes), options)),
                          array);
  }

  ::testing::AssertionResult is_refused(const std::string& bytes, std::string_view cause,
                                        const gauge::ReadOptions& options = {}) const {
    return refuses([&] { error_in(bytes, options); },
                   {"lamina::gauge::read", folder.path(), cause});
  }

  const Exec exec{};
  const ScratchFolder folder{};
  const gauge::Extents size{6, 2, 4, 2};
  const gauge::Lattice lattice{size};
  const GaugeArray array = formula::random_links(size, 1);
  const Encoding nersc64{nersc, 64, 3, big};
  const Encoding ildg64{ildg, 64, 3, big};
  const Encoding milc32{milc, 32, 3, little};
  const std::vector<Encoding> encodings{nersc64,
                                        {nersc, 32, 2, big},
                                        {nersc, 64, 2, little},
                                        {nersc, 32, 3, little},
                                        ildg64,
                                        {ildg, 32, 3, big},
                                        {ildg, 64, 2, big},
                                        milc32,
                                        {milc, 32, 3, big}};
};

TEST_F(GaugeFiles, OpenQcdsAreReadAndWritten) {
  // The larger has several chunks.
  for (const gauge::Extents extents : {size, gauge::Extents{6, 14, 10, 6}}) {
    const GaugeArray rough = formula::random_links(extents, 2);
    const auto links = links_from<double>(gauge::Lattice(extents), rough);
    const std::string bytes = formula::openqcd_file(extents, rough, gauge::plaquette(exec, links));
    EXPECT_EQ(milc_array(gauge::read<double>(exec, folder.holding(bytes))), rough);
    EXPECT_LT(
        relative_error(
            milc_array(gauge::read<float>(exec, folder.path(), {gauge::Storage::reals12})), rough),
        1e-6);
    EXPECT_EQ(gauge::write(exec, folder.path(), links, {openqcd}).encoding,
              gauge::inspect(folder.path()).encoding);
    EXPECT_TRUE(folder.contents().substr(24) == bytes.substr(24));
    EXPECT_EQ(milc_array(gauge::read<double>(exec, folder.path())), rough);
  }
}

TEST_F(GaugeFiles, OpenQcdsAreRefusedIfDamagedOrOpen) {
  auto links = links_from<double>(lattice, array);
  const std::string bytes = formula::openqcd_file(size, array, gauge::plaquette(exec, links));
  const std::string zeros(144, '\0');
  EXPECT_TRUE(is_refused(bytes.substr(0, 5000), "cut off"));
  EXPECT_TRUE(is_refused(bytes + bytes, "too long"));
  EXPECT_TRUE(is_refused(std::string(bytes).replace(24 + 144, 144, zeros), "open boundaries"));
  EXPECT_TRUE(is_refused(std::string(bytes).replace(24 + 1440, 144, zeros), "damaged"));
  EXPECT_TRUE(is_refused(formula::openqcd_file(size, array, 0.5), "plaquette"));
  const auto write = [&](const Encoding& encoding, const gauge::Metadata& metadata = {}) {
    gauge::write(exec, folder.path(), links, encoding, metadata);
  };
  EXPECT_TRUE(refuses([&] { write({openqcd, 32}); }, {"64-bit"}));
  EXPECT_TRUE(refuses([&] { write({openqcd}, {{"A", "b"}}); }, {"no room"}));
  links.set_anisotropy(2);
  EXPECT_TRUE(refuses([&] { write({openqcd}); }, {"anisotropy"}));
}

TEST_F(GaugeFiles, EveryEncodingIsReadAndWrittenBackUnchanged) {
  for (const Encoding& encoding : encodings) {
    EXPECT_LT(error_in(file(encoding)), encoding.precision == 64 ? 1e-15 : 3e-7);
    const auto info = gauge::inspect(folder.path());
    EXPECT_EQ(info.encoding, encoding);
    EXPECT_EQ(info.extents, size);
    const auto links = gauge::read<double>(exec, folder.path());
    EXPECT_EQ(gauge::write(exec, folder.path(), links, encoding).checksum, info.checksum);
    EXPECT_NE(folder.contents().find(formula::stored_links(size, array, encoding)),
              std::string::npos);
    EXPECT_LT(relative_error(milc_array(gauge::read<float>(exec, folder.path())), array), 3e-7);
    EXPECT_EQ(gauge::inspect(folder.path()).checksum, info.checksum);
  }
}

TEST_F(GaugeFiles, ChunksNeedNotEndWithRows) {
  const gauge::Extents large{10, 6, 12, 8};
  const auto links = formula::random_links(large, 2);
  const auto listed = formula::milc_file(large, links, milc32, formula::shuffled_sites(large));
  const auto read = gauge::read<float>(exec, folder.holding(listed));
  EXPECT_LT(relative_error(milc_array(read), links), 1e-7);
  gauge::write(exec, folder.path(), read, milc32);
  EXPECT_TRUE(folder.contents().substr(84) == formula::milc_file(large, links, milc32).substr(84));
}

TEST_F(GaugeFiles, DefaultsLoseNothingAndMetadataStaysText) {
  const auto links = links_from<double>(lattice, array);
  const gauge::Metadata metadata{{"NOTE", "<lx>8</lx> & a = b"}, {"ILDG_LFN", "lfn://x"}};
  for (const auto format : {nersc, ildg}) {
    gauge::write(exec, folder.path(), links, {.format = format}, metadata);
    EXPECT_EQ(milc_array(gauge::read<double>(exec, folder.path())), array);
    for (const auto& [key, value] : metadata)
      EXPECT_EQ(gauge::inspect(folder.path()).metadata[key], value);
  }
}

TEST_F(GaugeFiles, TheAnisotropyIsKeptOrTheWriteRefused) {
  auto links = links_from<double>(lattice, array);
  links.set_anisotropy(3.1);
  for (const auto format : {nersc, ildg}) {
    gauge::write(exec, folder.path(), links, {format});
    EXPECT_EQ(gauge::read<double>(exec, folder.path()).anisotropy(), 3.1);
  }
  EXPECT_TRUE(
      refuses([&] { gauge::write(exec, folder.path(), links, {milc}); }, {"anisotropy 3.1"}));
}

TEST_F(GaugeFiles, SinglePrecisionFitsTwelveDoublesOnlyWhenReunitarized) {
  const std::string bytes = file({nersc, 32, 3, big});
  constexpr auto storage = gauge::Storage::reals12;
  EXPECT_FALSE(gauge::read<double>(exec, folder.holding(bytes)).is_unitary());
  EXPECT_TRUE(gauge::read<float>(exec, folder.path(), {.storage = storage}).is_unitary());
  EXPECT_TRUE(is_refused(bytes, "reunitarize", {.storage = storage}));
  const auto links =
      gauge::read<double>(exec, folder.path(), {storage, gauge::Projection::reunitarize});
  EXPECT_LT(links.distance_from_su3(exec), gauge::unitarity_bound<double>);
  EXPECT_LT(relative_error(milc_array(links), array), 3e-7);
}

TEST_F(GaugeFiles, NerscHeadersOfOtherWritersAreRead) {
  const std::string clean = file(nersc64);
  const std::string sum =
      formula::hex(gauge::inspect(folder.holding(clean)).checksum.value_or(gauge::Checksum{})[0]);
  std::string crlf = clean;
  for (auto end = crlf.find("END_HEADER") + 11;
       (end = crlf.rfind('\n', end - 1)) != std::string::npos;)
    crlf.insert(end, "\r");
  const std::string unchecked = with_line(clean, "CHECKSUM", "");
  const std::vector<std::string> variants{
      crlf,
      "\xEF\xBB\xBF" + clean,
      "\n " + clean,
      clean + "\n",
      clean + std::string(4096, '\0'),
      unchecked,
      with_line(unchecked, "PLAQUETTE", "PLAQUETTE =\n"),
      with_line(clean, "CHECKSUM",
                "\tchecksum\t=  0xFFFFFFFF" + std::string(8 - sum.size(), '0') + sum + " \n"),
      replaced(with_line(clean, "DIMENSION_1", ""), "END_HEADER", "\nDIMENSION_1=+06\nEND_HEADER "),
      replaced(clean, "DATATYPE",
               "# no key\nLABEL = END_HEADER, a = b\nEMPTY =\nLONG = " + std::string(9000, 'x') +
                   "\nDATATYPE"),
      replaced(clean, "IEEE64BIG", "IEEE64"),
      replaced(file({nersc, 64, 3, little}), "IEEE64LITTLE", "IEEE64")};
  for (const std::string& variant : variants) {
    EXPECT_EQ(error_in(variant), 0) << variant.substr(0, 200);
  }
  EXPECT_LT(error_in(with_line(file({nersc, 32, 2, big}), "FLOATING_POINT", "")), 3e-7);
}

TEST_F(GaugeFiles, LimeFilesOfOtherWritersAreRead) {
  using formula::lime_record;
  const std::string data = formula::stored_links(size, array, ildg64);
  const std::string xml = formula::ildg_format(size, ildg64);
  const std::string format = lime_record("ildg-format", xml);
  const std::string binary = lime_record("ildg-binary-data", data);
  const std::string sums = formula::scidac_checksum(data, ildg64);
  const std::string other_field = lime_record("scidac-binary-data", "12345678") +
                                  lime_record("scidac-checksum", "<suma>1<sumb>2");
  const auto scidac_of = [](const std::string& type, const std::string& count = "1") {
    return lime_record("scidac-private-file-xml", "<dims>6 2 4 2 </dims>") +
           lime_record("scidac-private-record-xml",
                       "<datatype>" + type + "</datatype><datacount>" + count + "</datacount>");
  };
  const std::vector<std::string> variants{
      format + binary,
      binary + sums + format,
      lime_record("xlf-info", "plaquette = 0.6") + format + binary + sums + "\n",
      lime_record("ildg-format",
                  "<ildgFormat a=\"b><lx> 6\n<lx><ly type=int>2</ly>\r\n<lz>4</lt><lt>2") +
          binary + sums,
      format + binary + sums + other_field,
      format + binary + other_field,
      other_field + format + binary,
      scidac_of("QDP_D3_ColorMatrix") + lime_record("scidac-binary-data", data) + sums,
      scidac_of("QUDA_DNc3_GaugeField", "4") + lime_record("scidac-binary-data", data) + sums,
      file({ildg, 64, 3, little})};
  for (const std::string& variant : variants) {
    EXPECT_EQ(error_in(variant), 0);
  }
  EXPECT_TRUE(is_refused(binary, "options.extents"));
  EXPECT_EQ(error_in(binary, {.extents = size}), 0);
  EXPECT_TRUE(is_refused(binary, "do not match dimensions 6x6x4x2", {.extents = {6, 6, 4, 2}}));
  EXPECT_TRUE(is_refused(format + binary, "dimensions are 6x2x4x2", {.extents = {2, 6, 4, 2}}));
  EXPECT_TRUE(
      is_refused(lime_record("ildg-format", replaced(xml, "su3", "su2")) + binary, "su2gauge"));
  EXPECT_TRUE(
      is_refused(scidac_of("QDP_D3_DiracSpinor", "3") + lime_record("scidac-binary-data", data),
                 "DiracSpinor"));
  EXPECT_TRUE(is_refused(format, "no ildg-binary-data"));
}

TEST_F(GaugeFiles, MilcFilesMayListTheirSitesOrLackSums) {
  auto sites = formula::shuffled_sites(size);
  for (const bool list_first : {true, false}) {
    EXPECT_LT(error_in(formula::milc_file(size, array, milc32, sites, list_first)), 1e-7);
  }
  EXPECT_LT(error_in(file(milc32).replace(88, 8, 8, '\0')), 1e-7);
  sites[7] = sites[3];
  EXPECT_TRUE(is_refused(formula::milc_file(size, array, milc32, sites), "site list"));
}

TEST_F(GaugeFiles, FlippedBitsAndCutOffFilesAreRefused) {
  for (const Encoding& encoding : encodings) {
    const std::string clean = file(encoding);
    for (const std::size_t byte : {1000, 1001, 1002, 1003, 9000}) {
      std::string flipped = clean;
      flipped[byte] ^= 0x40;
      EXPECT_TRUE(is_refused(flipped, "checksum", {.storage = gauge::Storage::reals12}));
    }
    for (const std::size_t length : {std::size_t{50}, clean.size() / 2, clean.size() - 8}) {
      EXPECT_TRUE(is_refused(clean.substr(0, length), "cut off"));
    }
  }
}

TEST_F(GaugeFiles, WrongHeadersAreRefusedWithTheCause) {
  const std::string clean = file(nersc64);
  const std::vector<std::array<std::string, 3>> cases{
      {"PLAQUETTE", "PLAQUETTE = 0.0\n", "plaquette 0,"},
      {"PLAQUETTE", "PLAQUETTE = 0,59\n", "decimal point"},
      {"PLAQUETTE", "PLAQUETTE = nan\n", "PLAQUETTE"},
      {"PLAQUETTE", "LINK_TRACE = 0.5D+00\n", "link trace 0.5"},
      {"CHECKSUM", "CHECKSUM = none\n", "hexadecimal"},
      {"DATATYPE", "DATATYPE = 4D_SU2_GAUGE\n", "4D_SU2_GAUGE"},
      {"FLOATING_POINT", "FLOATING_POINT = TIDSP32\n", "TIDSP32"},
      {"FLOATING_POINT", "", "too long"},
      {"DIMENSION_2", "", "DIMENSION_2"},
      {"DIMENSION_2", "DIMENSION_2 = 2\nDIMENSION_2 = 4\n", "twice"},
      {"DIMENSION_2", "DIMENSION_2 = -2\n", "positive"},
      {"DIMENSION_2", "DIMENSION_2 = 99999999999\n", "integer"},
      {"DIMENSION_1", "DIMENSION_1 = 3\n", "even"}};
  for (const auto& [key, line, cause] : cases)
    EXPECT_TRUE(is_refused(with_line(clean, key, line), cause));
  EXPECT_TRUE(
      is_refused(with_line(with_line(clean, "CHECKSUM", ""), "FLOATING_POINT", ""), "too long"));
  EXPECT_EQ(
      error_in(with_line(clean, "CHECKSUM", "CHECKSUM = 1\nLINK_TRACE = 1\n"), {.verify = false}),
      0);
  EXPECT_TRUE(is_refused("", "empty"));
  EXPECT_TRUE(is_refused("\x1f\x8b\x08", "gzip"));
  EXPECT_TRUE(is_refused("plaquette 0.6", "not in NERSC, ILDG, MILC"));
  EXPECT_TRUE(
      refuses([&] { gauge::read<float>(exec, folder.path("absent")); }, {"absent", "No such"}));
}

TEST_F(GaugeFiles, LinksThatAreNotFiniteAreRefusedWithoutAChecksum) {
  std::string bytes = with_line(file(nersc64), "CHECKSUM", "");
  EXPECT_TRUE(is_refused(bytes.replace(bytes.size() - 8, 2, "\x7f\xf8"), "site 95 is not finite"));
}

TEST_F(GaugeFiles, HugeDimensionsAreRefusedBeforeAllocating) {
  const std::string huge = formula::bytes_of(1 << 30, 4, little);
  const std::string overflowing = file(milc32).replace(4, 16, huge + huge + huge + huge);
  for (const std::string& bytes :
       {overflowing, std::string(overflowing).replace(84, 1, "\1"),
        with_line(file(nersc64), "DIMENSION_4", "DIMENSION_4 = 2000000000\n"),
        formula::lime_record("ildg-format",
                             formula::ildg_format({65536, 65536, 65536, 65536}, ildg64)) +
            formula::lime_record("ildg-binary-data", "")}) {
    const auto activity = record(exec, [&] { EXPECT_TRUE(is_refused(bytes, "dimensions")); });
    EXPECT_TRUE(activity.allocations.empty());
  }
}

TEST_F(GaugeFiles, MutatedHeadersAreRefusedOrChangeNothing) {
  std::mt19937 generator(3);
  int refusals = 0;
  for (const Encoding& encoding : {nersc64, ildg64, milc32}) {
    const std::string clean = file(encoding);
    for (int trial = 0; trial < 150; ++trial) {
      std::string bytes = clean;
      const std::size_t place = (bytes.size() - 200 + generator() % 600) % bytes.size();
      if (trial % 3 == 0) bytes.erase(place, 1 + generator() % 8);
      if (trial % 3 == 1) bytes.insert(place, 1, static_cast<char>(generator()));
      if (trial % 3 == 2) bytes[place] ^= static_cast<char>(1 << generator() % 8);
      try {
        EXPECT_LT(error_in(bytes), 1e-7) << "trial " << trial;
      } catch (const Error&) {
        ++refusals;
      }
    }
  }
  EXPECT_GT(refusals, 300);
}

TEST_F(GaugeFiles, LinksFarFromSu3AreReadBackOrProjected) {
  for (const double factor : {1.01, 100.0}) {
    GaugeArray scaled = array;
    for (double& real : scaled) real *= factor;
    gauge::write(exec, folder.path(), links_from<double>(lattice, scaled), {nersc, 32});
    const std::string bytes = folder.contents();
    EXPECT_LT(relative_error(milc_array(gauge::read<double>(exec, folder.path())), scaled), 1e-7);
    for (const auto storage : {gauge::Storage::reals18, gauge::Storage::reals12}) {
      const gauge::ReadOptions options{storage, gauge::Projection::reunitarize};
      EXPECT_LT(error_in(bytes, options), 3e-7);
      for (const std::string& good : {bytes, file(nersc64)}) {
        EXPECT_TRUE(
            is_refused(with_line(good, "PLAQUETTE", "PLAQUETTE = 0.9\n"), "plaquette", options));
      }
    }
  }
  EXPECT_TRUE(is_refused(formula::gauge_file(size, GaugeArray(array.size()), ildg64),
                         "could not be reunitarized",
                         {.projection = gauge::Projection::reunitarize}));
}

TEST_F(GaugeFiles, AreWrittenThroughSymbolicLinks) {
  const auto links = links_from<double>(lattice, array);
  std::filesystem::create_symlink("config", folder.path("link"));
  for (const auto format : {ildg, nersc}) {
    gauge::write(exec, folder.path("link"), links, {format});
    EXPECT_TRUE(std::filesystem::is_symlink(folder.path("link")));
    EXPECT_EQ(gauge::inspect(folder.path()).encoding.format, format);
  }
  std::filesystem::create_symlink("missing/../loop", folder.path("loop"));
  EXPECT_TRUE(refuses([&] { gauge::write(exec, folder.path("loop"), links); }, {"loop"}));
}

TEST_F(GaugeFiles, AFailedWriteLeavesTheOldFile) {
  GaugeArray smeared = array;
  smeared[100] += 0.1;
  auto links = links_from<double>(lattice, smeared);
  const auto fails = [&](const Encoding& encoding, const gauge::Metadata& metadata,
                         const char* cause) {
    return refuses([&] { gauge::write(exec, folder.path(), links, encoding, metadata); },
                   {"lamina::gauge::write", folder.path(), cause});
  };
  folder.holding("old");
  EXPECT_TRUE(fails({.rows = 2}, {}, "not in SU(3)"));
  EXPECT_TRUE(fails({.rows = 1}, {}, "rows = 1"));
  EXPECT_TRUE(fails({milc, 64}, {}, "precision = 64"));
  EXPECT_TRUE(fails({ildg, 64, 3, little}, {}, "byte_order"));
  EXPECT_TRUE(fails({milc}, {{"A", "b"}}, "no room"));
  EXPECT_TRUE(fails({}, {{"A", "b\nDIMENSION_1 = 2"}}, "one line"));
  EXPECT_TRUE(fails({}, {{"Checksum", "0"}}, "set by the writer"));
  EXPECT_TRUE(fails({}, {{"A", std::string(1 << 20, 'b')}}, "limit"));
  smeared[100] = NAN;
  links = links_from<double>(lattice, smeared);
  EXPECT_TRUE(fails({}, {}, "not finite"));
  links.import_sites(exec, Kokkos::View<double*****>("run", 1, 4, 3, 3, 2), 0);
  EXPECT_TRUE(refuses([&] { gauge::write(exec, folder.path(), links, {ildg}); },
                      {"write", "finish_import"}));
  EXPECT_EQ(folder.contents(), "old");
  EXPECT_EQ(folder.file_count(), 1);
}

}  // namespace
}  // namespace lamina::test
