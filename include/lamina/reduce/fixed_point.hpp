#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#include <lamina/core/detail/ieee.hpp>
#include <lamina/core/detail/strided.hpp>

namespace lamina {

/// x·2³² in two's complement. Sums wrap modulo 2⁶⁴, so only their total has to fit.
struct FixedPoint {
  std::uint64_t bits;
};

/// Rounds to nearest. For NaN and |x| ≥ 2³¹ it returns false and leaves `fixed` alone.
[[nodiscard]] KOKKOS_INLINE_FUNCTION bool to_fixed_point(FixedPoint& fixed, const double& x) {
  if (detail::magnitude_bits(x) >= detail::magnitude_bits(0x1p31)) return false;
  fixed.bits = static_cast<std::uint64_t>(static_cast<std::int64_t>(Kokkos::nearbyint(x * 0x1p32)));
  return true;
}

/// Decodes one number.
template <class Real = double>
KOKKOS_INLINE_FUNCTION constexpr Real from_fixed_point(FixedPoint fixed) {
  static_assert(std::is_floating_point_v<Real>, "fixed point decodes to float or double");
  return static_cast<Real>(static_cast<std::int64_t>(fixed.bits)) * static_cast<Real>(0x1p-32);
}

namespace detail {

template <class Real, class Space>
void encode_fixed_point(const Space& exec, Strided<FixedPoint, 1> fixed, Strided<const Real, 1> x);
template <class Real, class Space>
void decode_fixed_point(const Space& exec, Strided<Real, 1> x, Strided<const FixedPoint, 1> fixed);

template <class X>
struct FixedPointReal {
  using type = element_t<X>;
  static_assert(std::is_same_v<type, float> || std::is_same_v<type, double>,
                "fixed point converts to and from arrays of float or double");
};

}  // namespace detail

/// Encodes an array. Throws, with `fixed` untouched, if any element does not fit; so it waits.
template <class Space, class Fixed, class X>
void to_fixed_point(const Space& exec, const Fixed& fixed, const X& x) {
  using Real = typename detail::FixedPointReal<X>::type;
  detail::encode_fixed_point(exec, detail::strided<Space, FixedPoint, 1>(fixed),
                             detail::strided<Space, const Real, 1>(x));
}

/// Decodes an array without waiting.
template <class Space, class X, class Fixed>
void from_fixed_point(const Space& exec, const X& x, const Fixed& fixed) {
  using Real = typename detail::FixedPointReal<X>::type;
  detail::decode_fixed_point(exec, detail::strided<Space, Real, 1>(x),
                             detail::strided<Space, const FixedPoint, 1>(fixed));
}

}  // namespace lamina
