#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstddef>
#include <string>
#include <type_traits>

#include <lamina/core/index.hpp>

#include "core/launch.hpp"
#include "reduce/tuning.hpp"
#include "reduce/workspace.hpp"

// A one-launch sum whose order of addition depends on the number of terms alone.
//
// The terms are laid out in rows of a fixed length, and the rows in chunks. Within a chunk each
// position of the row is summed downwards, and the positions are then added as a balanced tree of
// neighbours. The chunks' totals are summed in the same way, as one more chunk. A thread may own
// any aligned power-of-two range of positions without changing a bit: a few on a GPU, all on a CPU.
namespace lamina::detail {

inline constexpr int plain_row_length = 256;

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T plus(const T& a, const T& b) {
  return a + b;
}

template <class T, std::size_t Count>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<T, Count> plus(const Kokkos::Array<T, Count>& a,
                                                         const Kokkos::Array<T, Count>& b) {
  Kokkos::Array<T, Count> sum;
  LAMINA_UNROLL
  for (std::size_t i = 0; i < Count; ++i) sum[i] = a[i] + b[i];
  return sum;
}

template <int Count, class Value>
KOKKOS_FORCEINLINE_FUNCTION Value tree_sum(const Value* values);

/// Level by level, which vectorises. All kernels share one copy, to compile sooner.
template <int Count, class Value>
[[gnu::noinline]] KOKKOS_FUNCTION Value long_tree_sum(const Value* values) {
  Value pairs[Count / 2];
  for (int i = 0; i < Count / 2; ++i) pairs[i] = plus(values[2 * i], values[2 * i + 1]);
  return tree_sum<Count / 2>(pairs);
}

/// The balanced tree of neighbours. A GPU thread's is short, and stays in registers.
template <int Count, class Value>
KOKKOS_FORCEINLINE_FUNCTION Value tree_sum(const Value* values) {
  if constexpr (Count == 1) {
    return values[0];
  } else if constexpr (Count <= 16) {
    return plus(tree_sum<Count / 2>(values), tree_sum<Count / 2>(values + Count / 2));
  } else {
    return long_tree_sum<Count>(values);
  }
}

/// Terms given by term(batch, i), one at a time. Other kinds of terms have the same members, and
/// may add `width` consecutive terms at once through add_wide(sums, batch, first).
template <class Term, int RowsInFlight = 1, unsigned ResidentTeams = 0>
struct PlainTerms {
  /// If not 0, a GPU's threads get few enough registers for this many teams on a multiprocessor.
  static constexpr unsigned resident_teams = ResidentTeams;
  using Value = decltype(std::declval<const Term&>()(Index{}, Index{}));
  static constexpr int row_length = plain_row_length;
  static constexpr int min_chunk_rows = 1;
  static constexpr int width = 1;
  static constexpr int rows_in_flight = RowsInFlight;

  KOKKOS_FORCEINLINE_FUNCTION void add(Value& sum, Index batch, Index i) const {
    sum = plus(sum, term(batch, i));
  }

  Term term;
};

template <class Space, class Terms, class Store>
struct OrderedSumKernel {
  using Value = typename Terms::Value;
  static constexpr int threads = ReduceTuning<Space>::team_size;
  static constexpr int fan_in = 16;
  static_assert(threads == 1 || threads == fan_in * fan_in);
  // One spare slot in each group keeps the groups on different memory banks.
  static constexpr int scratch_count = threads == 1 ? 0 : (fan_in + 2) * fan_in;

  struct Partial {
    KOKKOS_FORCEINLINE_FUNCTION Value operator()(Index /*batch*/, Index chunk) const {
      return totals[chunk];
    }
    const Value* totals;
  };

  /// The sum of this thread's positions over terms [begin, end).
  template <class Source>
  KOKKOS_FORCEINLINE_FUNCTION static Value thread_sum(const Source& source, Index batch, int thread,
                                                      Index begin, Index end) {
    constexpr int row = Source::row_length;
    constexpr int owned = row / threads;
    constexpr int depth = Source::rows_in_flight;
    Value sums[owned] = {};
    Index first = begin + thread * owned;
    if constexpr (depth > 1) {
      for (; first + (depth - 1) * row + owned <= end; first += depth * row) {
        for (int i = 0; i < owned; i += Source::width) {
          LAMINA_UNROLL
          for (int level = 0; level < depth; ++level) {
            if constexpr (Source::width == 1) {
              source.add(sums[i], batch, first + level * row + i);
            } else {
              source.add_wide(sums + i, batch, first + level * row + i);
            }
          }
        }
      }
    }
    for (; first < end; first += row) {
      // A fixed bound keeps a GPU thread's few sums in registers.
      const int bound = threads > 1 || first + owned <= end ? owned : static_cast<int>(end - first);
      for (int i = 0; i < bound; ++i) {
        if (threads == 1 || first + i < end) source.add(sums[i], batch, first + i);
      }
    }
    return tree_sum<owned>(sums);
  }

  /// Continues the tree across the team; thread 0 gets the result.
  KOKKOS_FORCEINLINE_FUNCTION static Value team_sum([[maybe_unused]] const Team<Space>& team,
                                                    [[maybe_unused]] Value* scratch, Value own) {
    if constexpr (threads > 1) {
      const int thread = team.team_rank();
      Value* groups = scratch + (fan_in + 1) * fan_in;
      scratch[thread + thread / fan_in] = own;
      team.team_barrier();
      if (thread < fan_in) groups[thread] = tree_sum<fan_in>(scratch + (fan_in + 1) * thread);
      team.team_barrier();
      if (thread == 0) own = tree_sum<fan_in>(groups);
    }
    return own;
  }

