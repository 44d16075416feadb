// Adds each particle's weights to the nodes around it. The terms are rounded to integers, whose sum
// has no order, first in a team's tile and then in the grid.
#pragma once

#include <thread>

#include "fourier/grid/tile.hpp"

namespace lamina::fourier::detail {

/// On a CPU, one lock for a whole plane costs far less than an atomic for each node.
struct alignas(64) PlaneLock {
  int is_held;
};

class HeldPlane {
 public:
  KOKKOS_FUNCTION explicit HeldPlane(PlaneLock& lock) : lock_(lock) {
    KOKKOS_IF_ON_HOST((while (__atomic_exchange_n(&lock_.is_held, 1, __ATOMIC_ACQUIRE) != 0)
                           std::this_thread::yield();))
  }
  HeldPlane(const HeldPlane&) = delete;
  HeldPlane& operator=(const HeldPlane&) = delete;
  KOKKOS_FUNCTION ~HeldPlane() {
    KOKKOS_IF_ON_HOST((__atomic_store_n(&lock_.is_held, 0, __ATOMIC_RELEASE);))
  }

 private:
  PlaneLock& lock_;
};

/// The sum at each node. If the census is crowded, `upper` holds what lies beyond 32 bits.
struct NodeSums {
  std::uint64_t* lower;
  std::uint64_t* upper;
  PlaneLock* locks;
};

template <class Real, class Space>
void spread(const Space& exec, const NodeSums& sums, const BinnedParticles<Real, Space>& binned,
            const GridShape& shape, const Window& window);

}  // namespace lamina::fourier::detail
