// Particles that share nodes act on each other explicitly, which is unstable in a crowd. A
// particle's crowding is the number of nodes' worth of fluid that it needs; cells of nodes add it
// up.
#pragma once

#include <cstdint>

#include "core/device_array.hpp"
#include "lb/storage/geometry.hpp"

namespace lamina::lb::detail {

template <int Length>
struct CrowdCells {
  /// A cell's word holds the number of the latest round above this many bits of sum.
  static constexpr int sum_bits = 24;
  static constexpr int units_per_node = 4096;

  /// A cell may need `tolerance` times its nodes. One particle needs 8 at most, and is always
  /// stable.
  CrowdCells(const Geometry& geometry, int tolerance) {
    Index nodes = 1;
    for (int a = 0; a < 3; ++a) {
      count[a] = ceil_div(geometry.extent[a], Length);
      nodes *= std::min<Index>(geometry.size[a], Length);
    }
    limit = tolerance * std::max<Index>(nodes, 8) * units_per_node;
  }

  Index size() const { return Index{count[0]} * count[1] * count[2]; }

  KOKKOS_FORCEINLINE_FUNCTION bool overflow(const Point& node, float crowding,
                                            std::uint64_t round) const {
    std::uint64_t* cell =
        words + offset(node[0] / Length, node[1] / Length, node[2] / Length, count[0], count[1]);
    const auto units = static_cast<std::uint64_t>(crowding * units_per_node);
    Kokkos::atomic_max(cell, round << sum_bits);
    return (Kokkos::atomic_fetch_add(cell, units) + units) % (1U << sum_bits) > limit;
  }

  std::uint64_t* words = nullptr;
  Point count{};
  std::uint64_t limit;
};

class CrowdWatch {
 public:
  /// Each step has a higher `round` than the last, which spares clearing the memory.
  template <class Space>
  CrowdWatch(const Space& exec, const Geometry& geometry, DeviceArray<std::uint64_t, Space>& memory,
             std::uint64_t round)
      : wide_(geometry, 1), narrow_(geometry, 2), round_(round) {
    if (memory.reserve("lamina::lb::crowds", exec, wide_.size() + narrow_.size()))
      memory.set_zero(exec);
    wide_.words = memory.data();
    narrow_.words = memory.data() + wide_.size();
  }

  KOKKOS_FORCEINLINE_FUNCTION bool overflows(const Point& node, float crowding) const {
    const bool is_wide_full = wide_.overflow(node, crowding, round_);
    return narrow_.overflow(node, crowding, round_) || is_wide_full;
  }

 private:
  CrowdCells<4> wide_;
  /// A small clump bears more, since streaming carries most of its momentum away at once.
  CrowdCells<2> narrow_;
  std::uint64_t round_;
};

}  // namespace lamina::lb::detail
