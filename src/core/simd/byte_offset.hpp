#pragma once

#include <type_traits>

#include <lamina/core/index.hpp>

namespace lamina::detail {

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T* bytes_after(T* pointer, Index bytes) {
  using Byte = std::conditional_t<std::is_const_v<T>, const char, char>;
  return reinterpret_cast<T*>(reinterpret_cast<Byte*>(pointer) + bytes);
}

}  // namespace lamina::detail
