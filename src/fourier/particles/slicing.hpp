// How the sweeps share particles among teams, and add up the teams' sums in a fixed order.
#pragma once

#include <algorithm>

#include <lamina/fourier/particles.hpp>

#include "core/launch.hpp"
#include "reduce/ordered_sum.hpp"

namespace lamina::fourier::detail {

template <class Space>
inline constexpr int team_size = Backend<Space>::fourier_team_size;

template <class Real, class Space>
using Traits = typename Backend<Space>::template Fourier<Real>;

template <class Real, class Space>
using Value = Pack<Real, Backend<Space>::template lanes<Real>>;

/// Teams that fill a GPU with `resident` on each multiprocessor, of about 2048 threads. On a CPU it
/// is a constant, so that the order of addition does not depend on the number of threads.
template <class Space>
Index busy_teams(const Space& exec, int resident) {
  return Backend<Space>::is_device ? Index{resident} * ceil_div(exec.concurrency(), 2048) : 512;
}

/// Batches of particles, dealt out in rounds to at least one and at most `most` slices. A GPU's
/// teams sweep through memory side by side; a CPU's each take one stretch of it.
template <class Space>
struct Slicing {
  static constexpr bool interleaves = Backend<Space>::is_device;

  Slicing(Index particles, int batch_size, Index most, int least_rounds)
      : batches(ceil_div(particles, batch_size)),
        slices(static_cast<int>(std::clamp<Index>(ceil_div(batches, least_rounds), 1, most))),
        whole_rounds(static_cast<int>(batches / slices)),
        longer_slices(static_cast<int>(batches % slices)) {}

  KOKKOS_FORCEINLINE_FUNCTION Index batch(int slice, int round) const {
    if (interleaves) return Index{round} * slices + slice;
    return Index{slice} * whole_rounds + Kokkos::min(slice, longer_slices) + round;
  }

  KOKKOS_FORCEINLINE_FUNCTION int rounds(int slice) const {
    return whole_rounds + (slice < longer_slices ? 1 : 0);
  }

  Index batches;
  int slices;
  int whole_rounds;
  int longer_slices;
};

/// A short list that all threads of a team read again and again. On a GPU it is copied to scratch,
/// where the streaming particles cannot evict it; a barrier must follow.
template <class Space, class T, int Capacity>
class SharedList {
  static constexpr bool copies = Backend<Space>::is_device;

 public:
  static constexpr std::size_t scratch = copies ? scratch_bytes<T>(Capacity) : 0;

  KOKKOS_FORCEINLINE_FUNCTION explicit SharedList(const Team<Space>& team)
      : thread_(team.team_rank()), copy_(copies ? team_scratch<T>(team, Capacity) : nullptr) {}

  KOKKOS_FORCEINLINE_FUNCTION const T* share(const T* list, int count) const {
    if constexpr (copies) {
      LAMINA_UNROLL
      for (int first = 0; first < Capacity; first += team_size<Space>) {
        if (first + thread_ < count) copy_[first + thread_] = list[first + thread_];
      }
    }
    return copies ? copy_ : list;
  }

 private:
  int thread_;
  T* copy_;
};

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
template <class Space, int MostColumns>
class ColumnSums {
  static constexpr int threads = team_size<Space>;
  static constexpr int capacity = threads > MostColumns ? threads : MostColumns;

 public:
  static constexpr std::size_t scratch = scratch_bytes<double>(capacity + MostColumns);

  KOKKOS_FORCEINLINE_FUNCTION explicit ColumnSums(const Team<Space>& team)
      : team_(team), parts_(team_scratch<double>(team, capacity + MostColumns)) {}

  /// The totals of table[row * row_step + column * column_step], summed over the lanes too, for
  /// the whole team to read until its next call.
  template <class V>
  KOKKOS_FORCEINLINE_FUNCTION const double* operator()(const V* table, int rows, int row_step,
                                                       int columns, int column_step = 1) const {
    const int parts = Kokkos::clamp(threads / columns, 1, Kokkos::clamp(rows, 1, 32));
    double* totals = parts_ + capacity;
    team_.team_barrier();
    for (int item = team_.team_rank(); item < parts * columns; item += threads) {
      const int part = item / columns;
      const V* first = table + part * row_step + (item - part * columns) * column_step;
      parts_[item] = strided_sum(first, (rows - part + parts - 1) / parts, parts * row_step);
    }
    team_.team_barrier();
    for (int column = team_.team_rank(); column < columns; column += threads) {
      totals[column] = strided_sum(parts_ + column, parts, columns);
    }
    team_.team_barrier();
    return totals;
  }

 private:
  const Team<Space>& team_;
  double* parts_;
};

}  // namespace lamina::fourier::detail
