#include "common/packing.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <numeric>

#include "core/instantiate.hpp"
#include "core/launch.hpp"

namespace lamina::bindings {

Packing::Packing(const Array& array, Order order)
    : data_(static_cast<char*>(array.data)),
      bytes_(facts_of(array.type).bytes),
      row_bytes_(bytes_) {
  std::array<int, most_axes> all_axes{};
  const auto axes = std::span(all_axes).first(array.rank);
  std::iota(axes.rbegin(), axes.rend(), 0);
  if (order == Order::memory)
    std::ranges::stable_sort(axes, {}, [&](int axis) { return std::abs(array.stride[axis]); });
  for (const int axis : axes) {
    packed_stride_[axis] = bytes_;
    bytes_ *= array.extent[axis];
    if (array.extent[axis] == 1) continue;
    if (axes_ == 0 && array.stride[axis] == row_bytes_) {
      row_bytes_ = bytes_;
    } else {
      extent_[axes_] = array.extent[axis];
      stride_[axes_++] = array.stride[axis];
    }
  }
}

template <Index PieceBytes>
struct CopyPieces {
  Packing packing;
  bool packs;
  char* packed;
  Index begin;
  Index end;

  KOKKOS_FUNCTION void operator()(Index piece) const {
    Index at = begin + piece * PieceBytes;
    const Index stop = Kokkos::min(at + PieceBytes, end);
    Index in_row = at % packing.row_bytes_;
    Index rows = at / packing.row_bytes_;
    Kokkos::Array<Index, most_axes> index{};
    char* row = packing.data_;
    for (int axis = 0; axis < packing.axes_; ++axis) {
      index[axis] = rows % packing.extent_[axis];
      rows /= packing.extent_[axis];
      row += index[axis] * packing.stride_[axis];
    }
    while (at < stop) {
      const Index count = Kokkos::min(packing.row_bytes_ - in_row, stop - at);
      char* dense = packed + (at - begin);
      memcpy(packs ? dense : row + in_row, packs ? row + in_row : dense, count);
      at += count;
      in_row = 0;
      for (int axis = 0; axis < packing.axes_; ++axis) {
        row += packing.stride_[axis];
        if (++index[axis] < packing.extent_[axis]) break;
        row -= packing.extent_[axis] * packing.stride_[axis];
        index[axis] = 0;
      }
    }
  }
};

template <class Space>
void Packing::copy(const Space& exec, Direction direction, char* packed, Index begin,
                   Index end) const {
  constexpr Index piece_bytes = detail::runs_on_host<Space> ? 1 << 15 : 8;
  const CopyPieces<piece_bytes> kernel{*this, direction == Direction::pack, packed, begin, end};
  if (end == begin) return;
  // One piece is not worth waking the host's threads.
  if (detail::runs_on_host<Space> && end - begin <= piece_bytes) return kernel(0);
  detail::for_each("lamina::bindings::pack", exec, ceil_div(end - begin, piece_bytes), kernel);
}

#define LAMINA_COPY_ON(Space, unused) \
  template void Packing::copy(const Space&, Direction, char*, Index, Index) const
LAMINA_FOR_EACH_SPACE(LAMINA_COPY_ON, );

}  // namespace lamina::bindings
