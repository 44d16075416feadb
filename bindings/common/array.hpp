// A caller's array, whose type and place are known only at run time.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include <lamina/core.hpp>

namespace lamina::bindings {

using Exec = Kokkos::DefaultExecutionSpace;

enum class Type {
  none,
  float32,
  float64,
  complex64,
  complex128,
  int16,
  int32,
  int64,
  uint32,
  uint64,
  /// Only for the labels of walls.
  uint8
};

inline constexpr int most_axes = 5;

struct Array {
  void* data = nullptr;
  Type type = Type::none;
  int rank = 0;
  std::array<Index, most_axes> extent{};
  /// In bytes, of either sign.
  std::array<Index, most_axes> stride{};
  bool is_on_device = false;

  bool is_given() const { return type != Type::none; }
};

struct TypeFacts {
  const char* name;
  Index bytes;
};

constexpr TypeFacts facts_of(Type type) {
  constexpr std::array<TypeFacts, 11> facts{{{"left out", 0},
                                             {"float32", 4},
                                             {"float64", 8},
                                             {"complex64", 8},
                                             {"complex128", 16},
                                             {"int16", 2},
                                             {"int32", 4},
                                             {"int64", 8},
                                             {"uint32", 4},
                                             {"uint64", 8},
                                             {"uint8", 1}}};
  return facts[static_cast<int>(type)];
}

template <class T>
constexpr Type type_of() {
  if constexpr (is_complex_v<T>) {
    return sizeof(T) == 8 ? Type::complex64 : Type::complex128;
  } else if constexpr (std::is_floating_point_v<T>) {
    return sizeof(T) == 4 ? Type::float32 : Type::float64;
  } else if constexpr (std::is_signed_v<T>) {
    return sizeof(T) == 2 ? Type::int16 : (sizeof(T) == 4 ? Type::int32 : Type::int64);
  } else {
    return sizeof(T) == 1 ? Type::uint8 : (sizeof(T) == 4 ? Type::uint32 : Type::uint64);
  }
}

/// Complex numbers as reals, with one more axis of two, unless they are one contiguous row. Other
/// arrays stay as they are.
inline Array as_reals(Array array) {
  const bool is_complex = array.type == Type::complex64 || array.type == Type::complex128;
  if (!is_complex || array.rank == most_axes) return array;
  array.type = array.type == Type::complex64 ? Type::float32 : Type::float64;
  if (array.rank == 1 && array.stride[0] == 2 * facts_of(array.type).bytes)
    return {array.data,        array.type, 1, {2 * array.extent[0]}, {array.stride[0] / 2},
            array.is_on_device};
  array.extent[array.rank] = 2;
  array.stride[array.rank++] = facts_of(array.type).bytes;
  return array;
}

}  // namespace lamina::bindings
