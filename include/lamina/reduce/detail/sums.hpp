#pragma once

#include <type_traits>

#include <lamina/core/communicator.hpp>
#include <lamina/core/detail/strided.hpp>
#include <lamina/reduce/detail/elements.hpp>

namespace lamina::detail {

/// Where totals go: to the caller's variables on the host, or to a View.
struct Destination {
  void* data;
  Index count;
  Index stride;
  bool is_narrow;  // float, complex float or 32 bits
  bool is_view;
};

template <class Sum>
Destination to_host(Sum* totals, Index count = 1) {
  return {totals, count, 1, false, false};
}

/// Describes a View for the totals of elements of type T.
template <class Space, class T, int Rank, class Result>
Destination to_view(const Result& result) {
  using R = element_t<Result>;
  static_assert(is_floating_v<R> == is_floating_v<T> && is_complex_v<R> == is_complex_v<T> &&
                    is_integer_v<R> == is_integer_v<T> &&
                    is_fixed_point_v<R> == is_fixed_point_v<T>,
                "the result View must hold the same kind of number as the input: real, complex, "
                "integer or fixed point");
  const Strided<R, Rank> array = strided<Space, R, Rank>(result);
  Destination destination{array.data, 1, 1, sizeof(R) < sizeof(typename Element<T>::Sum), true};
  if constexpr (Rank == 1) {
    destination.count = array.extent[0];
    destination.stride = array.stride[0];
  }
  return destination;
}

template <class Stored, class Space>
class Sums {
 public:
  using Vector = Strided<const Stored, 1>;
  static void sum(const Space& exec, const Destination& result, const Vector& x,
                  const Communicator& communicator);
  static void dot(const Space& exec, const Destination& result, const Vector& x, const Vector& y,
                  const Communicator& communicator);
  static void sum_columns(const Space& exec, const Destination& result,
                          const Strided<const Stored, 2>& x, const Communicator& communicator);
};

template <class Space, class X>
using SumsOf = Sums<stored_t<element_t<X>>, Space>;

template <class Space, class T, int Rank, class View>
auto summands(const View& view) {
  return stored_as<const stored_t<T>>(strided<Space, const T, Rank>(view));
}

template <class Space, class X, class Y>
void dot_into(const Space& exec, const Destination& result, const X& x, const Y& y,
              const Communicator& communicator) {
  using T = element_t<X>;
  static_assert(!is_fixed_point_v<T>, "fixed point has no dot product");
  SumsOf<Space, X>::dot(exec, result, summands<Space, T, 1>(x), summands<Space, T, 1>(y),
                        communicator);
}

}  // namespace lamina::detail
