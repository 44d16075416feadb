#pragma once

#include <array>

#include <lamina/core/detail/strided.hpp>
#include <lamina/gauge/detail/namespace.hpp>

namespace lamina::gauge::detail {

template <class T>
struct AnyArray {
  T* data = nullptr;
  int rank = 0;
  std::array<Index, 5> extent{};
  std::array<Index, 5> stride{};
};

enum class Order { milc, qdp, lexicographic_run };

/// A caller's field on its way into the compiled library. Only QDP order has four arrays.
template <class T>
struct CallerField {
  const char* function;
  Order order;
  std::array<AnyArray<T>, 4> arrays;
  Index first_site = 0;
};

template <class Space, class T, int Rank, class View>
AnyArray<T> shaped_array(const View& view) {
  const auto described = strided<Space, T, Rank>(view);
  AnyArray<T> array{described.data, Rank};
  for (int axis = 0; axis < Rank; ++axis) {
    array.extent[axis] = described.extent[axis];
    array.stride[axis] = described.stride[axis];
  }
  return array;
}

template <class Space, class T, int Rank, class View>
AnyArray<T> shaped_or_flat_array(const View& view) {
  if constexpr (Kokkos::is_view_v<View>) {
    return shaped_array < Space, T, View::rank == 1 ? 1 : Rank > (view);
  } else {
    return shaped_array<Space, T, Rank>(view);
  }
}

template <class Space, class T, int Rank, class View>
CallerField<T> milc_field(const char* function, const View& view) {
  return {function, Order::milc, {shaped_or_flat_array<Space, T, Rank>(view)}};
}

template <class Space, class T, int Rank, class View>
CallerField<T> qdp_field(const char* function, const std::array<View, 4>& views) {
  CallerField<T> field{function, Order::qdp, {}};
  for (int mu = 0; mu < 4; ++mu) field.arrays[mu] = shaped_or_flat_array<Space, T, Rank>(views[mu]);
  return field;
}

template <class Space, class T, class View>
CallerField<T> run_field(const char* function, const View& view, Index first_site) {
  return {function, Order::lexicographic_run, {shaped_array<Space, T, 5>(view)}, first_site};
}

template <class Real, class Space>
constexpr bool check_field_types() {
  check_space<Space>();
  static_assert(std::is_same_v<Real, float> || std::is_same_v<Real, double>,
                "gauge fields hold float or double");
  return true;
}

}  // namespace lamina::gauge::detail
