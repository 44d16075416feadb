#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <lamina/core/error.hpp>

namespace lamina {
namespace detail {
class Transport;
}

/// The caller's own collectives, from a library that Lamina need not know. They throw if they fail.
struct Collectives {
  int rank = 0;
  int size = 1;
  /// Gives every rank the bytes of each, in rank order.
  std::function<void(std::span<std::byte> all, std::span<const std::byte> own)> gather{};
  /// Replaces each value by its sum over the ranks, with the same bits on every rank.
  std::function<void(std::span<double> values)> sum{};
};

/// The ranks that share a job. A default-constructed one is this process alone; for MPI, see
/// lamina::mpi::communicator. Copies are cheap and share one context. Every call but rank() and
/// size() is collective, and works on host memory.
class Communicator {
 public:
  Communicator() = default;

  /// Serves the reductions and the Fourier module, but no call that exchanges halos.
  static Communicator from(Collectives collectives);
  // No moves, which would leave a rank and a size without their context.
  Communicator(const Communicator&) = default;
  Communicator& operator=(const Communicator&) = default;

  int rank() const { return rank_; }
  int size() const { return size_; }

  /// Replaces each value by its sum over the ranks, with the same bits on every rank.
  void sum(std::span<double> values) const;
  void sum(std::span<std::uint64_t> values) const;

  double sum(double value) const;
  std::int64_t sum(std::int64_t value) const;

  /// Every rank's value, in rank order.
  template <class T>
  std::vector<T> gather(const T& value) const {
    static_assert(std::is_trivially_copyable_v<T>, "only plain data can be sent to other ranks");
    std::vector<T> all(size_, value);
    gather_bytes(std::as_writable_bytes(std::span(all)), std::as_bytes(std::span(&value, 1)));
    return all;
  }

  /// Gives every rank the bytes of rank `root`.
  void broadcast(std::span<std::byte> bytes, int root = 0) const;

  /// Runs `work`, which must not communicate. If it throws on any rank, all ranks throw an Error
  /// with the message of the lowest such rank.
  template <class Work>
  void agree(const Work& work) const {
    if (size_ == 1) {
      work();
    } else {
      agree_across_ranks(std::cref(work));
    }
  }

 private:
  friend class detail::Transport;
  explicit Communicator(std::shared_ptr<detail::Transport> transport);
  void gather_bytes(std::span<std::byte> all, std::span<const std::byte> own) const;
  void agree_across_ranks(const std::function<void()>& work) const;

  std::shared_ptr<detail::Transport> transport_;  // null for this process alone
  int rank_ = 0;
  int size_ = 1;
};

/// How a grid is spread over ranks. A bare Communicator converts to one.
struct Distribution {
  Distribution(const Communicator& ranks = {}, std::vector<int> ranks_per_axis = {},
               std::vector<int> loopback = {})
      : communicator(ranks), grid(std::move(ranks_per_axis)), loopback_axes(std::move(loopback)) {}

  Communicator communicator;
  /// Ranks along each axis. Lamina chooses the entries that are 0, and all of them if empty.
  std::vector<int> grid;
  /// Axes whose halos go through the exchange even if one rank spans them, to test or time it.
  std::vector<int> loopback_axes;
};

}  // namespace lamina
