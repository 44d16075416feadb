#pragma once

#include <Kokkos_Macros.hpp>
#include <cstdint>

namespace lamina::detail {

inline constexpr int wide_bytes = 16;

/// Consecutive elements that a GPU thread moves with one instruction.
template <class T, int Count = wide_bytes / sizeof(T)>
struct alignas(sizeof(T) * Count) Wide {
  T element[Count];
};

inline bool is_aligned(const void* address, int bytes = wide_bytes) {
  return reinterpret_cast<std::uintptr_t>(address) % bytes == 0;
}

/// The address must be aligned to the size of the result.
template <int Count, class T>
KOKKOS_FORCEINLINE_FUNCTION Wide<T, Count> load_wide(const T* from) {
  return *reinterpret_cast<const Wide<T, Count>*>(from);
}

/// A wide load of data that the kernel reads once and never writes. It skips the first-level cache
/// and fetches ahead, which is worth 1 to 2% of memory speed on an H100.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Wide<T> load_streaming(const T* from) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  std::uint32_t words[4];
  asm("ld.global.nc.L1::no_allocate.L2::256B.v4.u32 {%0, %1, %2, %3}, [%4];"
      : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
      : "l"(from));
  Wide<T> values;
  memcpy(static_cast<void*>(&values), words, sizeof(values));
  return values;
#else
  return load_wide<wide_bytes / sizeof(T)>(from);
#endif
}

/// Of data that the kernel never writes. A GPU may then start the load before earlier stores.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T load_constant(const T* from) {
#ifdef __CUDA_ARCH__
  return __ldg(from);
#else
  return *from;
#endif
}

template <int Count, class T>
KOKKOS_FORCEINLINE_FUNCTION void store_wide(T* to, const Wide<T, Count>& value) {
  *reinterpret_cast<Wide<T, Count>*>(to) = value;
}

}  // namespace lamina::detail
