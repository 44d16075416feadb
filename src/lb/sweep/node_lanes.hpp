// A run is up to `width` consecutive nodes of a row, which one thread updates side by side. Full
// and partial runs differ only in how they reach memory, so all nodes get the same arithmetic.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include <lamina/core/index.hpp>
#include <lamina/lb/node.hpp>

#include "core/backend.hpp"
#include "core/simd/half.hpp"
#include "core/simd/masked.hpp"
#include "core/simd/opaque.hpp"
#include "core/simd/pair.hpp"
#include "core/simd/transpose.hpp"

namespace lamina::lb::detail {

/// Brings a coordinate that is less than one period outside back into [0, period).
KOKKOS_FORCEINLINE_FUNCTION int wrap(int coordinate, int period) {
  if (coordinate < 0) return coordinate + period;
  return coordinate >= period ? coordinate - period : coordinate;
}

inline constexpr int prefetch_bytes = 256;

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T* advance(T* pointer, Index bytes) {
  using Byte = std::conditional_t<std::is_const_v<T>, const char, char>;
  return reinterpret_cast<T*>(reinterpret_cast<Byte*>(pointer) + bytes);
}

/// One node, or a Pair, in scalar registers. The rows that load() and store() reach are padded to
/// whole runs.
template <class Real, int Width>
struct ScalarRun {
  static constexpr int width = Width;
  static constexpr bool transposes = false;
  template <class T>
  using Lanes = std::conditional_t<Width == 1, T, Pair<T>>;
  using Value = Lanes<Real>;

  int x;
  int count;

  KOKKOS_FORCEINLINE_FUNCTION static void prefetch(const void* /*address*/) {}

  /// The same run, for the stores that follow a collision: on a GPU it is cheaper to work their
  /// addresses out again than to hold those of the loads in 38 registers.
  KOKKOS_FORCEINLINE_FUNCTION ScalarRun afresh() const { return {opaque(x), count}; }

  template <class Stored>
  KOKKOS_FORCEINLINE_FUNCTION Value load(const Stored* from) const {
    if constexpr (Width * sizeof(Stored) == sizeof(std::uint32_t) && Width > 1) {
      // As one word, or the compiler loads each half on its own.
      const std::uint32_t word = *reinterpret_cast<const std::uint32_t*>(from);
      return widen<Value>(Kokkos::bit_cast<Lanes<Stored>>(word));
    } else {
      return widen<Value>(*reinterpret_cast<const Lanes<Stored>*>(from));
    }
  }

  template <class Stored>
  KOKKOS_FORCEINLINE_FUNCTION void store(Stored* to, const Value& value) const {
    *reinterpret_cast<Lanes<Stored>*>(to) = narrow<Lanes<Stored>>(value);
  }

  /// Lane l comes from base[row + (start + l) % period].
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
  KOKKOS_FORCEINLINE_FUNCTION void store_ring(Stored* base, Offset row, int start, int period,
                                              const Value& value) const {
    for (int l = 0; l < Width; ++l) {
      if (has(l)) base[row + ring_column(start, l, period)] = narrow<Stored>(get_lane(value, l));
    }
  }

