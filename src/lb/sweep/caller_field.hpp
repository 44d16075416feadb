// A caller's strided field as a sweep sees it.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <type_traits>

#include "lb/grid/axis_order.hpp"
#include "lb/sweep/node_lanes.hpp"

namespace lamina::lb::detail {

/// A scalar, a vector, a tensor (9) or populations on each node.
template <class T, int Components>
struct Field {
  T* data = nullptr;
  Kokkos::Array<Index, 3> stride{};
  /// In bytes, so that a GPU adds them straight from the kernel's arguments.
  Kokkos::Array<Index, Components> component{};
  /// Whether the components of a node fill a gapless piece of memory, in any order.
  bool is_interleaved = false;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION auto load(const Lanes& lanes, int y, int z) const {
    T* first = node(lanes.x, y, z);
    Kokkos::Array<typename Lanes::Value, Components> values;
    if constexpr (Lanes::transposes && Components > 1) {
      if (is_interleaved) {
        typename Lanes::Value stored[Components];
        lanes.load_interleaved(stored, Components, first, stride[0]);
        LAMINA_UNROLL
        for (int i = 0; i < Components; ++i) values[i] = stored[position_of(i)];
        return values;
      }
    }
    lanes.by_length([&](const auto& known) {
      LAMINA_UNROLL
      for (int i = 0; i < Components; ++i) {
        values[i] = known.gather(bytes_after(first, component[i]), stride[0]);
      }
    });
    return values;
  }

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void store(
      const Lanes& lanes, int y, int z,
      const Kokkos::Array<typename Lanes::Value, Components>& values) const {
    T* first = node(lanes.readdressed().x, y, z);
    if constexpr (Lanes::transposes && Components > 1) {
      if (is_interleaved) {
        typename Lanes::Value stored[Components];
        LAMINA_UNROLL
        for (int i = 0; i < Components; ++i) stored[position_of(i)] = values[i];
        return lanes.store_interleaved(first, stride[0], stored, Components);
      }
    }
    if constexpr (requires { lanes.staging; }) {
      lanes.store_together(first, component, values);
    } else {
      lanes.by_length([&](const auto& known) {
        LAMINA_UNROLL
        for (int i = 0; i < Components; ++i) {
          known.scatter(bytes_after(first, component[i]), stride[0], values[i]);
        }
      });
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION T* node(int x, int y, int z) const {
    return data + (x * stride[0] + y * stride[1] + z * stride[2]);
  }

  /// Whether every pack of `nodes` nodes is one aligned word in each component.
  bool has_aligned_packs(int nodes) const {
    constexpr auto bytes = static_cast<Index>(sizeof(T));
    Index offsets = static_cast<Index>(reinterpret_cast<std::uintptr_t>(data)) | stride[1] * bytes |
                    stride[2] * bytes;
    for (int i = 0; i < Components; ++i) offsets |= component[i];
    return data == nullptr || (stride[0] == 1 && offsets % (nodes * bytes) == 0);
  }

 private:
  /// Which of an interleaved node's numbers is component i.
  KOKKOS_FORCEINLINE_FUNCTION std::size_t position_of(int i) const {
    return component[i] / sizeof(T);
  }
};

/// The sweep follows the axes of `sweep_axes` from node `first`; components are those of `axes`.
template <int Components, class T, int Rank>
Field<T, Components> field_of(const Strided<T, Rank>& view, const AxisOrder& axes,
                              const AxisOrder& sweep_axes, const Size& first = {}) {
  Field<T, Components> field{
      view.data, sweep_axes.inward<Kokkos::Array<Index, 3>>(view.stride), {}};
  for (int a = 0; a < 3; ++a) field.data += first[a] * view.stride[a];
  Index farthest = 0;
  for (int i = 0; i < Components; ++i) {
    Index position = 0;
    if constexpr (Rank == 5) {
      position = axes.axis[i / 3] * view.stride[3] + axes.axis[i % 3] * view.stride[4];
    } else if constexpr (Rank == 4) {
      position = (Components == 3 ? axes.axis[i] : axes.direction(i)) * view.stride[3];
    }
    field.component[i] = position * static_cast<Index>(sizeof(T));
    farthest = std::max(farthest, position);
  }
  field.is_interleaved = Components > 1 && farthest == Components - 1;
  return field;
}

}  // namespace lamina::lb::detail
