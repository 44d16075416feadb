// Sums inside a kernel, in a fixed order: down the columns of a table that a team holds.
#pragma once

#include <algorithm>

#include "reduce/ordered_sum.hpp"

namespace lamina::detail {

template <class V>
KOKKOS_FORCEINLINE_FUNCTION double lane_sum(const V& pack) {
  double sums[width_v<V>];
  for (int lane = 0; lane < width_v<V>; ++lane) sums[lane] = get_lane(pack, lane);
  return tree_sum<width_v<V>>(sums);
}

/// Loads many terms before it adds any: a lone team on a GPU has no other way to hide latency.
template <class V>
KOKKOS_FORCEINLINE_FUNCTION double strided_sum(const V* first, int count, int step) {
  constexpr int many = width_v<V> == 1 ? 16 : 1;
  constexpr int few = width_v<V> == 1 ? 8 : 1;
  double sum = 0;
  double terms[many];
  int done = 0;
  for (; done + many <= count; done += many) {
    const V* next = first + done * step;
    LAMINA_UNROLL
    for (int i = 0; i < many; ++i) terms[i] = lane_sum(next[i * step]);
    sum += tree_sum<many>(terms);
  }
  for (; done < count; done += few) {
    const V* next = first + done * step;
    LAMINA_UNROLL
    for (int i = 0; i < few; ++i) terms[i] = lane_sum(next[done + i < count ? i * step : 0]);
    LAMINA_UNROLL
    for (int i = 0; i < few; ++i) terms[i] = done + i < count ? terms[i] : 0;
    sum += tree_sum<few>(terms);
  }
  return sum;
}

/// Only tables of one row are ever too long for 32-bit offsets.
KOKKOS_FORCEINLINE_FUNCTION int row_step(int rows, Index row_length) {
  return rows > 1 ? static_cast<int>(row_length) : 0;
}

/// Sums down the columns of a table with all threads of a team, in an order fixed by its shape.
template <class Space, int Threads, int MostColumns>
class ColumnSums {
  static constexpr int capacity = std::max(Threads, MostColumns);

 public:
  static constexpr std::size_t scratch = scratch_bytes<double>(capacity + MostColumns);

  KOKKOS_FORCEINLINE_FUNCTION explicit ColumnSums(const Team<Space>& team)
      : team_(team), parts_(team_scratch<double>(team, capacity + MostColumns)) {}

  /// The totals of table[row * row_step + column * column_step], summed over the lanes too, for
  /// the whole team to read until its next call.
  template <class V>
  KOKKOS_FORCEINLINE_FUNCTION const double* operator()(const V* table, int rows, int row_step,
                                                       int columns, int column_step = 1) const {
    const int parts = Kokkos::clamp(Threads / columns, 1, Kokkos::clamp(rows, 1, 32));
    double* totals = parts_ + capacity;
    team_.team_barrier();
    for (int item = team_.team_rank(); item < parts * columns; item += Threads) {
      const int part = item / columns;
      const V* first = table + part * row_step + (item - part * columns) * column_step;
      parts_[item] = strided_sum(first, (rows - part + parts - 1) / parts, parts * row_step);
    }
    team_.team_barrier();
    for (int column = team_.team_rank(); column < columns; column += Threads) {
      totals[column] = strided_sum(parts_ + column, parts, columns);
    }
    team_.team_barrier();
    return totals;
  }

 private:
  const Team<Space>& team_;
  double* parts_;
};

}  // namespace lamina::detail