  KOKKOS_FUNCTION void operator()(const Team<Space>& team) const {
    const int thread = team.team_rank();
    // Neighbouring batches often share cache lines, so they run side by side.
    const int chunk = slots == 1 ? team.league_rank() : team.league_rank() / slots;
    const int slot = team.league_rank() - chunk * slots;
    const Index batch = first_batch + slot;
    const Index begin = chunk * chunk_length;
    Value* scratch = threads > 1 ? team_scratch<Value>(team, scratch_count) : nullptr;

    const Index end = Kokkos::min(begin + chunk_length, count);
    Value total = team_sum(team, scratch, thread_sum(terms, batch, thread, begin, end));
    if (chunks > 1) {
      if (thread == 0) partials[slot * chunks + chunk] = total;
      if (counters == nullptr || !is_last_team(team, counters + slot, chunks)) return;
      const PlainTerms<Partial, sizeof(Value) <= 16 ? 8 : 1> totals{{partials + slot * chunks}};
      total = team_sum(team, scratch, thread_sum(totals, batch, thread, 0, chunks));
    }
    if (thread == 0) store(batch, total);
  }

  Terms terms;
  Store store;
  Index count;
  Index chunk_length;
  Index first_batch;
  int slots;  // batches in this launch
  int chunks;
  Value* partials;
  unsigned* counters;  // null leaves the sum of the partials to the host
};

/// How `count` terms are cut into chunks. With Terms::row_length this fixes the order of addition.
template <class Space, class Terms>
struct Chunks {
  static constexpr Index capacity = Workspace<Space>::partial_bytes / sizeof(typename Terms::Value);

  Chunks(Index batches, Index terms) {
    // Short arrays get enough chunks to fill a GPU; longer ones first make the trees a small cost.
    const Index rows = ceil_div(terms, Terms::row_length);
    const Index unit = Terms::min_chunk_rows * (rows * batches > 512 ? 2 : 1);
    const Index wanted = std::max({Index{1}, std::min<Index>(16, rows * batches / 1024),
                                   ceil_div(rows, std::min<Index>(32768, capacity))});
    length = ceil_div(wanted, unit) * unit * Terms::row_length;
    count = static_cast<int>(std::max<Index>(1, ceil_div(terms, length)));
  }

  Index length;
  int count;
};

template <class Space, class Terms, class Store>
void launch_chunks(const std::string& label, const Space& exec,
                   const OrderedSumKernel<Space, Terms, Store>& kernel) {
  using Kernel = OrderedSumKernel<Space, Terms, Store>;
  const TeamShape shape{Index{kernel.slots} * kernel.chunks, Kernel::threads,
                        scratch_bytes<typename Terms::Value>(Kernel::scratch_count)};
  if constexpr (requires { Terms::resident_teams; }) {
    for_each_team<Kernel::threads, Terms::resident_teams>(label, exec, shape, kernel);
  } else {
    for_each_team<Kernel::threads>(label, exec, shape, kernel);
  }
}

/// For each batch in [0, batches), sums `count` terms and calls store(batch, total) in the kernel.
template <class Space, class Terms, class Store>
void launch_ordered_sums(const std::string& label, const Space& exec,
                         const Workspace<Space>& workspace, Index batches, Index count,
                         const Terms& terms, const Store& store) {
  const Chunks<Space, Terms> chunks(batches, count);
  const Index per_launch =
      chunks.count == 1 ? Index{1} << 30
                        : std::min(chunks.capacity / chunks.count, Index{workspace.counter_count});
  for (Index first = 0; first < batches; first += per_launch) {
    const auto slots = static_cast<int>(std::min(per_launch, batches - first));
    launch_chunks(label, exec,
                  OrderedSumKernel<Space, Terms, Store>{
                      terms, store, count, chunks.length, first, slots, chunks.count,
                      workspace.template partials<typename Terms::Value>(), workspace.counters()});
  }
}

/// For each batch, sums term(batch, i) over i in [0, count) and calls store(batch, total) on the
/// device, without waiting. A term is a number or a Kokkos::Array of up to 16 doubles. `term` must
/// be a functor, not a lambda: nvcc cannot name a lambda's result type on the host.
template <class Space, class Term, class Store>
void ordered_sums(const std::string& label, const Space& exec, Index batches, Index count,
                  const Term& term, const Store& store) {
  launch_ordered_sums(label, exec, Workspace<Space>(exec), batches, count, PlainTerms<Term>{term},
                      store);
}

template <class Term>
struct Unbatched {
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(Index /*batch*/, Index i) const { return term(i); }
  Term term;
};

template <class Value>
struct StoreInArray {
  KOKKOS_FUNCTION void operator()(Index batch, const Value& total) const { totals[batch] = total; }
  Value* totals;
};

/// Returns the sum of term(i) over i in [0, count), and so waits for `exec`.
template <class Space, class Term>
auto ordered_sum(const std::string& label, const Space& exec, Index count, const Term& term) {
  using Terms = PlainTerms<Unbatched<Term>>;
  using Value = typename Terms::Value;
  const Workspace<Space> workspace(exec);
  Value* total = workspace.template results<Value>();
  launch_ordered_sums(label, exec, workspace, 1, count, Terms{{term}}, StoreInArray<Value>{total});
  exec.fence(label);
  return *total;
}

}  // namespace lamina::detail
