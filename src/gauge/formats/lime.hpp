#pragma once

// LIME, the container of ILDG and SciDAC files: a sequence of typed records.

#include "gauge/formats/header.hpp"

namespace lamina::gauge::files {

struct Record {
  std::string type;
  std::int64_t offset = 0;  ///< of the payload
  std::int64_t length = 0;
  bool ends_message = false;
};

/// Visits every record in order. Refuses a file that ends inside one.
void for_each_record(const Source& source, const std::function<void(const Record&)>& visit);

/// A record's place in its message.
enum class RecordFlags : std::uint16_t { inside = 0, last = 0x4000, first = 0x8000 };

std::string record_header(std::string_view type, std::int64_t length, RecordFlags flags);
/// Header, payload and padding.
std::string text_record(std::string_view type, const std::string& text, RecordFlags flags);

}  // namespace lamina::gauge::files
