// Finds out whether two strided arrays share memory. Columns of one table may interleave and still
// share none, so comparing their address ranges is not enough.
#pragma once

#include <array>
#include <initializer_list>
#include <string_view>

#include <lamina/core/detail/strided.hpp>

namespace lamina::detail {

/// The bytes of one argument.
struct Footprint {
  static constexpr int most_axes = 5;

  struct Axis {
    Index stride;
    Index steps;
  };

  Footprint() = default;

  template <class T, int Rank>
  Footprint(std::string_view name, const Strided<T, Rank>& view)
      : argument(name), data(view.data), element_bytes(sizeof(T)), span(element_bytes) {
    static_assert(Rank <= most_axes);
    bool is_empty = data == nullptr;
    for (int axis = 0; axis < Rank; ++axis) {
      axes[axis] = {view.stride[axis] * element_bytes, view.extent[axis] - 1};
      span += axes[axis].stride * axes[axis].steps;
      is_empty = is_empty || view.extent[axis] == 0;
    }
    if (is_empty) span = 0;
  }

  /// One element, or none if it is null.
  template <class T>
  Footprint(std::string_view name, T* element)
      : Footprint(name, Strided<T, 1>{element, {1}, {1}}) {}

  std::string_view argument;
  const void* data = nullptr;
  Index element_bytes = 0;
  /// From the first byte to past the last.
  Index span = 0;
  std::array<Axis, most_axes> axes{};
};

/// Exact for subviews of one array. Strides with no common pattern may need a long search, which
/// is given up in favour of "no".
bool overlap(const Footprint& a, const Footprint& b);

/// Whether two elements of one array share memory, as with a stride of 0.
bool overlaps_itself(const Footprint& array);

/// Throws if an output shares memory with another output or with an input.
void require_apart(std::string_view function, std::initializer_list<Footprint> outputs,
                   std::initializer_list<Footprint> inputs = {});

/// The same for a call that maps each element of a vector to one of another, and so may work in
/// place.
void require_apart_or_in_place(std::string_view function, const Footprint& output,
                               const Footprint& input);

}  // namespace lamina::detail
