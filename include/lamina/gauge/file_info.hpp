#pragma once

// What a gauge configuration file says about itself.

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace lamina::gauge {

enum class Format { nersc, ildg, milc, openqcd };
enum class ByteOrder { big, little };

/// How a file stores its links.
struct Encoding {
  Format format = Format::nersc;
  /// Bits per real: 32 or 64. For writing, 0 means those of the links (32 in a MILC file, and 64 in
  /// openQCD's).
  int precision = 0;
  /// Stored rows per link: 3, or 2 for SU(3) links in a NERSC or ILDG file.
  int rows = 3;
  /// openQCD's files are written little-endian, whatever this says.
  ByteOrder byte_order = ByteOrder::big;

  friend bool operator==(const Encoding&, const Encoding&) = default;
};

/// NERSC: {CHECKSUM, 0}. ILDG: {suma, sumb}. MILC: {sum29, sum31}.
using Checksum = std::array<std::uint32_t, 2>;

/// Free `KEY = value` pairs of a NERSC or ILDG file.
using Metadata = std::map<std::string, std::string>;

/// What a configuration file says about itself.
struct FileInfo {
  Encoding encoding;
  std::array<int, 4> extents{};
  std::optional<Checksum> checksum;
  std::optional<double> plaquette;
  std::optional<double> link_trace;
  Metadata metadata{};
  /// A MILC file may store its sites in an order of its own. Lamina writes lexicographic order.
  bool has_site_list = false;
};

}  // namespace lamina::gauge
