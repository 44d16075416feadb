#include "gauge/formats/lime.hpp"

#include "gauge/formats/bytes.hpp"
#include "gauge/formats/text.hpp"

namespace lamina::gauge::files {
namespace {

constexpr std::uint32_t lime_magic = 0x456789AB;
constexpr int record_header_bytes = 144;
constexpr int flags_offset = 6;
constexpr int length_offset = 8;
constexpr int type_offset = 16;

constexpr std::int64_t padded(std::int64_t length) { return (length + 7) / 8 * 8; }

}  // namespace

bool is_lime(std::string_view start) {
  return start.size() >= 4 && load<std::uint32_t>(start.data(), ByteOrder::big) == lime_magic;
}

void for_each_record(const Source& source, const std::function<void(const Record&)>& visit) {
  for (std::int64_t offset = 0; offset < source.size;) {
    const std::string bytes = source.at_most(offset, record_header_bytes);
    if (trimmed(bytes).empty() && source.size - offset <= text_limit &&
        trimmed(source.at_most(offset, text_limit)).empty()) {
      return;  // padding after the last record
    }
    if (bytes.size() < record_header_bytes) {
      throw FileFault("the file is cut off inside the LIME record header at byte " +
                      std::to_string(offset));
    }
    if (!is_lime(bytes)) {
      throw FileFault("the file is damaged: no LIME record starts at byte " +
                      std::to_string(offset));
    }
    Record record{std::string(trimmed(bytes.c_str() + type_offset)), offset + record_header_bytes};
    const auto length = load<std::uint64_t>(&bytes[length_offset], ByteOrder::big);
    if (length > static_cast<std::uint64_t>(source.size - record.offset)) {
      throw FileFault("the file is cut off: record " + excerpt(record.type) + " needs " +
                      std::to_string(length) + " bytes, and " +
                      std::to_string(source.size - record.offset) + " remain");
    }
    record.length = static_cast<std::int64_t>(length);
    record.ends_message = (load<std::uint16_t>(&bytes[flags_offset], ByteOrder::big) &
                           static_cast<std::uint16_t>(RecordFlags::last)) != 0;
    visit(record);
    offset = record.offset + padded(record.length);
  }
}

std::string record_header(std::string_view type, std::int64_t length, RecordFlags flags) {
  std::string bytes;
  append(bytes, lime_magic, ByteOrder::big);
  append(bytes, std::uint16_t{1}, ByteOrder::big);  // version
  append(bytes, static_cast<std::uint16_t>(flags), ByteOrder::big);
  append(bytes, length, ByteOrder::big);
  bytes.append(type).resize(record_header_bytes);
  return bytes;
}

std::string text_record(std::string_view type, const std::string& text, RecordFlags flags) {
  const auto length = static_cast<std::int64_t>(text.size());
  std::string bytes = record_header(type, length, flags) + text;
  bytes.resize(record_header_bytes + padded(length));
  return bytes;
}

}  // namespace lamina::gauge::files
