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

template <int Count, class T>
KOKKOS_FORCEINLINE_FUNCTION void store_wide(T* to, const Wide<T, Count>& value) {
  *reinterpret_cast<Wide<T, Count>*>(to) = value;
}

}  // namespace lamina::detail
