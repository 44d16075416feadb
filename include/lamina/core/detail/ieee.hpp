// Lamina's headers are compiled with the user's flags. These stay right under -ffast-math, which
// lets a compiler regroup sums and assume that no number is NaN or infinite.
#pragma once

#include <Kokkos_Macros.hpp>
#include <cstdint>
#include <type_traits>

/// Opens a block whose sums must not be regrouped. Clang defines no macro that says if it would.
#if defined(__clang__) && !defined(__NVCC__)
#define LAMINA_KEEP_GROUPING _Pragma("clang fp reassociate(off)")
#else
#define LAMINA_KEEP_GROUPING
#endif

namespace lamina::detail {

/// `value`, rounded here and not merged with the arithmetic that follows.
template <class V>
KOKKOS_FORCEINLINE_FUNCTION V rounded_here(V value) {
#if defined(__FAST_MATH__) || (defined(__GCC_IEC_559) && __GCC_IEC_559 == 0)
  const volatile V stored = value;
  return stored;
#else
  return value;
#endif
}

template <class Real>
using bits_t = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;

/// The bits of |x|, for a float or a double. They sort as the magnitudes do, with NaN last.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION constexpr bits_t<Real> magnitude_bits(const Real& x) {
  return __builtin_bit_cast(bits_t<Real>, x) << 1U >> 1U;
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION constexpr bool is_finite(const Real& x) {
  return magnitude_bits(x) < (sizeof(Real) == 4 ? 0xFFULL << 23U : 0x7FFULL << 52U);
}

/// Whether `value` is still finite once it is rounded to Real.
template <class Real>
bool fits_in(double value) {
  return is_finite(static_cast<Real>(value));
}

}  // namespace lamina::detail
