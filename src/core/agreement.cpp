#include "core/agreement.hpp"

#include <zlib.h>

#include <ostream>

namespace lamina::detail {

void Digest::add_bytes(std::span<const std::byte> bytes) {
  checksum_ = crc32_z(checksum_, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::ostream& operator<<(std::ostream& out, const Digest& digest) {
  return out << "checksum " << digest.checksum_;
}

}  // namespace lamina::detail
