// What every array argument must be, whatever its extents.
#pragma once

#include <string_view>
#include <type_traits>

#include <lamina/core/detail/strided.hpp>
#include <lamina/core/error.hpp>
#include <lamina/core/scalar.hpp>

#include "core/checks/overlap.hpp"
#include "core/simd/wide.hpp"

namespace lamina::detail {

template <class T>
void check_element(std::string_view function, std::string_view argument, const T* element) {
  // A default-constructed View keeps the extents that its type fixes, but has no memory.
  require(element != nullptr, function, argument, "null", "the View must be allocated");
  require(is_aligned(element, alignof(real_t<T>)), function, argument,
          static_cast<const void*>(element), "must be aligned to ", alignof(real_t<T>), " bytes");
}

/// Unless it is empty, it has memory. If it is an output, each element has its own.
template <class T, int Rank>
void check_array(std::string_view function, std::string_view argument,
                 const Strided<T, Rank>& array) {
  for (int axis = 0; axis < Rank; ++axis) {
    if (array.extent[axis] == 0) return;
  }
  check_element(function, argument, array.data);
  if constexpr (!std::is_const_v<T>) {
    require(!overlaps_itself({argument, array}), function, argument, array.extent,
            "with the strides ", array.stride, " the elements of this output share memory");
  }
}

}  // namespace lamina::detail
