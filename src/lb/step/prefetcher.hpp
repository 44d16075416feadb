#pragma once

#include <algorithm>
#include <cstdint>

#include "core/simd/prefetch.hpp"
#include "lb/storage/geometry.hpp"

namespace lamina::lb::detail {

/// With 16 bits a population, a GPU's threads keep too few bytes in flight to fill its memory bus.
/// So the packs that share a cache line each ask for a line of one array, for threads yet to start.
struct Prefetcher {
  static constexpr unsigned line_nodes = 64;
  static constexpr int lead_nodes = 65536;

  const Half* first_array = nullptr;
  std::uint32_t array_stride = 0;
  std::uint32_t slots = 0;
  int distance = 0;

  template <class Streaming>
  void aim(const Streaming& streaming, const Geometry& geometry, bool is_backward) {
    first_array = streaming.array[0];
    array_stride = std::min(streaming.array[1], streaming.array[2]) - first_array;
    slots = geometry.slots();
    const int whole_rows = lead_nodes / std::max(geometry.pitch, 1) * geometry.pitch;
    distance = whole_rows == 0 ? lead_nodes : (is_backward ? -whole_rows : whole_rows);
  }

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::uint32_t row) const {
    static_assert(line_nodes / Lanes::width >= directions);
    const std::uint32_t array = (row + lanes.x) % line_nodes / Lanes::width;
    const std::uint32_t slot = row + lanes.x + distance;
    if (array < directions && slot < slots) {
      prefetch_shared_cache(first_array + Index{array} * array_stride + slot);
    }
  }
};

}  // namespace lamina::lb::detail
