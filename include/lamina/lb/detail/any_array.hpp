#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <lamina/core/detail/strided.hpp>

namespace lamina::lb::detail {

using namespace lamina::detail;

/// A View whose element type is known only at run time, so that one kernel serves them all.
template <int Rank>
struct AnyArray {
  void* data = nullptr;
  /// Of an element. 0 if the array is left out.
  int bytes = 0;
  Kokkos::Array<Index, Rank> extent{};
  Kokkos::Array<Index, Rank> stride{};

  KOKKOS_FORCEINLINE_FUNCTION bool is_given() const { return bytes != 0; }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Strided<T, Rank> as() const {
    return {static_cast<T*>(data), extent, stride};
  }
};

template <class Space, int Rank, bool IsOutput, class View>
AnyArray<Rank> any_array(const View& view) {
  using T = element_t<View>;
  const auto array = strided<Space, std::conditional_t<IsOutput, T, const T>, Rank>(view);
  return {const_cast<T*>(array.data), sizeof(T), array.extent, array.stride};
}

template <class Space, int Rank, bool IsOutput = false, class View>
AnyArray<Rank> reals(const View& view) {
  static_assert(std::is_same_v<element_t<View>, float> || std::is_same_v<element_t<View>, double>,
                "this View must hold float or double");
  return any_array<Space, Rank, IsOutput>(view);
}

template <class Space, int Rank, bool IsOutput = false, class View>
AnyArray<Rank> integers(const View& view) {
  using T = element_t<View>;
  static_assert(std::is_integral_v<T> && (sizeof(T) > 1 || std::is_unsigned_v<T>),
                "this View must hold integers, such as std::uint8_t or int");
  return any_array<Space, Rank, IsOutput>(view);
}

/// Three numbers for each particle.
template <class Space>
struct VectorsArgument {
  VectorsArgument() = default;
  template <class View>
  VectorsArgument(const View& view) : array(reals<Space, 2>(view)) {}

  AnyArray<2> array;
};

/// One number for all particles, or one for each.
template <class Space>
struct NumbersArgument {
  NumbersArgument() = default;
  NumbersArgument(double number) : shared(number) {}
  template <class... Properties>
  NumbersArgument(const Kokkos::View<Properties...>& view) : array(reals<Space, 1>(view)) {}

  double shared = 0;
  AnyArray<1> array;
};

template <class Space>
struct TagsArgument {
  TagsArgument() = default;
  template <class View>
  TagsArgument(const View& view) : array(integers<Space, 1>(view)) {}

  AnyArray<1> array;
};

}  // namespace lamina::lb::detail
