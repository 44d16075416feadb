#pragma once

// Numbers in a stated byte order.

#include <bit>
#include <cstring>
#include <string>
#include <type_traits>

#include <lamina/gauge/file_info.hpp>

namespace lamina::gauge::files {

inline constexpr ByteOrder native_order =
    std::endian::native == std::endian::big ? ByteOrder::big : ByteOrder::little;

template <class T>
T reversed_bytes(T value) {
  if constexpr (sizeof(T) == 8) {
    return std::bit_cast<T>(__builtin_bswap64(std::bit_cast<std::uint64_t>(value)));
  } else if constexpr (sizeof(T) == 4) {
    return std::bit_cast<T>(__builtin_bswap32(std::bit_cast<std::uint32_t>(value)));
  } else {
    return std::bit_cast<T>(__builtin_bswap16(std::bit_cast<std::uint16_t>(value)));
  }
}

template <class T>
T load(const char* bytes, ByteOrder order) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return order == native_order ? value : reversed_bytes(value);
}

template <class T>
void store(char* bytes, T value, ByteOrder order) {
  const T stored = order == native_order ? value : reversed_bytes(value);
  std::memcpy(bytes, &stored, sizeof(T));
}

template <class T>
void append(std::string& bytes, T value, ByteOrder order) {
  bytes.resize(bytes.size() + sizeof(T));
  store(&bytes[bytes.size() - sizeof(T)], value, order);
}

}  // namespace lamina::gauge::files
