#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <type_traits>

#include <lamina/reduce/detail/elements.hpp>

#include "core/element.hpp"
#include "core/simd/wide.hpp"
#include "reduce/ordered_sum.hpp"

// The terms of sum, dot and sum_columns, in the form that launch_ordered_sums takes.
namespace lamina::detail {

/// Integers accumulate unsigned, where overflow is defined.
template <class T>
using accumulator_t =
    std::conditional_t<std::is_integral_v<T>, std::uint64_t, typename Element<T>::Sum>;

template <class T>
KOKKOS_FORCEINLINE_FUNCTION accumulator_t<T> widen(const T& x) {
  return static_cast<accumulator_t<T>>(x);
}

/// Always fused: left to the compiler, the rounding would differ between backends. A product of
/// floats is exact in double, so there either way gives the same bits.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION double multiply_add(Real x, Real y, double sum) {
  if constexpr (std::is_same_v<Real, float>) {
    return widen(x) * widen(y) + sum;
  } else {
    return Kokkos::fma(x, y, sum);
  }
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION void add_product(accumulator_t<T>& sum, const T& x, const T& y) {
  if constexpr (std::is_integral_v<T>) {
    sum += widen(x) * widen(y);
  } else if constexpr (is_complex_v<T>) {
    sum = accumulator_t<T>{
        multiply_add(x.imag(), y.imag(), multiply_add(x.real(), y.real(), sum.real())),
        multiply_add(-x.imag(), y.real(), multiply_add(x.real(), y.imag(), sum.imag()))};
  } else {
    sum = multiply_add(x, y, sum);
  }
}

/// Whether the fast path serves an array: a device needs its wide loads aligned, a host does not.
template <class Space, class T>
bool is_dense(const T* data, Index stride) {
  return stride == 1 && (!Backend<Space>::is_device || is_aligned(data));
}

/// x_i, or conj(x_i) y_i if IsDot. The row length, and with it the order, depends on T alone.
template <class Space, class T, bool IsDot, bool IsDense>
struct VectorTerms {
  using Value = accumulator_t<T>;
  static constexpr int wide_count = wide_bytes / sizeof(T);
  static constexpr int row_length = plain_row_length * wide_count;
  static constexpr int min_chunk_rows = 2;
  static constexpr int width = IsDense && Backend<Space>::is_device ? wide_count : 1;
  static constexpr int rows_in_flight = ReduceTuning<Space>::vector_rows_in_flight;

  KOKKOS_FORCEINLINE_FUNCTION static void add_term(Value& sum, const T& a, const T& b) {
    if constexpr (IsDot) {
      add_product(sum, a, b);
    } else {
      sum += widen(a);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(Value& sum, Index /*batch*/, Index i) const {
    const T a = load_element(IsDense ? x.data + i : x.address(i));
    add_term(sum, a, IsDot ? load_element(IsDense ? y.data + i : y.address(i)) : a);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_wide(Value* sums, Index /*batch*/, Index first) const {
    const auto a = load_streaming(x.data + first);
    const auto b = IsDot ? load_streaming(y.data + first) : a;
    LAMINA_UNROLL
    for (int i = 0; i < width; ++i) add_term(sums[i], a.element[i], b.element[i]);
  }

  Strided<const T, 1> x, y;
};

/// A batch is a group of neighbouring columns, so that each row is fetched once. With a Count
/// above 0 there are exactly that many columns, side by side, and a device's rows are aligned.
template <class Space, class T, int Count = 0>
struct ColumnTerms {
  static constexpr int group = 64 / sizeof(accumulator_t<T>);
  using Value = Kokkos::Array<accumulator_t<T>, Count == 0 ? group : Count>;
  static constexpr int row_length = plain_row_length;
  static constexpr int min_chunk_rows = 2;
  static constexpr int width = 1;
  static constexpr int rows_in_flight = ReduceTuning<Space>::table_rows_in_flight;

  template <int First>
  KOKKOS_FORCEINLINE_FUNCTION static void add_dense(Value& sums, const T* row) {
    if constexpr (First < Count) {
      constexpr int widest = Backend<Space>::is_device ? wide_bytes / sizeof(T) : 1;
      constexpr int taken = Count - First >= widest ? widest : Count - First >= 2 ? 2 : 1;
      const auto values = load_wide<taken>(row + First);
      LAMINA_UNROLL
      for (int i = 0; i < taken; ++i) sums[First + i] += widen(values.element[i]);
      add_dense<First + taken>(sums, row);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(Value& sums, [[maybe_unused]] Index batch, Index i) const {
    if constexpr (Count > 0) {
      add_dense<0>(sums, x.data + i * x.stride[0]);
    } else {
      const T* row = x.address(i, batch * group);
      const Index columns = x.extent[1] - batch * group;
      if (columns >= group && x.stride[1] == 1) {
        LAMINA_UNROLL
        for (int column = 0; column < group; ++column)
          sums[column] += widen(load_element(row + column));
      } else {
        LAMINA_UNROLL
        for (int column = 0; column < group; ++column) {
          if (column < columns) sums[column] += widen(load_element(row + column * x.stride[1]));
        }
      }
    }
  }

  Strided<const T, 2> x;
};

}  // namespace lamina::detail
