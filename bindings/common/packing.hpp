// Copies an array of any strides to or from one without gaps.
#pragma once

#include "common/array.hpp"

namespace lamina::bindings {

class Packing {
 public:
  /// Of the axes in the packed copy. With that of the array's memory, both sides are read in order.
  enum class Order { memory, c };

  explicit Packing(const Array& array, Order order = Order::memory);

  Index bytes() const { return bytes_; }

  /// Of the packed copy, in bytes.
  const std::array<Index, most_axes>& packed_strides() const { return packed_stride_; }

  enum class Direction { pack, unpack };

  /// Moves the bytes [begin, end) of the packed copy, which lie from `packed` on.
  template <class Space>
  void copy(const Space& exec, Direction direction, char* packed, Index begin, Index end) const;

 private:
  template <Index PieceBytes>
  friend struct CopyPieces;

  char* data_;
  Index bytes_;
  /// The array is rows of so many contiguous bytes, along these axes.
  Index row_bytes_;
  int axes_ = 0;
  Kokkos::Array<Index, most_axes> extent_{};
  Kokkos::Array<Index, most_axes> stride_{};
  std::array<Index, most_axes> packed_stride_{};
};

}  // namespace lamina::bindings
