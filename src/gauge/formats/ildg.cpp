// ILDG files, and the SciDAC gauge files that differ from them only in their record names.
#include <algorithm>

#include "gauge/formats/lime.hpp"
#include "gauge/formats/text.hpp"

namespace lamina::gauge::files {
namespace {

constexpr std::array<const char*, 4> extent_tags{"lx", "ly", "lz", "lt"};
constexpr const char* file_name_key = "ILDG_LFN";

/// The text after the first `<tag>`, or nothing. Real files hold XML that no parser accepts.
std::string_view tag_value(std::string_view xml, const std::string& tag) {
  for (const char after_name : {'>', ' '}) {
    const auto close = xml.find('>', xml.find('<' + tag + after_name));
    if (close != std::string_view::npos) {
      return trimmed(xml.substr(close + 1, xml.find('<', close) - close - 1));
    }
  }
  return {};
}

std::string element(const std::string& tag, const std::string& content) {
  return '<' + tag + '>' + content + "</" + tag + '>';
}

std::string document(const std::string& root) {
  return R"(<?xml version="1.0" encoding="UTF-8"?>)" + root;
}

/// The first gauge field of a file, and the text records that belong to it, by type.
struct Contents {
  std::optional<Record> links;
  std::map<std::string, std::string> text;
  bool ends_inside_message = false;
};

Contents scan(const Source& source) {
  constexpr std::array<std::string_view, 6> wanted{
      "ildg-format",     "scidac-private-file-xml", "scidac-private-record-xml",
      "scidac-checksum", "ildg-data-lfn",           "lamina-metadata"};
  Contents contents;
  bool past_the_field = false;
  for_each_record(source, [&](const Record& record) {
    contents.ends_inside_message = !record.ends_message;
    const bool is_ildg = record.type == "ildg-binary-data";
    if (is_ildg || record.type == "scidac-binary-data") {
      const bool displaces = is_ildg && contents.links && contents.links->type != record.type;
      past_the_field = contents.links && !displaces;
      if (displaces) {
        contents.text.erase("scidac-checksum");
        contents.text.erase("scidac-private-record-xml");
      }
      if (!past_the_field) {
        contents.links = record;
      }
    } else if (std::find(wanted.begin(), wanted.end(), record.type) != wanted.end() &&
               (!past_the_field || record.type != "scidac-checksum")) {
      contents.text.emplace(record.type,
                            source.at_most(record.offset, std::min(record.length, text_limit)));
    }
  });
  return contents;
}

Extents parse_extents(Contents& contents, const Extents& expected) {
  const std::string& format = contents.text["ildg-format"];
  Extents extents{};
  if (std::all_of(extent_tags.begin(), extent_tags.end(),
                  [&](const char* tag) { return !tag_value(format, tag).empty(); })) {
    for (int axis = 0; axis < 4; ++axis) {
      extents[axis] = parse_integer(extent_tags[axis], tag_value(format, extent_tags[axis]));
    }
    return extents;
  }
  if (auto list = tag_value(contents.text["scidac-private-file-xml"], "dims"); !list.empty()) {
    for (int& extent : extents) {
      const std::string_view word = list.substr(0, list.find_first_of(" \t\r\n"));
      extent = parse_integer("an entry of dims", word);
      list = trimmed(list.substr(word.size()));
    }
    return extents;
  }
  if (expected == Extents{}) {
    throw FileFault(
        "the file has no ildg-format record that gives its dimensions: pass them in "
        "options.extents");
  }
  return expected;
}

/// Refuses a field that calls itself something other than SU(3) links.
void check_field(Contents& contents, bool is_ildg) {
  const std::string_view field = tag_value(contents.text["ildg-format"], "field");
  if (!field.empty() && upper_case(field) != "SU3GAUGE") {
    throw FileFault("field = " + excerpt(field) + " is not su3gauge");
  }
  const std::string& record = contents.text["scidac-private-record-xml"];
  const std::string_view type = tag_value(record, "datatype");
  // Codes name the type as they like (QUDA's is QUDA_FNc3_GaugeField), but links come in fours.
  if (!is_ildg && upper_case(type).find("MATRIX") == std::string::npos &&
      tag_value(record, "datacount") != "4") {
    throw FileFault("the SciDAC datatype " + excerpt(type) + " is not four colour matrices a site");
  }
}

/// The record's length settles whatever the XML leaves open: each encoding has its own site size.
Encoding parse_encoding(const std::string& format, const Record& links, const Extents& extents) {
  const auto stated = [&](const char* tag) {
    const std::string_view text = tag_value(format, tag);
    return text.empty() ? 0 : parse_integer(tag, text);
  };
  const int precision = stated("precision");
  const int rows = stated("rows");
  for (const Encoding encoding : {Encoding{Format::ildg, 64, 3}, Encoding{Format::ildg, 32, 3},
                                  Encoding{Format::ildg, 64, 2}, Encoding{Format::ildg, 32, 2}}) {
    if ((precision == 0 || precision == encoding.precision) &&
        (rows == 0 ? 3 : rows) == encoding.rows &&
        links.length == site_count(extents) * site_bytes(encoding)) {
      return encoding;
    }
  }
  throw FileFault("the " + std::to_string(links.length) + " bytes of record " + links.type +
                  " do not match dimensions " + describe(extents) + " with " +
                  (precision == 0 ? "32- or 64-bit reals"
                                  : describe({Format::ildg, precision, rows == 0 ? 3 : rows})));
}

std::string format_xml(const FileInfo& info) {
  const bool reduced = info.encoding.rows == 2;
  std::string xml = R"(<ildgFormat xmlns="http://www.lqcd.org/ildg">)" +
                    element("version", reduced ? "1.2" : "1.0") + element("field", "su3gauge") +
                    (reduced ? element("rows", "2") : "") +
                    element("precision", std::to_string(info.encoding.precision));
  for (int axis = 0; axis < 4; ++axis) {
    xml += element(extent_tags[axis], std::to_string(info.extents[axis]));
  }
  return document(xml + "</ildgFormat>");
}

/// The records with which QIO, and so Chroma and MILC, expects a file and a field to start.
std::string scidac_preamble(const FileInfo& info) {
  std::string dims = describe(info.extents);
  std::replace(dims.begin(), dims.end(), 'x', ' ');
  const std::string letter = info.encoding.precision == 64 ? "D" : "F";
  const std::string file = element("version", "1.1") + element("spacetime", "4") +
                           element("dims", dims + " ") + element("volfmt", "0");
  const std::string field =
      element("version", "1.1") + element("date", time_stamp() + " UTC") +
      element("recordtype", "0") + element("datatype", "QDP_" + letter + "3_ColorMatrix") +
      element("precision", letter) + element("colors", "3") + element("spins", "1") +
      element("typesize", std::to_string(site_bytes(info.encoding) / 4)) +
      element("datacount", "4");
  const std::string title = document(element("info", "SU(3) gauge field written by Lamina"));
  return text_record("scidac-private-file-xml", document(element("scidacFile", file)),
                     RecordFlags::first) +
         text_record("scidac-file-xml", title, RecordFlags::last) +
         text_record("scidac-private-record-xml", document(element("scidacRecord", field)),
                     RecordFlags::first) +
         text_record("scidac-record-xml", title, RecordFlags::inside);
}

}  // namespace

Header parse_ildg(const Source& source, const Extents& expected) {
  Contents contents = scan(source);
  if (!contents.links) {
    throw FileFault("the file is cut off or holds no links: it has no ildg-binary-data record");
  }
  const Record links = *contents.links;
  check_field(contents, links.type == "ildg-binary-data");
  Header header;
  FileInfo& info = header.info;
  header.data_offset = links.offset;
  header.ends_inside_message = contents.ends_inside_message;
  info.extents = parse_extents(contents, expected);
  info.encoding = parse_encoding(contents.text["ildg-format"], links, info.extents);
  // The checksum covers the bytes as stored, so it would not expose a little-endian writer.
  info.encoding.byte_order = evident_byte_order(header, source);
  if (contents.text.contains("scidac-checksum")) {
    const std::string& xml = contents.text["scidac-checksum"];
    info.checksum = Checksum{parse_hexadecimal("suma", tag_value(xml, "suma")),
                             parse_hexadecimal("sumb", tag_value(xml, "sumb"))};
  }
  const auto pairs = parse_pairs(contents.text["lamina-metadata"]);
  info.metadata.insert(pairs.begin(), pairs.end());
  if (const auto name = trimmed(contents.text["ildg-data-lfn"]); !name.empty()) {
    info.metadata[file_name_key] = name;
  }
  return header;
}

Envelope compose_ildg(const FileInfo& info) {
  Metadata metadata = info.metadata;
  const auto name = metadata.extract(file_name_key);
  const Checksum sums = info.checksum.value_or(Checksum{});
  const std::string checksum = element("version", "1.0") + element("suma", hexadecimal(sums[0])) +
                               element("sumb", hexadecimal(sums[1]));
  const std::int64_t length = site_count(info.extents) * site_bytes(info.encoding);
  // Before the links, so that no cut can lose the metadata alone.
  const std::string metadata_record =
      metadata.empty()
          ? ""
          : text_record("lamina-metadata", compose_pairs(metadata), RecordFlags::inside);
  return {scidac_preamble(info) +
              text_record("ildg-format", format_xml(info), RecordFlags::inside) +
              text_record("ildg-data-lfn", name ? name.mapped() : "lfn://", RecordFlags::inside) +
              metadata_record + record_header("ildg-binary-data", length, RecordFlags::inside),
          text_record("scidac-checksum", document(element("scidacChecksum", checksum)),
                      RecordFlags::last)};
}

}  // namespace lamina::gauge::files
