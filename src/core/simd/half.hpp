// IEEE binary16 as a storage format. Kokkos's half_t is a float on CPUs, so it serves devices only.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <type_traits>

#include <lamina/core/detail/pack.hpp>

#if defined(__F16C__) && !defined(LAMINA_DEVICE_COMPILER)
#include <immintrin.h>
#define LAMINA_HAS_HALF_CONVERSIONS
#endif

namespace lamina::detail {

/// The bits of a binary16 number.
using Half = std::uint16_t;

template <class Device = Kokkos::Experimental::half_t>
KOKKOS_FORCEINLINE_FUNCTION float from_half(Half half) {
  if constexpr (sizeof(Device) == sizeof(Half)) {
    return static_cast<float>(Kokkos::bit_cast<Device>(half));
  } else {
    const std::uint32_t shifted = (half & 0x7FFFU) << 13;
    const bool is_finite = (half & 0x7C00U) != 0x7C00U;
    const float magnitude = is_finite ? Kokkos::bit_cast<float>(shifted) * 0x1p112F
                                      : Kokkos::bit_cast<float>(shifted | 0x7F800000U);
    return (half & 0x8000U) != 0 ? -magnitude : magnitude;
  }
}

/// Rounds to nearest, ties to even.
template <class Device = Kokkos::Experimental::half_t>
KOKKOS_FORCEINLINE_FUNCTION Half to_half(float value) {
  if constexpr (sizeof(Device) == sizeof(Half)) {
    return Kokkos::bit_cast<Half>(Device(value));
  } else {
    const auto bits = Kokkos::bit_cast<std::uint32_t>(value);
    const std::uint32_t magnitude = bits & 0x7FFFFFFFU;
    std::uint32_t half = (magnitude - 0x38000000U + 0xFFFU + (magnitude >> 13 & 1U)) >> 13;
    // Below 2^-14, adding 0.5 leaves the rounded subnormal in the low bits.
    if (magnitude < 0x38800000U) half = Kokkos::bit_cast<std::uint32_t>(Kokkos::abs(value) + 0.5F);
    if (magnitude >= 0x47800000U) half = magnitude > 0x7F800000U ? 0x7E00U : 0x7C00U;
    return static_cast<Half>(half | (bits >> 16 & 0x8000U));
  }
}

/// Stored lanes as numbers: a conversion from Half, and otherwise nothing.
template <class Value, class Stored>
KOKKOS_FORCEINLINE_FUNCTION Value widen(const Stored& stored) {
  if constexpr (std::is_same_v<Value, Stored>) {
    return stored;
#ifdef LAMINA_HAS_HALF_CONVERSIONS
  } else if constexpr (width_v<Value> == 16) {
    return _mm512_maskz_cvtph_ps(0xFFFF, reinterpret_cast<__m256i>(stored));
  } else if constexpr (width_v<Value> == 8) {
    return _mm256_cvtph_ps(reinterpret_cast<__m128i>(stored));
#endif
  } else {
    Value value{};
    for (int l = 0; l < width_v<Value>; ++l) set_lane(value, l, from_half(get_lane(stored, l)));
    return value;
  }
}

template <class Stored, class Value>
KOKKOS_FORCEINLINE_FUNCTION Stored narrow(const Value& value) {
  if constexpr (std::is_same_v<Value, Stored>) {
    return value;
#ifdef LAMINA_HAS_HALF_CONVERSIONS
  } else if constexpr (width_v<Value> == 16) {
    return reinterpret_cast<Stored>(
        _mm512_maskz_cvtps_ph(0xFFFF, value, _MM_FROUND_TO_NEAREST_INT));
  } else if constexpr (width_v<Value> == 8) {
    return reinterpret_cast<Stored>(_mm256_cvtps_ph(value, _MM_FROUND_TO_NEAREST_INT));
#endif
  } else {
    Stored stored{};
    for (int l = 0; l < width_v<Value>; ++l) set_lane(stored, l, to_half(get_lane(value, l)));
    return stored;
  }
}

}  // namespace lamina::detail
