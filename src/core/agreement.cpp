#include "core/agreement.hpp"

#include <zlib.h>

#include <ostream>

namespace lamina::detail {

Digest& Digest::add_bytes(std::span<const std::byte> bytes) {
  // zlib would take the null pointer of an empty list for a request to start afresh.
  if (bytes.empty()) return *this;
  checksum_ = crc32_z(checksum_, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  return *this;
}

std::ostream& operator<<(std::ostream& out, const Digest& digest) {
  return out << "a list with the checksum " << digest.checksum_;
}

}  // namespace lamina::detail
