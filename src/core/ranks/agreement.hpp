// The ranks of a collective call check its arguments together. An error on one rank alone would
// leave the others waiting, and arguments that differ would give a wrong shared result.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <iosfwd>
#include <new>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <lamina/core/communicator.hpp>
#include <lamina/core/decomposition.hpp>
#include <lamina/core/error.hpp>

namespace lamina::detail {

/// A checksum of numbers and lists of any length.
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

  std::uint32_t checksum() const { return checksum_; }

 private:
  void add_bytes(std::span<const std::byte> bytes);

  std::uint32_t checksum_ = 0;
};

/// The arguments of one call that every rank must pass alike. On one rank it keeps nothing.
class SharedArguments {
 public:
  explicit SharedArguments(const Communicator& ranks) : is_compared_(ranks.size() > 1) {}

  /// `argument` is a literal.
  template <class T>
  void add(std::string_view argument, const T& value) {
    if (!is_compared_) return;
    digest_.add(value);
    arguments_.push_back({argument, [value](std::ostream& out) { print(out, value); }});
  }

  /// For what is too long to print: fill(digest) adds its parts.
  template <class Fill>
  void add_digest(std::string_view argument, const Fill& fill) {
    if (!is_compared_) return;
    Digest digest;
    fill(digest);
    add(argument, "checksum " + std::to_string(digest.checksum()));
  }

  std::uint32_t checksum() const { return digest_.checksum(); }
  /// A line with the name of each argument, then one with its value.
  std::string describe() const;

 private:
  struct Argument {
    std::string_view name;
    std::function<void(std::ostream&)> print_value;
  };

  bool is_compared_;
  Digest digest_;
  std::vector<Argument> arguments_;
};

template <int Dimensions>
void add_to(SharedArguments& shared, const Decomposition<Dimensions>& blocks) {
  std::array<bool, Dimensions> has_halo{};
  for (int axis = 0; axis < Dimensions; ++axis) has_halo[axis] = blocks.is_exchanged(axis);
  shared.add("size", blocks.size());
  shared.add("distribution.grid", blocks.grid());
  shared.add("the axes with a halo", has_halo);
}

/// Any exception as an Error of the fitting kind.
Error as_error(std::string_view function, const std::exception_ptr& failure);

void agree_across_ranks(const Communicator& ranks, std::string_view function,
                        const std::function<void(SharedArguments&)>& check);

/// Runs check(shared) or check(), which must not communicate. Throws on every rank if it throws on
/// any, or if what it adds to `shared` differs between them. All is well in one collective.
template <class Check>
void agree(const Communicator& ranks, std::string_view function, const Check& check) {
  if constexpr (std::is_invocable_v<Check>) {
    agree(ranks, function, [&](SharedArguments& /*shared*/) { check(); });
  } else if (ranks.size() == 1) {
    SharedArguments shared(ranks);
    try {
      check(shared);
    } catch (const std::bad_alloc&) {
      throw as_error(function, std::current_exception());
    }
  } else {
    agree_across_ranks(ranks, function, std::cref(check));
  }
}

}  // namespace lamina::detail
