#pragma once

#include "lb/storage/geometry.hpp"
#include "lb/sweep/caller_field.hpp"

namespace lamina::lb::detail {

/// A caller's fields; those that a call does not use stay null. read_fields writes one at a time.
template <class T>
struct Hydrodynamics {
  Field<T, 1> density;
  Field<T, 3> velocity;
  Field<T, 9> stress;
};

/// The order of a sweep over a block that suits the strides of a caller's field.
struct FieldOrder {
  FieldOrder(const Geometry& geometry, const Kokkos::Array<Index, 3>& stride) {
    if (geometry.extent[2] <= 1 || stride[2] >= stride[1]) return;
    order = Order::transposed;
    axis = 2;
  }

  Order order = Order::forward;
  /// For FluidStorage::access.
  int axis = 0;
};

}  // namespace lamina::lb::detail
