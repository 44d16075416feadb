#pragma once

// The three formats' checksums, as sums over sites that may be taken in any order.

#include <lamina/gauge/file_info.hpp>

namespace lamina::gauge::files {

/// The share of one site's stored bytes; `position` counts the sites before it in the file.
Checksum site_checksum(const Encoding& encoding, const char* bytes, std::int64_t position);

constexpr Checksum combined(Format format, const Checksum& a, const Checksum& b) {
  return format == Format::nersc ? Checksum{a[0] + b[0], 0} : Checksum{a[0] ^ b[0], a[1] ^ b[1]};
}

}  // namespace lamina::gauge::files
