// openQCD's format: the extents, a plaquette, and then the eight links at each odd site.
#include <algorithm>
#include <cmath>

#include "gauge/formats/bytes.hpp"
#include "gauge/formats/header.hpp"

namespace lamina::gauge::files {
namespace {

constexpr int openqcd_header_bytes = 24;
constexpr int openqcd_link_bytes = 144;

/// The file has time first.
Extents openqcd_extents(std::string_view start) {
  Extents extents{};
  for (std::size_t i = 0; i < 4; ++i)
    extents[(i + 3) % 4] = load<std::int32_t>(&start[4 * i], ByteOrder::little);
  return extents;
}

}  // namespace

bool is_openqcd(std::string_view start) {
  // There is no magic number. The length is left to check_length, which can say what is wrong with
  // it.
  return start.size() >= openqcd_header_bytes &&
         std::ranges::all_of(openqcd_extents(start),
                             [](int n) { return n > 0 && n <= 1 << 16 && n % 2 == 0; });
}

Header parse_openqcd(const Source& source) {
  const std::string start = source.at_most(0, openqcd_header_bytes);
  Header header;
  header.info.encoding = {Format::openqcd, 64, 3, ByteOrder::little};
  header.info.extents = openqcd_extents(start);
  header.info.plaquette = load<double>(&start[16], ByteOrder::little) / 3;
  header.plaquette_tolerance = 1e-6;
  header.data_offset = openqcd_header_bytes;
  check_length(header, source);
  const auto is_zero = [&](int link) {
    const std::string bytes =
        source.at_most(openqcd_header_bytes + link * openqcd_link_bytes, openqcd_link_bytes);
    return std::ranges::all_of(bytes, [](char byte) { return byte == 0; });
  };
  // The second link leads from the last time slice into the first.
  if (is_zero(1) && !is_zero(0))
    throw FileFault(
        "this openQCD field has open boundaries in time, and Lamina's lattices are periodic");
  return header;
}

Envelope compose_openqcd(const FileInfo& info) {
  std::string head;
  for (const int axis : {3, 0, 1, 2})
    append(head, std::int32_t{info.extents[axis]}, ByteOrder::little);
  append(head, 3 * info.plaquette.value_or(0), ByteOrder::little);
  return {head, ""};
}

}  // namespace lamina::gauge::files
