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
using Value = Pack<Real, Backend<Space>::template lanes<Real>>;

/// Teams that keep the hardware busy. On a CPU it is a constant, so that the order of addition
/// does not depend on the number of threads.
template <class Space>
Index busy_teams(const Space& exec) {
  return Backend<Space>::is_device ? std::max(1, exec.concurrency() * 3 / 1024) : 512;
}

/// Consecutive batches of particles, dealt out to at least one and at most `most` slices.
struct Slicing {
  Slicing(Index particles, int batch_size, Index most, int least_batches)
      : batches(ceil_div(particles, batch_size)),
        per_slice(std::max<Index>(least_batches, ceil_div(batches, std::max<Index>(1, most)))),
        slices(static_cast<int>(std::max<Index>(1, ceil_div(batches, per_slice)))) {}

  KOKKOS_FORCEINLINE_FUNCTION Index begin(int slice) const { return slice * per_slice; }
  KOKKOS_FORCEINLINE_FUNCTION Index end(int slice) const {
    return Kokkos::min(begin(slice) + per_slice, batches);
  }

  Index batches;
  Index per_slice;
  int slices;
};

template <class V>
KOKKOS_FORCEINLINE_FUNCTION double lane_sum(const V& pack) {
  double sums[width_v<V>];
  for (int lane = 0; lane < width_v<V>; ++lane) sums[lane] = get_lane(pack, lane);
  return tree_sum<width_v<V>>(sums);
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

  /// The totals of entry(row, column), for the whole team to read until its next call.
  template <class Entry>
  KOKKOS_FORCEINLINE_FUNCTION const double* operator()(Index rows, int columns,
                                                       const Entry& entry) const {
    constexpr int in_flight = threads > 1 ? 16 : 4;
    const int parts = Kokkos::clamp(threads / columns, 1, 32);
    double* totals = parts_ + capacity;
    team_.team_barrier();
    for (int item = team_.team_rank(); item < parts * columns; item += threads) {
      const int column = item % columns;
      double sum = 0;
      for (Index first = item / columns; first < rows; first += in_flight * parts) {
        double terms[in_flight];
        LAMINA_UNROLL
        for (int i = 0; i < in_flight; ++i) {
          terms[i] = first + i * parts < rows ? entry(first + i * parts, column) : 0;
        }
        sum += tree_sum<in_flight>(terms);
      }
      parts_[item] = sum;
    }
    team_.team_barrier();
    for (int column = team_.team_rank(); column < columns; column += threads) {
      double total = 0;
      for (int part = 0; part < parts; ++part) total += parts_[part * columns + column];
      totals[column] = total;
    }
    team_.team_barrier();
    return totals;
  }

  /// For a table in memory, whose rows are `pitch` apart.
  KOKKOS_FORCEINLINE_FUNCTION const double* operator()(Index rows, int columns, const double* table,
                                                       Index pitch) const {
    return (*this)(rows, columns,
                   [=](Index row, int column) { return table[row * pitch + column]; });
  }

 private:
  const Team<Space>& team_;
  double* parts_;
};

}  // namespace lamina::fourier::detail
