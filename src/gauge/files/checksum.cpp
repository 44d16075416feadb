#include "gauge/files/checksum.hpp"

#include <zlib.h>

#include "gauge/formats/bytes.hpp"
#include "gauge/formats/header.hpp"

namespace lamina::gauge::files {
namespace {

constexpr int milc_words = 72;

std::uint32_t word(const char* bytes, std::ptrdiff_t index, ByteOrder order) {
  return load<std::uint32_t>(bytes + 4 * index, order);
}

/// The XOR of rotl(w_i, i mod Period) over a site's words. The table lets the loop vectorise.
template <int Period>
std::uint32_t rotated_words(const char* bytes, std::int64_t position, ByteOrder order) {
  static constexpr auto rotations = [] {
    std::array<std::uint32_t, milc_words + Period> table{};
    for (std::uint32_t i = 0; i < table.size(); ++i) {
      table[i] = i % Period;
    }
    return table;
  }();
  // Unsigned: a damaged site list leaves a negative position, and the file is refused afterwards.
  const auto first_word = static_cast<std::uint64_t>(position) * milc_words;
  const std::uint32_t* const rotation = &rotations[first_word % Period];
  std::uint32_t sum = 0;
  for (int i = 0; i < milc_words; ++i) {
    const std::uint32_t value = word(bytes, i, order);
    sum ^= (value << rotation[i]) | (value >> 1U >> (31 - rotation[i]));
  }
  return sum;
}

}  // namespace

Checksum site_checksum(const Encoding& encoding, const char* bytes, std::int64_t position) {
  const ByteOrder order = encoding.byte_order;
  const int size = site_bytes(encoding);
  if (encoding.format == Format::openqcd) return {};
  if (encoding.format == Format::milc) {
    return {rotated_words<29>(bytes, position, order), rotated_words<31>(bytes, position, order)};
  }
  if (encoding.format == Format::ildg) {
    const auto crc =
        static_cast<std::uint32_t>(crc32(0, reinterpret_cast<const Bytef*>(bytes), size));
    return {std::rotl(crc, static_cast<int>(position % 29)),
            std::rotl(crc, static_cast<int>(position % 31))};
  }
  std::uint32_t sum = 0;
  for (int i = 0; i < size / 4; ++i) {
    sum += word(bytes, i, order);
  }
  return {sum, 0};
}

}  // namespace lamina::gauge::files
