// A GPU thread has few registers to load into. A prefetch takes none, and a warp needs only one for
// each cache line, so its threads ask for one population each.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/simd/prefetch.hpp"
#include "lb/storage/geometry.hpp"
#include "lb/storage/streaming.hpp"

namespace lamina::lb::detail {

inline constexpr unsigned line_bytes = 128;

/// For a single step: the packs that share a stretch of a row ask for a later one, on behalf of
/// threads yet to start.
template <class Stored>
struct Prefetcher {
  static constexpr unsigned stretch_nodes = 64;
  static constexpr unsigned line_nodes = line_bytes / sizeof(Stored);
  static constexpr int lead_nodes = 65536;

  const Stored* first_array = nullptr;
  std::uint32_t array_stride = 0;
  /// 0 turns it off.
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
    static_assert(stretch_nodes / Lanes::width >= directions);
    const std::uint32_t array = (row + lanes.x) % stretch_nodes / Lanes::width;
    const std::uint32_t slot = row + lanes.x + distance;
    if (array >= directions || slot >= slots) return;
    LAMINA_UNROLL
    for (unsigned line = 0; line < stretch_nodes; line += line_nodes)
      prefetch_shared_cache(first_array + Index{array} * array_stride + (slot ^ line));
  }
};

/// −1, 0 or 1 for each direction, which a thread can look up without reading memory.
class SignTable {
 public:
  KOKKOS_FUNCTION constexpr SignTable(int (*sign)(int i, int axis), int axis) {
    for (int i = 0; i < directions; ++i) bits_ |= std::uint64_t(sign(i, axis) + 1) << 2 * i;
  }

  KOKKOS_FORCEINLINE_FUNCTION constexpr int operator[](int i) const {
    return static_cast<int>(bits_ >> 2 * i & 3) - 1;
  }

 private:
  std::uint64_t bits_ = 0;
};

/// For a diamond: asks for population i of the `Count` nodes from (x, y, z) on. The row lies on no
/// y face.
template <int Count, class Real, class Offset>
KOKKOS_FORCEINLINE_FUNCTION void prefetch_arrivals(const Streaming<Real, Real, Offset>& streaming,
                                                   int i, int x, int y, int z) {
  constexpr SignTable along_y(slot_step, 1);
  constexpr SignTable along_z(slot_step, 2);
  const Offset row = streaming.row(y + along_y[i], wrap(z + along_z[i], streaming.size[2]));
  LAMINA_UNROLL
  for (unsigned node = 0; node < Count; node += line_bytes / sizeof(Real))
    prefetch_shared_cache(streaming.array[i] + (row + x) + node);
}

}  // namespace lamina::lb::detail
