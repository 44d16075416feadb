#include "gauge/formats/header.hpp"

#include <algorithm>
#include <cmath>

#include "gauge/formats/bytes.hpp"
#include "gauge/formats/text.hpp"

namespace lamina::gauge::files {
namespace {

std::string why_unrecognised(std::string_view start) {
  if (start.empty()) {
    return "the file is empty";
  }
  if (start.starts_with("\x1f\x8b")) {
    return "the file is compressed with gzip: unpack it first";
  }
  if (start.starts_with("version https://git-lfs")) {
    return "the file is a Git LFS pointer: fetch its content first";
  }
  return "the file is not in NERSC, ILDG, MILC version 5 or openQCD format: it starts with " +
         excerpt(start.substr(0, 16));
}

constexpr const char* anisotropy_key = "LAMINA_ANISOTROPY";

/// A pair must read back as it was given, in Lamina and in readers that search for END_HEADER.
void check_pair(const std::string& key, const std::string& value) {
  const auto is_plain = [](const std::string& text) {
    return text.find_first_of(std::string_view("\n\r\0", 3)) == std::string::npos &&
           upper_case(text).find("END_HEADER") == std::string::npos && trimmed(text) == text;
  };
  if (key.empty() || key.find('=') != std::string::npos || !is_plain(key) || !is_plain(value)) {
    throw BadChoice("metadata " + excerpt(key) + " = " + excerpt(value) +
                    " must be one line, without END_HEADER, outer blanks or a '=' in the key");
  }
  if (is_reserved_nersc_key(key)) {
    throw BadChoice("metadata key " + excerpt(key) + " is set by the writer");
  }
}

}  // namespace

std::string Source::at_most(std::int64_t offset, std::int64_t count) const {
  std::string bytes(std::max<std::int64_t>(0, std::min(count, size - offset)), '\0');
  if (!bytes.empty()) {
    read(offset, bytes.data(), static_cast<std::int64_t>(bytes.size()));
  }
  return bytes;
}

Header parse_header(const Source& source, const Extents& expected) {
  const std::string start = source.at_most(0, 256);
  Header header;
  if (is_nersc(start)) {
    header = parse_nersc(source);
  } else if (is_lime(start)) {
    header = parse_ildg(source, expected);
  } else if (is_milc(start)) {
    header = parse_milc(source);
  } else if (is_openqcd(start)) {
    header = parse_openqcd(source);
  } else {
    throw FileFault(why_unrecognised(start));
  }
  if (expected != Extents{} && expected != header.info.extents) {
    throw FileFault("the file's dimensions are " + describe(header.info.extents) +
                    ", but options.extents = " + describe(expected));
  }
  return header;
}

Encoding checked_encoding(Encoding encoding, int links_precision, const Metadata& metadata) {
  const bool milc = encoding.format == Format::milc;
  if (encoding.format == Format::openqcd) {
    if ((encoding.precision != 0 && encoding.precision != 64) || encoding.rows != 3)
      throw BadChoice("an openQCD file holds 3 rows of 64-bit reals, not " + describe(encoding));
    if (!metadata.empty())
      throw BadChoice("an openQCD file has no room for metadata " +
                      excerpt(metadata.begin()->first));
    return {Format::openqcd, 64, 3, ByteOrder::little};
  }
  if (encoding.precision == 0) {
    encoding.precision = milc ? 32 : links_precision;
  }
  if (encoding.precision != 32 && (milc || encoding.precision != 64)) {
    throw BadChoice("encoding.precision = " + std::to_string(encoding.precision) +
                    (milc ? " must be 32 in a MILC file" : " must be 32 or 64"));
  }
  if (encoding.rows != 3 && (milc || encoding.rows != 2)) {
    throw BadChoice("encoding.rows = " + std::to_string(encoding.rows) +
                    (milc ? " must be 3 in a MILC file" : " must be 2 or 3"));
  }
  if (encoding.format == Format::ildg && encoding.byte_order != ByteOrder::big) {
    throw BadChoice("encoding.byte_order = little must be big in an ILDG file");
  }
  if (milc && !metadata.empty()) {
    throw BadChoice("a MILC file has no room for metadata " + excerpt(metadata.begin()->first));
  }
  for (const auto& [key, value] : metadata) {
    check_pair(key, value);
  }
  if (const auto size = compose_pairs(metadata).size(); size > text_limit / 2) {
    throw BadChoice("metadata of " + std::to_string(size) + " bytes is over the limit of " +
                    std::to_string(text_limit / 2));
  }
  return encoding;
}

Envelope compose_envelope(const FileInfo& info) {
  if (info.encoding.format == Format::nersc) {
    return compose_nersc(info);
  }
  if (info.encoding.format == Format::openqcd) return compose_openqcd(info);
  return info.encoding.format == Format::ildg ? compose_ildg(info) : compose_milc(info);
}

double stated_anisotropy(const FileInfo& info) {
  // Lamina's own spelling counts before any other, which may have been a user's key.
  auto found = info.metadata.find(anisotropy_key);
  if (found == info.metadata.end()) found = find_in_any_case(info.metadata, anisotropy_key);
  return found == info.metadata.end() ? 1 : parse_real(found->first, found->second);
}

void state_anisotropy(FileInfo& info, double anisotropy) {
  std::erase_if(info.metadata,
                [](const auto& pair) { return upper_case(pair.first) == anisotropy_key; });
  if (anisotropy == 1) return;
  if (const Format format = info.encoding.format;
      format == Format::milc || format == Format::openqcd) {
    throw BadChoice(std::string(format == Format::milc ? "a MILC" : "an openQCD") +
                    " file cannot hold the anisotropy " + decimal(anisotropy) +
                    ": set it to 1 first, or choose another format");
  }
  info.metadata[anisotropy_key] = decimal(anisotropy);
}

std::int64_t site_count(const Extents& extents) {
  constexpr std::int64_t beyond_any_file = std::int64_t{1} << 52;
  std::int64_t sites = 1;
  for (const int extent : extents) {
    if (extent < 1) {
      throw FileFault("the dimensions " + describe(extents) + " are not all positive");
    }
    sites = sites > beyond_any_file / extent ? beyond_any_file : sites * extent;
  }
  return sites;
}

std::string describe(const Extents& extents) {
  std::string text = std::to_string(extents[0]);
  for (int axis = 1; axis < 4; ++axis) {
    text.append("x").append(std::to_string(extents[axis]));
  }
  return text;
}

std::string describe(const Encoding& encoding) {
  return std::to_string(encoding.rows) + " rows of " + std::to_string(encoding.precision) +
         "-bit reals";
}

std::string describe(Format format, const Checksum& checksum) {
  const std::string first = hexadecimal(checksum[0]);
  return format == Format::nersc ? first : first + " " + hexadecimal(checksum[1]);
}

void check_length(Header& header, const Source& source) {
  const FileInfo& info = header.info;
  const std::int64_t present = std::max<std::int64_t>(0, source.size - header.data_offset);
  const std::int64_t needed = site_count(info.extents) * site_bytes(info.encoding);
  header.surplus = present - needed;
  // Only a checksum can tell left-over bytes from a header that describes other data.
  const bool too_long = header.surplus >= site_bytes(info.encoding) && !info.checksum;
  if (header.surplus < 0 || too_long) {
    throw FileFault(std::string(too_long ? "the file is too long" : "the file is cut off") +
                    " or its header is wrong: dimensions " + describe(info.extents) + " with " +
                    describe(info.encoding) + " need " + std::to_string(needed) +
                    " bytes of links, and it holds " + std::to_string(present));
  }
}

double unlikeness_to_links(const Source& source, std::int64_t offset, const Encoding& encoding,
                           ByteOrder order) {
  double largest = 0;
  const std::string site = source.at_most(offset, site_bytes(encoding));
  const std::size_t width = encoding.precision / 8;
  for (std::size_t link = 0; link < site.size(); link += site.size() / 4) {
    double norm = 0;
    for (std::size_t i = 0; i < 6; ++i) {
      const char* const bytes = &site[link + i * width];
      const double value = width == 8 ? load<double>(bytes, order) : load<float>(bytes, order);
      norm += value * value;
    }
    if (std::isnan(norm)) return HUGE_VAL;
    largest = std::max(largest, std::abs(std::log(norm)));
  }
  return largest;
}

ByteOrder evident_byte_order(const Header& header, const Source& source) {
  const auto fits = [&](ByteOrder order) {
    return unlikeness_to_links(source, header.data_offset, header.info.encoding, order) <
           std::log(1e3);
  };
  const ByteOrder stated = header.info.encoding.byte_order;
  const ByteOrder other = stated == ByteOrder::big ? ByteOrder::little : ByteOrder::big;
  return !fits(stated) && fits(other) ? other : stated;
}

}  // namespace lamina::gauge::files
