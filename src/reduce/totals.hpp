#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>
#include <span>
#include <string>

#include <lamina/reduce/detail/sums.hpp>

#include "core/element.hpp"
#include "reduce/ordered_sum.hpp"

// Takes the totals of a reduction to their destination, over the ranks if there are several.
namespace lamina::detail {

template <class Sum>
using narrow_t =
    std::conditional_t<std::is_integral_v<Sum>, std::uint32_t,
                       std::conditional_t<is_complex_v<Sum>, Kokkos::complex<float>, float>>;

template <class Sum>
struct StoreTotals {
  KOKKOS_FUNCTION void operator()(Index i, const Sum& total) const {
    if (to.is_narrow) {
      store_element(static_cast<narrow_t<Sum>*>(to.data) + i * to.stride,
                    static_cast<narrow_t<Sum>>(total));
    } else {
      store_element(static_cast<Sum*>(to.data) + i * to.stride, total);
    }
  }

  template <std::size_t Group>
  KOKKOS_FUNCTION void operator()(Index batch, const Kokkos::Array<Sum, Group>& totals) const {
    LAMINA_UNROLL
    for (int i = 0; i < static_cast<int>(Group); ++i) {
      const Index column = batch * static_cast<Index>(Group) + i;
      if (column < to.count) (*this)(column, totals[i]);
    }
  }

  Destination to;
};

template <class Sum>
struct CopyTotals {
  KOKKOS_FUNCTION void operator()(Index i) const { store(first + i, totals[i]); }
  StoreTotals<Sum> store;
  const Sum* totals;
  Index first;
};

/// Whether a result that shows in pinned memory is as good as a fence. That is known of CUDA, on
/// systems whose host may touch managed memory while a kernel runs.
template <class Space>
bool can_watch_pinned_memory([[maybe_unused]] const Space& exec) {
#ifdef KOKKOS_ENABLE_CUDA
  if constexpr (std::is_same_v<Space, Kokkos::Cuda>) {
    return exec.cuda_device_prop().concurrentManagedAccess != 0;
  } else
#endif
    return false;
}

/// Waits until the kernel of `launch` has written all of `results`, as its last act. Watching
/// pinned memory sees that microseconds before a device's fence would return. The fence remains
/// for long waits, for failed kernels and for a result that happens to equal the marker.
template <class Space, class Launch>
void launch_and_wait(const std::string& label, const Space& exec, void* results, std::size_t bytes,
                     const Launch& launch) {
  if (can_watch_pinned_memory(exec)) {
    constexpr std::uint64_t unwritten = 0x7FF5'A5A5'5A5A'A5A5;
    auto* word = static_cast<volatile std::uint64_t*>(results);
    auto* const end = word + bytes / sizeof(unwritten);
    std::fill(word, end, unwritten);
    launch();
    using Clock = std::chrono::steady_clock;
    for (const auto limit = Clock::now() + std::chrono::microseconds(50); Clock::now() < limit;) {
      while (word != end && *word != unwritten) ++word;
      if (word == end) return std::atomic_thread_fence(std::memory_order_acquire);
    }
  } else {
    launch();
  }
  exec.fence(label);
}

/// Calls launch(workspace, store, first) to enqueue the totals from `first` on, as many as
/// store.to.count. Only totals that are wanted on the host, or by other ranks, are waited for.
template <class Sum, class Space, class Launch>
void deliver_totals(const std::string& label, const Space& exec, const Destination& result,
                    const Communicator& communicator, const Launch& launch) {
  const Workspace<Space> workspace(exec);
  if (result.is_view && communicator.size() == 1) {
    return launch(workspace, StoreTotals<Sum>{result}, Index{0});
  }
  using Part = real_t<Sum>;
  constexpr Index capacity = Workspace<Space>::result_bytes / sizeof(Sum);
  Sum* totals = workspace.template results<Sum>();
  for (Index first = 0; first < result.count; first += capacity) {
    const Index count = std::min(capacity, result.count - first);
    const std::size_t bytes = count * sizeof(Sum);
    launch_and_wait(label, exec, totals, bytes,
                    [&] { launch(workspace, StoreTotals<Sum>{to_host(totals, count)}, first); });
    communicator.sum(std::span(reinterpret_cast<Part*>(totals), bytes / sizeof(Part)));
    if (result.is_view) {
      for_each(label, exec, count, CopyTotals<Sum>{{result}, totals, first});
      exec.fence(label);
    } else {
      std::memcpy(static_cast<std::byte*>(result.data) + first * sizeof(Sum), totals, bytes);
    }
  }
}

/// Delivers the one total of `count` terms. If it is wanted on the host and there are few chunks,
/// the host adds their totals itself, in the same order, which is sooner than a device's last team.
template <class Space, class Terms>
void deliver_sum(const std::string& label, const Space& exec, const Destination& result,
                 const Communicator& communicator, Index count, const Terms& terms) {
  using Sum = typename Terms::Value;
  if constexpr (Backend<Space>::is_device) {
    const Chunks<Space, Terms> chunks(1, count);
    if (!result.is_view && communicator.size() == 1 && chunks.count > 1 &&
        chunks.count <= plain_row_length) {
      const Workspace<Space> workspace(exec);
      Sum* partials = workspace.template results<Sum>();
      launch_and_wait(label, exec, partials, chunks.count * sizeof(Sum), [&] {
        launch_chunks(label, exec,
                      OrderedSumKernel<Space, Terms, StoreTotals<Sum>>{
                          terms, {}, count, chunks.length, 0, 1, chunks.count, partials, nullptr});
      });
      Sum row[plain_row_length] = {};
      for (int i = 0; i < chunks.count; ++i) row[i] += partials[i];
      const Sum total = tree_sum<plain_row_length>(row);
      std::memcpy(result.data, &total, sizeof(total));
      return;
    }
  }
  deliver_totals<Sum>(label, exec, result, communicator,
                      [&](const auto& workspace, const auto& store, Index) {
                        launch_ordered_sums(label, exec, workspace, 1, count, terms, store);
                      });
}

}  // namespace lamina::detail
