// MILC's version 5 format: a binary header, an optional site list, two checksums, then the links.
#include "gauge/formats/bytes.hpp"
#include "gauge/formats/header.hpp"
#include "gauge/formats/text.hpp"

namespace lamina::gauge::files {
namespace {

constexpr std::uint32_t milc_magic = 20103;
constexpr int stamp_bytes = 64;
constexpr int order_offset = 20 + stamp_bytes;
constexpr int checksum_offset = order_offset + 4;
constexpr int milc_header_bytes = checksum_offset + 8;

Checksum load_pair(const std::string& bytes, ByteOrder order) {
  return {load<std::uint32_t>(bytes.data(), order), load<std::uint32_t>(&bytes[4], order)};
}

}  // namespace

bool is_milc(std::string_view start) {
  return start.size() >= 4 && (load<std::uint32_t>(start.data(), ByteOrder::big) == milc_magic ||
                               load<std::uint32_t>(start.data(), ByteOrder::little) == milc_magic);
}

Header parse_milc(const Source& source) {
  const std::string bytes = source.at_most(0, milc_header_bytes);
  if (bytes.size() < milc_header_bytes) {
    throw FileFault("the file is cut off inside its header, after " + std::to_string(bytes.size()) +
                    " bytes");
  }
  const bool big = load<std::uint32_t>(bytes.data(), ByteOrder::big) == milc_magic;
  const ByteOrder order = big ? ByteOrder::big : ByteOrder::little;
  Header header;
  FileInfo& info = header.info;
  info.encoding = {Format::milc, 32, 3, order};
  for (int axis = 0; axis < 4; ++axis) {
    info.extents[axis] = load<std::int32_t>(&bytes[4 + 4 * axis], order);
  }
  header.data_offset = milc_header_bytes;
  Checksum sums = load_pair(bytes.substr(checksum_offset), order);
  if (load<std::int32_t>(&bytes[order_offset], order) != 0) {
    const std::int64_t sites = site_count(info.extents);
    info.has_site_list = true;
    header.data_offset += 4 * sites;
    // MILC puts the list before the sums; two distinct site numbers tell that from the reverse.
    const bool list_first = sums[0] < sites && sums[1] < sites && sums[0] != sums[1];
    header.site_list_offset = list_first ? checksum_offset : milc_header_bytes;
    if (list_first && header.data_offset <= source.size) {
      sums = load_pair(source.at_most(header.data_offset - 8, 8), order);
    }
  }
  if (sums != Checksum{}) {  // writers that compute no sums store zeros
    info.checksum = sums;
  }
  check_length(header, source);
  return header;
}

Envelope compose_milc(const FileInfo& info) {
  const ByteOrder order = info.encoding.byte_order;
  std::string head;
  append(head, milc_magic, order);
  for (const std::int32_t extent : info.extents) {
    append(head, extent, order);
  }
  head.append(time_stamp()).resize(order_offset);
  append(head, std::int32_t{0}, order);  // lexicographic: no site list
  for (const std::uint32_t sum : info.checksum.value_or(Checksum{})) {
    append(head, sum, order);
  }
  return {head, ""};
}

}  // namespace lamina::gauge::files
