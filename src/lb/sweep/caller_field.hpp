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

  template <class Run>
  KOKKOS_FORCEINLINE_FUNCTION auto load(const Run& run, int y, int z) const {
    T* first = node(run.x, y, z);
    Kokkos::Array<typename Run::Value, Components> values;
    if constexpr (Run::transposes && Components > 1) {
      if (is_interleaved) {
        typename Run::Value stored[Components];
        run.load_interleaved(stored, Components, first, stride[0]);
        LAMINA_UNROLL
        for (int i = 0; i < Components; ++i)
          values[i] = *advance(stored, component[i] * Run::width);
        return values;
      }
    }
    run.by_length([&](const auto& known) {
      LAMINA_UNROLL
      for (int i = 0; i < Components; ++i) {
        values[i] = known.gather(advance(first, component[i]), stride[0]);
      }
    });
    return values;
  }

  template <class Run>
  KOKKOS_FORCEINLINE_FUNCTION void store(
      const Run& run, int y, int z,
      const Kokkos::Array<typename Run::Value, Components>& values) const {
    T* first = node(run.afresh().x, y, z);
    if constexpr (Run::transposes && Components > 1) {
      if (is_interleaved) {
        typename Run::Value stored[Components];
        LAMINA_UNROLL
        for (int i = 0; i < Components; ++i)
          *advance(stored, component[i] * Run::width) = values[i];
        return run.store_interleaved(first, stride[0], stored, Components);
      }
    }
    if constexpr (requires { run.staging; }) {
      run.store_together(first, component, values);
    } else {
      run.by_length([&](const auto& known) {
        LAMINA_UNROLL
        for (int i = 0; i < Components; ++i) {
          known.scatter(advance(first, component[i]), stride[0], values[i]);
        }
      });
    }
  }

  /// Whether every run of `nodes` nodes is one aligned word in each component.
  bool has_aligned_runs(int nodes) const {
    constexpr auto bytes = static_cast<Index>(sizeof(T));
    Index offsets = static_cast<Index>(reinterpret_cast<std::uintptr_t>(data)) | stride[1] * bytes |
                    stride[2] * bytes;
    for (int i = 0; i < Components; ++i) offsets |= component[i];
    return data == nullptr || (stride[0] == 1 && offsets % (nodes * bytes) == 0);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION T* node(int x, int y, int z) const {
    return data + (x * stride[0] + y * stride[1] + z * stride[2]);
  }
};

/// The sweep runs along the axes of `walk` from node `first`; components are those of `frame`.
template <int Components, class T, int Rank>
Field<T, Components> field_of(const Strided<T, Rank>& view, const Frame& frame, const Frame& walk,
                              const Size& first = {}) {
  Field<T, Components> field{view.data, walk.inward<Kokkos::Array<Index, 3>>(view.stride), {}};
  for (int a = 0; a < 3; ++a) field.data += first[a] * view.stride[a];
  Index farthest = 0;
  for (int i = 0; i < Components; ++i) {
    Index position = 0;
    if constexpr (Rank == 5) {
      position = frame.axis[i / 3] * view.stride[3] + frame.axis[i % 3] * view.stride[4];
    } else if constexpr (Rank == 4) {
      position = (Components == 3 ? frame.axis[i] : frame.direction(i)) * view.stride[3];
    }
    field.component[i] = position * static_cast<Index>(sizeof(T));
    farthest = std::max(farthest, position);
  }
  field.is_interleaved = Components > 1 && farthest == Components - 1;
  return field;
}

}  // namespace lamina::lb::detail
