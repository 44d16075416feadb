// The NERSC archive format: `KEY = value` lines, then the links.
#include <algorithm>
#include <cmath>

#include "gauge/formats/header.hpp"
#include "gauge/formats/text.hpp"

namespace lamina::gauge::files {
namespace {

constexpr auto npos = std::string::npos;

/// The header through the newline after END_HEADER.
std::string header_text(const Source& source) {
  for (const std::int64_t length : {std::int64_t{4096}, text_limit}) {
    const std::string text = source.at_most(0, length);
    const std::string_view view = text;
    for (std::size_t start = 0, end = 0; (end = view.find('\n', start)) != npos; start = end + 1) {
      if (upper_case(trimmed(view.substr(start, end - start))) == "END_HEADER") {
        return text.substr(0, end + 1);
      }
    }
  }
  throw FileFault("the header is cut off or damaged: no END_HEADER line in the first " +
                  std::to_string(std::min(source.size, text_limit)) + " bytes");
}

/// Splits the header into the fields that describe the links, under upper-case keys, and the rest.
Metadata split_fields(std::string_view text, Metadata& rest) {
  Metadata fields;
  for (const auto& [key, value] : parse_pairs(text)) {
    if (!is_reserved_nersc_key(key)) {
      rest[key] = value;
    } else if (!value.empty()) {
      const std::string& first = fields.emplace(upper_case(key), value).first->second;
      if (first != value) {
        throw FileFault("the header gives " + key + " twice: " + excerpt(first) + " and " +
                        excerpt(value));
      }
    }
  }
  return fields;
}

const std::string& required(const Metadata& fields, const std::string& key) {
  const auto found = fields.find(key);
  if (found == fields.end()) {
    throw FileFault("the header has no line `" + key + " = value`");
  }
  return found->second;
}

int parse_rows(const std::string& datatype) {
  const std::string name = upper_case(datatype);
  if (name == "4D_SU3_GAUGE_3X3") {
    return 3;
  }
  if (name == "4D_SU3_GAUGE" || name == "4D_SU3_GAUGE_2X3") {
    return 2;
  }
  throw FileFault("DATATYPE = " + excerpt(datatype) + " is not 4D_SU3_GAUGE or 4D_SU3_GAUGE_3x3");
}

/// Returns whether the text names a byte order.
bool parse_floating_point(Encoding& encoding, const std::string& text) {
  const std::string name = upper_case(text);
  for (const int precision : {32, 64}) {
    const std::string bare = "IEEE" + std::to_string(precision);
    if (name == bare || name == bare + "BIG" || name == bare + "LITTLE") {
      encoding.precision = precision;
      encoding.byte_order = name.ends_with("BIG") ? ByteOrder::big : ByteOrder::little;
      return name != bare;
    }
  }
  throw FileFault("FLOATING_POINT = " + excerpt(text) +
                  " is not IEEE32 or IEEE64, with or without BIG or LITTLE");
}

/// Reads a mean and returns its tolerance. Writers may have summed in single precision, before
/// rounding the links, and print as few as four decimals.
double parse_mean(std::optional<double>& mean, const Metadata& fields, const std::string& key) {
  if (!fields.contains(key)) {
    return 0;
  }
  mean = parse_real(key, fields.at(key));
  constexpr double summation = 5e-6;
  for (const double scale : {1e4, 1e5}) {
    if (std::abs(*mean * scale - std::round(*mean * scale)) < 1e-9) {
      return summation + 0.5 / scale;
    }
  }
  return summation;
}

/// Blank lines after END_HEADER. Links can start with such bytes too, so these count only if the
/// file has room for them and the links make more sense after them.
std::int64_t blanks_after_header(const Header& header, const Source& source) {
  const Encoding& encoding = header.info.encoding;
  const std::int64_t room =
      (source.size - header.data_offset) - site_count(header.info.extents) * site_bytes(encoding);
  const std::string start = source.at_most(header.data_offset, std::min(room, text_limit));
  const auto unlikeness = [&](std::int64_t blanks) {
    return std::min(
        unlikeness_to_links(source, header.data_offset + blanks, encoding, ByteOrder::big),
        unlikeness_to_links(source, header.data_offset + blanks, encoding, ByteOrder::little));
  };
  const auto last_newline = start.substr(0, start.find_first_not_of(" \t\r\n")).rfind('\n');
  const std::int64_t blanks =
      last_newline == npos ? 0 : static_cast<std::int64_t>(last_newline) + 1;
  return blanks > 0 && unlikeness(blanks) < unlikeness(0) ? blanks : 0;
}

std::string dimension_key(int axis) { return "DIMENSION_" + std::to_string(axis + 1); }

}  // namespace

bool is_reserved_nersc_key(const std::string& key) {
  constexpr std::array<std::string_view, 9> reserved{"DATATYPE",    "DIMENSION_1", "DIMENSION_2",
                                                     "DIMENSION_3", "DIMENSION_4", "FLOATING_POINT",
                                                     "CHECKSUM",    "PLAQUETTE",   "LINK_TRACE"};
  return std::find(reserved.begin(), reserved.end(), upper_case(key)) != reserved.end();
}

bool is_nersc(std::string_view start) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  start.remove_prefix(start.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  return upper_case(trimmed(start)).starts_with("BEGIN_HEADER");
}

Header parse_nersc(const Source& source) {
  const std::string text = header_text(source);
  Header header;
  FileInfo& info = header.info;
  header.data_offset = static_cast<std::int64_t>(text.size());
  Metadata fields = split_fields(text, info.metadata);
  for (int axis = 0; axis < 4; ++axis) {
    info.extents[axis] = parse_integer(dimension_key(axis), required(fields, dimension_key(axis)));
  }
  info.encoding.rows = parse_rows(required(fields, "DATATYPE"));
  fields.emplace("FLOATING_POINT", "IEEE32BIG");
  const bool order_is_named = parse_floating_point(info.encoding, fields.at("FLOATING_POINT"));
  if (fields.contains("CHECKSUM")) {
    info.checksum = Checksum{parse_hexadecimal("CHECKSUM", fields.at("CHECKSUM")), 0};
  }
  header.plaquette_tolerance = parse_mean(info.plaquette, fields, "PLAQUETTE");
  header.link_trace_tolerance = parse_mean(info.link_trace, fields, "LINK_TRACE");
  header.data_offset += blanks_after_header(header, source);
  check_length(header, source);
  // Bare IEEE32 is little-endian to Grid and big-endian to other codes.
  if (!order_is_named || !info.checksum) {
    info.encoding.byte_order = evident_byte_order(header, source);
  }
  return header;
}

Envelope compose_nersc(const FileInfo& info) {
  const Encoding& encoding = info.encoding;
  Metadata fields = info.metadata;
  // Optional in the format, but some readers insist on them.
  const auto unless_given = [&](const std::string& key, const char* value) {
    if (find_in_any_case(fields, key) == fields.end()) fields[key] = value;
  };
  unless_given("HDR_VERSION", "1.0");
  unless_given("STORAGE_FORMAT", "1.0");
  unless_given("SEQUENCE_NUMBER", "0");
  unless_given("CREATOR", "Lamina");
  for (int axis = 0; axis < 4; ++axis) {
    unless_given("BOUNDARY_" + std::to_string(axis + 1), "PERIODIC");
    fields[dimension_key(axis)] = std::to_string(info.extents[axis]);
  }
  fields["DATATYPE"] = encoding.rows == 3 ? "4D_SU3_GAUGE_3x3" : "4D_SU3_GAUGE";
  fields["FLOATING_POINT"] = "IEEE" + std::to_string(encoding.precision) +
                             (encoding.byte_order == ByteOrder::big ? "BIG" : "LITTLE");
  fields["CHECKSUM"] = hexadecimal(info.checksum.value_or(Checksum{})[0]);
  fields["PLAQUETTE"] = info.plaquette ? decimal(*info.plaquette) : "";
  fields["LINK_TRACE"] = info.link_trace ? decimal(*info.link_trace) : "";
  return {"BEGIN_HEADER\n" + compose_pairs(fields) + "END_HEADER\n", ""};
}

}  // namespace lamina::gauge::files
