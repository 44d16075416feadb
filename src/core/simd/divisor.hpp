#pragma once

#include <Kokkos_Macros.hpp>
#include <bit>
#include <cstdint>

namespace lamina::detail {

/// Divides numbers in [0, 2^31) by a constant with one multiplication, as GPUs have no divider.
class Divisor {
 public:
  Divisor() = default;
  /// A divisor below 1, as in an empty loop, counts as 1.
  explicit Divisor(int divisor)
      : value_(divisor < 1 ? 1 : divisor),
        shift_(std::bit_width(static_cast<std::uint32_t>(value_ - 1))),
        factor_((((std::uint64_t{1} << shift_) - value_) << 32) / value_ + 1) {}

  KOKKOS_FORCEINLINE_FUNCTION int value() const { return value_; }

  KOKKOS_FORCEINLINE_FUNCTION int quotient(int dividend) const {
    const auto n = static_cast<std::uint32_t>(dividend);
    const auto high = static_cast<std::uint32_t>(std::uint64_t{n} * factor_ >> 32);
    return static_cast<int>((high + n) >> shift_);
  }

 private:
  int value_ = 1;
  std::uint32_t shift_ = 0;
  std::uint32_t factor_ = 1;
};

}  // namespace lamina::detail
