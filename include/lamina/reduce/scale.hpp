#pragma once

#include <type_traits>

#include <lamina/reduce/detail/elements.hpp>

namespace lamina {
namespace detail {

template <class Stored, class Factor, class Space>
void scale(const Space& exec, const Strided<Stored, 1>& x, Factor factor);

}  // namespace detail

/// x_i ← factor·x_i, without waiting. A true multiply: 0·NaN stays NaN, and integers wrap. The
/// factor is first rounded to the precision of x.
template <class Space, class X, class Factor>
void scale(const Space& exec, const X& x, Factor factor) {
  using T = detail::element_t<X>;
  const auto array = detail::strided<Space, T, 1>(x);
  static_assert(!detail::is_fixed_point_v<T>, "fixed point cannot be scaled");
  if constexpr (detail::is_integer_v<T>) {
    static_assert(std::is_integral_v<Factor>, "integers are scaled by an integer");
    using Bits = std::make_unsigned_t<detail::stored_t<T>>;
    detail::scale(exec, detail::stored_as<Bits>(array), static_cast<Bits>(factor));
  } else {
    static_assert(is_complex_v<T> || !is_complex_v<Factor>, "real numbers are scaled by a real");
    using Rounded = std::conditional_t<is_complex_v<Factor>, T, real_t<detail::stored_t<T>>>;
    detail::scale(exec, array, static_cast<Rounded>(factor));
  }
}

}  // namespace lamina
