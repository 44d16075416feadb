// Refuses arguments that differ between ranks. They would give a wrong shared result, or messages
// that nobody receives.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iosfwd>
#include <ranges>
#include <span>
#include <string_view>
#include <type_traits>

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
  /// A number, an enumerator, or a range or optional of such things.
  template <class T>
  Digest& add(const T& value) {
    if constexpr (std::ranges::sized_range<T>) {
      add(std::ranges::size(value));
      for (const auto& element : value) add(element);
    } else if constexpr (std::is_scalar_v<T>) {
      const T plain = value == T{} ? T{} : value;  // -0.0 has other bytes than 0.0
      add_bytes(std::as_bytes(std::span(&plain, 1)));
    } else {
      add(value.has_value());
      if (value) add(*value);
    }
    return *this;
  }

  bool operator==(const Digest&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const Digest& digest);

 private:
  void add_bytes(std::span<const std::byte> bytes);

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
