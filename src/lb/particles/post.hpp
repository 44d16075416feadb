// What kernels have to say about nodes of other ranks goes by letter, through the host.
#pragma once

#include <vector>

#include "core/device_array.hpp"
#include "core/ranks/all_to_all.hpp"
#include "lb/storage/geometry.hpp"

namespace lamina::lb::detail {

/// Asks for the fluid at a node, or brings it a force.
template <class Real>
struct Letter {
  /// In the whole grid.
  Vector<Index> node;
  Vector<Real> force;
  float crowding;
  /// The sender's number for the point's corner.
  std::int32_t corner;
};

template <class Real>
struct Outbox {
  Letter<Real>* letters = nullptr;
  std::int32_t* count = nullptr;

  KOKKOS_FORCEINLINE_FUNCTION void send(const Letter<Real>& letter) const {
    letters[Kokkos::atomic_fetch_add(count, 1)] = letter;
  }
};

template <class Real, class Space>
class Post {
 public:
  /// An empty outbox with room for `most` letters.
  Outbox<Real> open(const Space& exec, Index most) {
    letters_.reserve_with_slack("lamina::lb::letters", exec, most);
    count_.reserve("lamina::lb::letters", exec, 1);
    count_.set_zero(exec);
    return {letters_.data(), count_.data()};
  }

  /// The outbox's letters, by the rank that holds their node. Waits.
  ByRank<Letter<Real>> collect(const Space& exec, const Geometry& geometry) const {
    std::vector<std::int32_t> count;
    count_.read(exec, count);
    std::vector<Letter<Real>> letters(count[0]);
    letters_.copy_to_host(exec, letters.data(), count[0]);
    exec.fence("lamina::lb::letters");
    const Decomposition<3>& ranks = geometry.ranks;
    ByRank<Letter<Real>> sorted(ranks.communicator().size());
    for (const Letter<Real>& letter : letters) {
      const Vector<Index> node = geometry.axes.outward(letter.node);
      const auto holding = [&](int axis) { return ranks.position_holding(axis, node[axis]); };
      sorted[ranks.rank_at({holding(0), holding(1), holding(2)})].push_back(letter);
    }
    return sorted;
  }

  /// Puts the letters of all ranks in a row, where kernels can read them until the next open().
  std::span<const Letter<Real>> deliver(const Space& exec, const ByRank<Letter<Real>>& by_rank) {
    std::vector<Letter<Real>> all;
    for (const auto& letters : by_rank) all.insert(all.end(), letters.begin(), letters.end());
    letters_.reserve_with_slack("lamina::lb::letters", exec, std::ssize(all));
    letters_.assign(exec, all);
    return {letters_.data(), all.size()};
  }

  Index bytes() const { return letters_.bytes(); }

 private:
  DeviceArray<Letter<Real>, Space> letters_;
  DeviceArray<std::int32_t, Space> count_;
};

}  // namespace lamina::lb::detail
