#pragma once

// Everything in a configuration file but its links: parsing it, and composing it.

#include <functional>
#include <stdexcept>
#include <string_view>

#include <lamina/core/error.hpp>
#include <lamina/gauge/file_info.hpp>

namespace lamina::gauge::files {

/// The cause alone: the public call adds its own name and the file's.
struct FileFault : std::runtime_error {
  explicit FileFault(const std::string& cause, ErrorKind its_kind = ErrorKind::file)
      : std::runtime_error(cause), kind(its_kind) {}

  ErrorKind kind;
};

/// What a writer is asked for and cannot do.
struct BadChoice : FileFault {
  explicit BadChoice(const std::string& cause) : FileFault(cause, ErrorKind::bad_argument) {}
};

struct Source {
  std::int64_t size = 0;
  /// Fills a range that lies inside the file.
  std::function<void(std::int64_t offset, char* bytes, std::int64_t count)> read;

  /// Up to `count` bytes: fewer where the file ends.
  [[nodiscard]] std::string at_most(std::int64_t offset, std::int64_t count) const;
};

struct Header {
  FileInfo info;
  std::int64_t data_offset = 0;
  /// Where a MILC file lists the lexicographic number of each stored site.
  std::int64_t site_list_offset = 0;
  /// Bytes after the links that the format does not explain.
  std::int64_t surplus = 0;
  /// The last LIME record does not close its message.
  bool ends_inside_message = false;
  /// How far the links' own values may lie from those in `info`.
  double plaquette_tolerance = 0;
  double link_trace_tolerance = 0;
};

/// The bytes before and after the links. The length of `head` does not depend on the checksum.
struct Envelope {
  std::string head;
  std::string tail;
};

using Extents = std::array<int, 4>;

/// The longest NERSC header, and the most that is read of a LIME text record.
inline constexpr std::int64_t text_limit = std::int64_t{1} << 20;

/// Recognises the format. `expected`, unless all zero, must match the file or fills in for it.
Header parse_header(const Source& source, const Extents& expected);
/// Checks a writer's choices and fills in the default precision.
Encoding checked_encoding(Encoding encoding, int links_precision, const Metadata& metadata);
Envelope compose_envelope(const FileInfo& info);

/// A file holds plain links, so their anisotropy travels in the metadata. 1 if it is not there.
double stated_anisotropy(const FileInfo& info);
void state_anisotropy(FileInfo& info, double anisotropy);

constexpr int site_bytes(const Encoding& encoding) {
  return 4 * encoding.rows * 6 * encoding.precision / 8;
}
/// The number of sites, or more than any file can hold. Refuses an extent below 1.
std::int64_t site_count(const Extents& extents);
std::string describe(const Extents& extents);
std::string describe(const Encoding& encoding);
std::string describe(Format format, const Checksum& checksum);
/// Sets the surplus of a file that ends with its links; refuses one of the wrong length.
void check_length(Header& header, const Source& source);
/// How unlike links the site at `offset` is in this byte order: the largest |ln| of the squared
/// length of a link's first row.
double unlikeness_to_links(const Source& source, std::int64_t offset, const Encoding& encoding,
                           ByteOrder order);
/// The stated byte order, unless the first links make sense only in the other.
ByteOrder evident_byte_order(const Header& header, const Source& source);

bool is_nersc(std::string_view start);
Header parse_nersc(const Source& source);
Envelope compose_nersc(const FileInfo& info);
bool is_reserved_nersc_key(const std::string& key);

bool is_lime(std::string_view start);
Header parse_ildg(const Source& source, const Extents& expected);
Envelope compose_ildg(const FileInfo& info);

bool is_milc(std::string_view start);
Header parse_milc(const Source& source);
Envelope compose_milc(const FileInfo& info);

bool is_openqcd(std::string_view start);
Header parse_openqcd(const Source& source);
Envelope compose_openqcd(const FileInfo& info);

}  // namespace lamina::gauge::files
