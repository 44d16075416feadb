#pragma once

#include <Kokkos_Macros.hpp>
#include <Kokkos_MathematicalFunctions.hpp>
#include <type_traits>
#include <utility>

// These compile each kernel for the device too, where there are no vector types or CPU intrinsics.
#if defined(__CUDACC__) || defined(__HIPCC__) || defined(SYCL_LANGUAGE_VERSION)
#define LAMINA_DEVICE_COMPILER
#endif

// Element mathematics is templated on a value type V: a scalar for one GPU thread, or a Pack that
// holds one element in each CPU lane. Arithmetic, comparisons and ?: work on both, and a scalar
// of type Lane<V> mixes with either.
namespace lamina::detail {

template <class T, int Width>
struct PackOf {
  typedef T type __attribute__((vector_size(sizeof(T) * Width)));
};
template <class T>
struct PackOf<T, 1> {
  using type = T;
};

template <class T, int Width>
using Pack = typename PackOf<T, Width>::type;

template <class V>
struct LaneOf {
  using type = V;
};
template <class V>
requires requires(V pack) { pack[0]; }
struct LaneOf<V> {
  using type = std::remove_cvref_t<decltype(std::declval<V>()[0])>;
};

/// The scalar type in each lane of V.
template <class V>
using Lane = typename LaneOf<V>::type;

template <class V>
inline constexpr int width_v = sizeof(V) / sizeof(Lane<V>);  // NOLINT(bugprone-sizeof-expression)

template <class V>
KOKKOS_FORCEINLINE_FUNCTION V broadcast(Lane<V> x) {
  if constexpr (width_v<V> == 1) {
    return x;
  } else {
    return x - V{};  // a subtraction keeps -0
  }
}

template <class V>
KOKKOS_FORCEINLINE_FUNCTION Lane<V> get_lane(const V& pack, [[maybe_unused]] int lane) {
  if constexpr (width_v<V> == 1) {
    return pack;
  } else {
    return pack[lane];
  }
}

template <class V>
KOKKOS_FORCEINLINE_FUNCTION void set_lane(V& pack, [[maybe_unused]] int lane, Lane<V> x) {
  if constexpr (width_v<V> == 1) {
    pack = x;
  } else {
    pack[lane] = x;
  }
}

/// a * b + c in each lane, rounded once if the hardware can. Unlike the plain expression, it leaves
/// the compiler no choice of which products to fuse, and so gives the same bits in every kernel.
template <class V>
KOKKOS_FORCEINLINE_FUNCTION V fused(V a, const V& b, const V& c) {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__FMA__) || \
    defined(__FP_FAST_FMA) || defined(__ARM_FEATURE_FMA)
  for (int l = 0; l < width_v<V>; ++l)
    set_lane(a, l, Kokkos::fma(get_lane(a, l), get_lane(b, l), get_lane(c, l)));
  return a;
#else
  return a * b + c;
#endif
}

/// Reads consecutive scalars from an address of any alignment.
template <class V>
KOKKOS_FORCEINLINE_FUNCTION V load_pack(const Lane<V>* from) {
  if constexpr (width_v<V> == 1) {
    return *from;
  } else {
    V pack;
    __builtin_memcpy(&pack, from, sizeof(V));
    return pack;
  }
}

template <class V>
KOKKOS_FORCEINLINE_FUNCTION void store_pack(Lane<V>* to, const V& pack) {
  if constexpr (width_v<V> == 1) {
    *to = pack;
  } else {
    __builtin_memcpy(to, &pack, sizeof(V));
  }
}

}  // namespace lamina::detail

/// Unrolls the next loop fully, so that the small arrays it indexes stay in registers.
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define LAMINA_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define LAMINA_UNROLL
#else
#define LAMINA_UNROLL _Pragma("GCC unroll 64")
#endif
