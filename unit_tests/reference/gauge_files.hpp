#pragma once

// Configuration files as other codes write them, built byte by byte. It shares no code with the
// library.

#include <zlib.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdio>
#include <numeric>
#include <string>

#include <lamina/gauge/file_info.hpp>

#include "reference/gauge.hpp"

namespace lamina::reference::gauge {

using lamina::gauge::ByteOrder;
using lamina::gauge::Checksum;
using lamina::gauge::Encoding;

inline std::string bytes_of(std::uint64_t value, int size, ByteOrder order = ByteOrder::big) {
  std::string bytes;
  for (int i = 0; i < size; ++i) bytes += static_cast<char>(value >> (8 * i));
  if (order == ByteOrder::big) std::reverse(bytes.begin(), bytes.end());
  return bytes;
}

inline std::string hex(std::uint32_t value) {
  std::array<char, 9> text{};
  std::snprintf(text.data(), text.size(), "%x", value);
  return text.data();
}

/// The links of a file. `sites` lists their lexicographic ranks, and is 0, 1, 2, ... if empty.
inline std::string stored_links(const Point& extents, const Array& links, const Encoding& encoding,
                                const std::vector<int>& sites = {}) {
  std::string bytes;
  for (std::size_t i = 0; i < 4 * volume(extents); ++i) {
    const Point x = point_of(extents, sites.empty() ? i / 4 : sites[i / 4]);
    for (int k = 0; k < 6 * encoding.rows; ++k) {
      const double value = links[18 * link_index(extents, x, static_cast<int>(i % 4)) + k];
      bytes += bytes_of(encoding.precision == 64
                            ? std::bit_cast<std::uint64_t>(value)
                            : std::bit_cast<std::uint32_t>(static_cast<float>(value)),
                        encoding.precision / 8, encoding.byte_order);
    }
  }
  return bytes;
}

inline std::string openqcd_file(const Point& extents, const Array& links, double plaquette) {
  std::string bytes;
  const auto append = [&](double real) {
    bytes += bytes_of(std::bit_cast<std::uint64_t>(real), 8, ByteOrder::little);
  };
  for (const int axis : {3, 0, 1, 2}) bytes += bytes_of(extents[axis], 4, ByteOrder::little);
  append(3 * plaquette);
  for (std::size_t rank = 0; rank < volume(extents); ++rank) {
    const auto [z, y, x, t] = point_of({extents[2], extents[1], extents[0], extents[3]}, rank);
    if ((x + y + z + t) % 2 == 0) continue;
    for (const int mu : {3, 0, 1, 2}) {
      for (const Point& start : {Point{x, y, z, t}, moved(extents, {x, y, z, t}, 7 - mu)}) {
        for (int k = 0; k < 18; ++k) append(links[18 * link_index(extents, start, mu) + k]);
      }
    }
  }
  return bytes;
}

inline Checksum checksum_of(const std::string& data, const Encoding& encoding) {
  using lamina::gauge::Format;
  const std::size_t size =
      encoding.format == Format::ildg ? 3 * encoding.rows * encoding.precision : 4;
  Checksum sums{};
  for (std::size_t i = 0; i < data.size() / size; ++i) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(&data[i * size]);
    std::uint32_t word = 0;
    for (int k = 0; k < 4; ++k)
      word = word << 8 | bytes[encoding.byte_order == ByteOrder::big ? k : 3 - k];
    if (encoding.format == Format::ildg) word = crc32(0, bytes, size);
    sums = encoding.format == Format::nersc
               ? Checksum{sums[0] + word, 0}
               : Checksum{sums[0] ^ std::rotl(word, static_cast<int>(i % 29)),
                          sums[1] ^ std::rotl(word, static_cast<int>(i % 31))};
  }
  return sums;
}

inline std::string nersc_file(const Point& extents, const Array& links, const Encoding& encoding) {
  const std::string data = stored_links(extents, links, encoding);
  std::string text = "BEGIN_HEADER\nDATATYPE = 4D_SU3_GAUGE";
  text += encoding.rows == 3 ? "_3x3\n" : "\n";
  for (int axis = 0; axis < 4; ++axis) {
    text += "DIMENSION_" + std::to_string(axis + 1) + " = " + std::to_string(extents[axis]) + "\n";
  }
  const double deficit = action_value(extents, links, lamina::gauge::wilson());
  return text +
         "PLAQUETTE = " + std::to_string(1 - deficit / static_cast<double>(6 * volume(extents))) +
         "\nCHECKSUM = " + hex(checksum_of(data, encoding)[0]) + "\nFLOATING_POINT = IEEE" +
         std::to_string(encoding.precision) +
         (encoding.byte_order == ByteOrder::big ? "BIG" : "LITTLE") + "\nEND_HEADER\n" + data;
}

inline std::string lime_record(std::string type, std::string payload) {
  const std::string length = bytes_of(payload.size(), 8);
  type.resize(128);
  payload.resize((payload.size() + 7) / 8 * 8);
  return bytes_of(0x456789AB0001C000, 8) + length + type + payload;
}

inline std::string ildg_format(const Point& extents, const Encoding& encoding) {
  std::string xml = "<ildgFormat><field>su3gauge</field><precision>" +
                    std::to_string(encoding.precision) + "</precision>";
  if (encoding.rows == 2) xml += "<rows>2</rows>";
  for (int axis = 0; axis < 4; ++axis) {
    const std::string tag = std::string("l") + "xyzt"[axis] + ">";
    xml.append("<" + tag).append(std::to_string(extents[axis])).append("</" + tag);
  }
  return xml + "</ildgFormat>";
}

inline std::string scidac_checksum(const std::string& data, const Encoding& encoding) {
  const Checksum sums = checksum_of(data, encoding);
  return lime_record("scidac-checksum",
                     "<suma>" + hex(sums[0]) + "</suma><sumb>" + hex(sums[1]) + "</sumb>");
}

inline std::string ildg_file(const Point& extents, const Array& links, const Encoding& encoding) {
  const std::string data = stored_links(extents, links, encoding);
  return lime_record("ildg-format", ildg_format(extents, encoding)) +
         lime_record("ildg-binary-data", data) + scidac_checksum(data, encoding);
}

inline std::string milc_file(const Point& extents, const Array& links, const Encoding& encoding,
                             const std::vector<int>& sites = {}, bool list_first = true) {
  const auto words = [&](const auto& values) {
    std::string bytes;
    for (const auto value : values) bytes += bytes_of(value, 4, encoding.byte_order);
    return bytes;
  };
  const std::string data = stored_links(extents, links, encoding, sites);
  const std::string sums = words(checksum_of(data, encoding));
  return words(std::array{20103}) + words(extents) + std::string(64, '\0') +
         words(std::array{sites.empty() ? 0 : 1}) +
         (list_first ? words(sites) + sums : sums + words(sites)) + data;
}

inline std::string gauge_file(const Point& extents, const Array& links, const Encoding& encoding) {
  if (encoding.format == lamina::gauge::Format::milc) return milc_file(extents, links, encoding);
  return (encoding.format == lamina::gauge::Format::nersc ? nersc_file : ildg_file)(extents, links,
                                                                                    encoding);
}

inline std::vector<int> shuffled_sites(const Point& extents) {
  std::vector<int> sites(volume(extents));
  std::iota(sites.begin(), sites.end(), 0);
  std::shuffle(sites.begin(), sites.end(), std::mt19937(5));
  return sites;
}

}  // namespace lamina::reference::gauge
