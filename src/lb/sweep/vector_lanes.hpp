#pragma once

#include <algorithm>

#include "core/simd/byte_offset.hpp"
#include "core/simd/half.hpp"
#include "core/simd/masked.hpp"
#include "core/simd/transpose.hpp"
#include "lb/tuning.hpp"

namespace lamina::lb::detail {

/// The NodeLanes of a CPU vector. They touch the memory of `count` nodes only.
template <class Real, int Width>
struct VectorLanes {
  static constexpr int width = Width;
  static constexpr bool transposes = true;
  using Value = Pack<Real, Width>;

  int x;
  int count;
  LaneMask unwritten = 0;

  KOKKOS_FORCEINLINE_FUNCTION VectorLanes readdressed() const { return *this; }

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
    store_masked(to, first_lanes(count) & ~unwritten, narrow<Pack<Stored, Width>>(value));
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
  KOKKOS_FORCEINLINE_FUNCTION void reload_ring(Value& value, LaneMask which, const Stored* base,
                                               Index row, int start, int period) const {
    const Stored* from = base + row + start;
    const LaneMask head = first_lanes(std::min(count, period - start));
    auto stored = load_masked<Pack<Stored, Width>>(from, which & head);
    if ((which & ~head) != 0) stored = load_masked(from - period, which & ~head, stored);
    value = select_lanes(which, widen<Value>(stored), value);
  }

  template <class Stored>
  KOKKOS_FORCEINLINE_FUNCTION void store_ring(Stored* base, Index row, int start, int period,
                                              const Value& value) const {
    Stored* to = base + row + start;
    if (start + count <= period) return store(to, value);
    const LaneMask head = first_lanes(period - start);
    const auto stored = narrow<Pack<Stored, Width>>(value);
    store_masked(to, head & ~unwritten, stored);
    store_masked(to - period, first_lanes(count) & ~(head | unwritten), stored);
  }

  template <class Access>
  [[gnu::flatten]] KOKKOS_FORCEINLINE_FUNCTION void by_length(const Access& access) const {
    access(*this);
  }

  KOKKOS_FORCEINLINE_FUNCTION Value gather(const Real* from, Index stride) const {
    prefetch(bytes_after(from, prefetch_bytes));
    return stride == 1 ? load(from) : gather_lanes(from, stride, count);
  }

  KOKKOS_FORCEINLINE_FUNCTION void scatter(Real* to, Index stride, const Value& value) const {
    prefetch(bytes_after(to, prefetch_bytes));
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
  /// Asks for what follows a square of nodes in memory: the next packs if the nodes are adjacent,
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

}  // namespace lamina::lb::detail