  /// Calls access(run) with a constant `count`, so that no branch comes between a node's loads.
  template <class Access>
  KOKKOS_FORCEINLINE_FUNCTION void by_length(const Access& access) const {
    has(Width - 1) ? access(ScalarRun{x, Width}) : access(ScalarRun{x, 1});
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

  /// `value`, with `fill` in the lanes that hold no node.
  KOKKOS_FORCEINLINE_FUNCTION Value pad(const Value& value, Real fill) const {
    return has(Width - 1) ? value : with_lane(value, Width - 1, fill);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION bool has(int lane) const { return lane == 0 || lane < count; }

  KOKKOS_FORCEINLINE_FUNCTION static int ring_column(int start, int lane, int period) {
    return lane > 0 && start + lane == period ? 0 : start + lane;
  }
};

/// The same calls on the lanes of a CPU vector. They touch the memory of `count` nodes only.
template <class Real, int Width>
struct VectorRun {
  static constexpr int width = Width;
  static constexpr bool transposes = true;
  using Value = Pack<Real, Width>;

  int x;
  int count;

  KOKKOS_FORCEINLINE_FUNCTION VectorRun afresh() const { return *this; }

  /// A CPU's own prefetcher may not follow masked accesses, nor as many streams as a node has.
  KOKKOS_FORCEINLINE_FUNCTION static void prefetch(const void* address) {
    __builtin_prefetch(address);
  }

  template <class Stored>
  KOKKOS_FORCEINLINE_FUNCTION Value load(const Stored* from) const {
    return widen<Value>(load_masked<Pack<Stored, Width>>(from, first_lanes(count)));
  }

  template <class Stored>
  KOKKOS_FORCEINLINE_FUNCTION void store(Stored* to, const Value& value) const {
    store_masked(to, first_lanes(count), narrow<Pack<Stored, Width>>(value));
  }

  template <class Stored>
  KOKKOS_FORCEINLINE_FUNCTION Value load_ring(const Stored* base, Index row, int start,
                                              int period) const {
    const Stored* from = base + row + start;
    if (start + count <= period) return load(from);
    const LaneMask head = first_lanes(period - start);
    return widen<Value>(load_masked(from - period, first_lanes(count) & ~head,
                                    load_masked<Pack<Stored, Width>>(from, head)));
  }

  template <class Stored>
  KOKKOS_FORCEINLINE_FUNCTION void store_ring(Stored* base, Index row, int start, int period,
                                              const Value& value) const {
    Stored* to = base + row + start;
    if (start + count <= period) return store(to, value);
    const LaneMask head = first_lanes(period - start);
    const auto stored = narrow<Pack<Stored, Width>>(value);
    store_masked(to, head, stored);
    store_masked(to - period, first_lanes(count) & ~head, stored);
  }

  template <class Access>
  [[gnu::flatten]] KOKKOS_FORCEINLINE_FUNCTION void by_length(const Access& access) const {
    access(*this);
  }

  KOKKOS_FORCEINLINE_FUNCTION Value gather(const Real* from, Index stride) const {
    prefetch(advance(from, prefetch_bytes));
    return stride == 1 ? load(from) : gather_lanes(from, stride, count);
  }

  KOKKOS_FORCEINLINE_FUNCTION void scatter(Real* to, Index stride, const Value& value) const {
    prefetch(advance(to, prefetch_bytes));
    stride == 1 ? store(to, value) : scatter_lanes(to, stride, count, value);
  }

  /// For nodes `stride` apart whose components are consecutive: a Value for each component.
  [[gnu::noinline]] void load_interleaved(Value* values, int components, const Real* from,
                                          Index stride) const {
    for (int done = 0; done < components; done += Width) {
      const int columns = std::min(Width, components - done);
      prefetch_after(from + done, stride, components);
      Value square[Width];
      LAMINA_UNROLL
      for (int l = 0; l < Width; ++l) {
        square[l] =
            load_masked<Value>(from + l * stride + done, l < count ? first_lanes(columns) : 0);
      }
      transpose(square);
      LAMINA_UNROLL
      for (int k = 0; k < Width; ++k) {
        if (k < columns) values[done + k] = square[k];
      }
    }
  }

  [[gnu::noinline]] void store_interleaved(Real* to, Index stride, const Value* values,
                                           int components) const {
    for (int done = 0; done < components; done += Width) {
      const int columns = std::min(Width, components - done);
      prefetch_after(to + done, stride, components);
      Value square[Width];
      LAMINA_UNROLL
      for (int k = 0; k < Width; ++k) square[k] = values[done + std::min(k, columns - 1)];
      transpose(square);
      LAMINA_UNROLL
      for (int l = 0; l < Width; ++l) {
        if (l < count) store_masked(to + l * stride + done, first_lanes(columns), square[l]);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static Value with_lane(const Value& value, int lane, Real scalar) {
    return lane_numbers() == static_cast<Real>(lane) ? broadcast<Value>(scalar) : value;
  }

  KOKKOS_FORCEINLINE_FUNCTION Value pad(const Value& value, Real fill) const {
    return lane_numbers() < static_cast<Real>(count) ? value : broadcast<Value>(fill);
  }

 private:
  /// Asks for what follows a square of nodes in memory: the next runs if the nodes are adjacent,
  /// and otherwise each node's neighbours.
  KOKKOS_FORCEINLINE_FUNCTION static void prefetch_after(const Real* first, Index stride,
                                                         int components) {
    const Index distance = stride == components ? 2 * Width * stride : 2 * components + Width;
    LAMINA_UNROLL
    for (int l = 0; l < Width; ++l) prefetch(first + l * stride + distance);
  }

  KOKKOS_FORCEINLINE_FUNCTION static Value lane_numbers() {
    Value numbers{};
    LAMINA_UNROLL
    for (int l = 0; l < Width; ++l) numbers[l] = static_cast<Real>(l);
    return numbers;
  }

  KOKKOS_FORCEINLINE_FUNCTION static Value gather_lanes(const Real* from, Index stride, int count) {
    Value value{};
    for (int l = 0; l < count; ++l) value[l] = from[l * stride];
    return value;
  }

  KOKKOS_FORCEINLINE_FUNCTION static void scatter_lanes(Real* to, Index stride, int count,
                                                        Value value) {
    for (int l = 0; l < count; ++l) to[l * stride] = value[l];
  }
};

/// The run of a backend. Where threads are scalar, each takes `ScalarNodes` nodes.
template <class Real, class Space, int ScalarNodes = 1>
using RunOf =
    std::conditional_t<Backend<Space>::template lanes<Real> == 1, ScalarRun<Real, ScalarNodes>,
                       VectorRun<Real, Backend<Space>::template lanes<Real>>>;

}  // namespace lamina::lb::detail
