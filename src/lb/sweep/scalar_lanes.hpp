#pragma once

#include <cstdint>

#include <lamina/core/index.hpp>
#include <lamina/lb/node.hpp>

#include "core/simd/half.hpp"
#include "core/simd/masked.hpp"
#include "core/simd/opaque.hpp"
#include "core/simd/pair.hpp"

namespace lamina::lb::detail {

/// The NodeLanes of a GPU thread: one node, or a Pair, in scalar registers. The rows that load()
/// and store() reach are padded to whole packs.
template <class Real, int Width>
struct ScalarLanes {
  static constexpr int width = Width;
  static constexpr bool transposes = false;
  template <class T>
  using Packed = std::conditional_t<Width == 1, T, Pair<T>>;
  using Value = Packed<Real>;

  int x;
  int count;
  LaneMask unwritten = 0;

  KOKKOS_FORCEINLINE_FUNCTION static void prefetch(const void* /*address*/) {}

  /// The same pack, for the stores that follow a collision: on a GPU it is cheaper to work their
  /// addresses out again than to hold those of the loads in 38 registers.
  KOKKOS_FORCEINLINE_FUNCTION ScalarLanes readdressed() const {
    return {opaque(x), count, unwritten};
  }

  template <class Stored>
  KOKKOS_FORCEINLINE_FUNCTION Value load(const Stored* from) const {
    if constexpr (Width * sizeof(Stored) == sizeof(std::uint32_t) && Width > 1) {
      // As one word, or the compiler loads each half on its own.
      const std::uint32_t word = *reinterpret_cast<const std::uint32_t*>(from);
      return widen<Value>(Kokkos::bit_cast<Packed<Stored>>(word));
    } else {
      return widen<Value>(*reinterpret_cast<const Packed<Stored>*>(from));
    }
  }

  template <class Stored>
  KOKKOS_FORCEINLINE_FUNCTION void store(Stored* to, const Value& value) const {
    if (unwritten == 0) {
      *reinterpret_cast<Packed<Stored>*>(to) = narrow<Packed<Stored>>(value);
      return;
    }
    for (int l = 0; l < Width; ++l) {
      if (!has_lane(unwritten, l)) to[l] = narrow<Stored>(get_lane(value, l));
    }
  }

  template <class Stored, class Offset>
  KOKKOS_FORCEINLINE_FUNCTION Value load_ring(const Stored* base, Offset row, int start,
                                              int period) const {
    Value value{};
    for (int l = 0; l < Width; ++l) {
      set_lane(value, l, widen<Real>(base[row + ring_column(start, l, period)]));
    }
    return value;
  }

  template <class Stored, class Offset>
  KOKKOS_FORCEINLINE_FUNCTION void reload_ring(Value& value, LaneMask which, const Stored* base,
                                               Offset row, int start, int period) const {
    for (int l = 0; l < Width; ++l) {
      if (has_lane(which, l))
        set_lane(value, l, widen<Real>(base[row + ring_column(start, l, period)]));
    }
  }

  template <class Stored, class Offset>
  KOKKOS_FORCEINLINE_FUNCTION void store_ring(Stored* base, Offset row, int start, int period,
                                              const Value& value) const {
    for (int l = 0; l < Width; ++l) {
      if (has(l) && !has_lane(unwritten, l))
        base[row + ring_column(start, l, period)] = narrow<Stored>(get_lane(value, l));
    }
  }

  /// Calls access(pack) with a constant `count`, so that no branch comes between a node's loads.
  template <class Access>
  KOKKOS_FORCEINLINE_FUNCTION void by_length(const Access& access) const {
    has(Width - 1) ? access(ScalarLanes{x, Width}) : access(ScalarLanes{x, 1});
  }

  /// From a caller's field, which has no padding. A Pair needs it contiguous and aligned.
  KOKKOS_FORCEINLINE_FUNCTION Value gather(const Real* from, Index /*stride*/) const {
    return has(Width - 1) ? load(from) : broadcast<Value>(*from);
  }

  KOKKOS_FORCEINLINE_FUNCTION void scatter(Real* to, Index /*stride*/, const Value& value) const {
    if (has(Width - 1)) return store(to, value);
    *to = get_lane(value, 0);
  }

  KOKKOS_FORCEINLINE_FUNCTION static Value with_lane(Value value, int lane, Real scalar) {
    for (int l = 0; l < Width; ++l) {
      if (Width == 1 || l == lane) set_lane(value, l, scalar);
    }
    return value;
  }

  KOKKOS_FORCEINLINE_FUNCTION Value pad(const Value& value, Real fill) const {
    return has(Width - 1) ? value : with_lane(value, Width - 1, fill);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION bool has(int lane) const { return lane == 0 || lane < count; }

  KOKKOS_FORCEINLINE_FUNCTION static int ring_column(int start, int lane, int period) {
    return lane > 0 && start + lane == period ? 0 : start + lane;
  }
};

}  // namespace lamina::lb::detail
