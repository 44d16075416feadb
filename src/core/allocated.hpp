#pragma once

#include <string_view>

#include <lamina/core/detail/strided.hpp>
#include <lamina/core/error.hpp>

// A default-constructed View keeps the extents that its type fixes, but has no memory.
namespace lamina::detail {

inline void require_allocated(std::string_view function, std::string_view argument,
                              const void* data) {
  require(data != nullptr, function, argument, "null", "the View must be allocated");
}

template <class T, int Rank>
void require_allocated(std::string_view function, std::string_view argument,
                       const Strided<T, Rank>& view) {
  for (int axis = 0; axis < Rank; ++axis) {
    if (view.extent[axis] == 0) return;
  }
  require_allocated(function, argument, view.data);
}

}  // namespace lamina::detail
