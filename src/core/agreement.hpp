// Refuses arguments that differ between ranks. They would give a wrong shared result, or messages
// that nobody receives.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iosfwd>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include <lamina/core/communicator.hpp>
#include <lamina/core/error.hpp>

namespace lamina::detail {

/// An argument's name, and its value on this rank as plain data.
template <class T>
struct Setting {
  std::string_view argument;
  T value;
};

template <class T>
Setting(std::string_view, T) -> Setting<T>;

/// Stands in a Setting for lists of numbers of any length.
class Digest {
 public:
  template <class T>
  Digest& add(const std::vector<T>& numbers) {
    add(numbers.size());
    return add_bytes(std::as_bytes(std::span(numbers)));
  }
  template <class T>
  Digest& add(const std::optional<T>& number) {
    return add(number.has_value()).add(number.value_or(T{}));
  }
  /// A number, or a gapless aggregate of numbers.
  template <class T>
  Digest& add(const T& number) {
    return add_bytes(std::as_bytes(std::span(&number, 1)));
  }

  bool operator==(const Digest&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const Digest& digest);

 private:
  Digest& add_bytes(std::span<const std::byte> bytes);

  std::uint32_t checksum_ = 0;
};

/// Collective, in one exchange: throws on every rank unless all pass the same settings.
template <class... T>
void require_same(const Communicator& ranks, std::string_view function,
                  const Setting<T>&... settings) {
  static_assert((std::is_trivially_copyable_v<T> && ...));
  if (ranks.size() == 1) return;
  std::array<std::byte, (sizeof(T) + ...)> own{};
  std::size_t at = 0;
  ((std::memcpy(&own[at], &settings.value, sizeof(T)), at += sizeof(T)), ...);
  const auto all = ranks.gather(own);

  const auto compare = [&]<class Value>(const Setting<Value>& setting) {
    const auto value_on = [&](std::size_t rank) {
      Value value = setting.value;
      std::memcpy(&value, &all[rank][at], sizeof(Value));
      return value;
    };
    for (std::size_t rank = 1; rank < all.size(); ++rank) {
      require(value_on(rank) == value_on(0), function, setting.argument, value_on(rank), "on rank ",
              rank, " differs from rank 0's ", value_on(0));
    }
    at += sizeof(Value);
  };
  at = 0;
  (compare(settings), ...);
}

}  // namespace lamina::detail
