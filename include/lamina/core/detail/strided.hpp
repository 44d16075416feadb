#pragma once

#include <Kokkos_Core.hpp>
#include <type_traits>

#include <lamina/core/index.hpp>

namespace lamina::detail {

/// The kernels are compiled for these execution spaces only.
template <class Space>
inline constexpr bool is_compiled_space_v =
    std::is_same_v<Space, Kokkos::DefaultExecutionSpace> ||
    std::is_same_v<Space, Kokkos::DefaultHostExecutionSpace>;

template <class Space>
constexpr void check_space() {
  static_assert(is_compiled_space_v<Space>,
                "Lamina runs on an instance of Kokkos::DefaultExecutionSpace or "
                "Kokkos::DefaultHostExecutionSpace, passed as the first argument");
}

/// What any View is reduced to before it crosses into the compiled library.
template <class T, int Rank>
struct Strided {
  T* data = nullptr;
  Kokkos::Array<Index, Rank> extent{};
  Kokkos::Array<Index, Rank> stride{};

  template <class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION T& operator()(Indices... indices) const {
    return *address(indices...);
  }

  template <class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION T* address(Indices... indices) const {
    static_assert(sizeof...(Indices) == Rank);
    Index position = 0;
    [[maybe_unused]] int axis = 0;
    ((position += step(axis++, static_cast<Index>(indices))), ...);
    return data + position;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION Index step(int axis, Index index) const {
#ifdef KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK
    if (index < 0 || index >= extent[axis]) Kokkos::abort("lamina: index out of bounds");
#endif
    return index * stride[axis];
  }
};

template <class View>
struct ElementOf {
  using type = double;  // not a View: strided() says so
};
template <class... Properties>
struct ElementOf<Kokkos::View<Properties...>> {
  using type = typename Kokkos::View<Properties...>::non_const_value_type;
};

template <class View>
using element_t = typename ElementOf<View>::type;

/// Checks a View's rank, element type and memory space at compile time, and describes it.
/// T is const for an input. A View that fails gives one message and no further errors.
template <class Space, class T, int Rank, class View>
Strided<T, Rank> strided(const View& view) {
  check_space<Space>();
  static_assert(Kokkos::is_view_v<View>, "Lamina takes its arrays as Kokkos::Views");
  Strided<T, Rank> result;
  if constexpr (Kokkos::is_view_v<View> && is_compiled_space_v<Space>) {
    constexpr bool has_rank = static_cast<int>(View::rank) == Rank;
    constexpr bool has_type =
        std::is_same_v<typename View::non_const_value_type, std::remove_const_t<T>>;
    constexpr bool is_writable = std::is_const_v<T> || !std::is_const_v<typename View::value_type>;
    static_assert(has_rank, "this View does not have the rank that the Lamina call documents");
    static_assert(has_type, "this View's element type is not the one that the Lamina call needs");
    static_assert(is_writable, "Lamina writes to this View, so its elements must not be const");
    static_assert(Kokkos::SpaceAccessibility<Space, typename View::memory_space>::accessible,
                  "this View lives in memory that the execution space cannot reach");
    if constexpr (has_rank && has_type && is_writable) {
      result.data = view.data();
      if constexpr (Rank > 0) {
        for (int axis = 0; axis < Rank; ++axis) {
          result.extent[axis] = static_cast<Index>(view.extent(axis));
          result.stride[axis] = static_cast<Index>(view.stride(axis));
        }
      }
    }
  }
  return result;
}

}  // namespace lamina::detail
