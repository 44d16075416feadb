// A CPU's sweep that fills a caller's field. If the field's fastest axis is not the rows', as in
// C's order, each node of a row lies in another cache line and page. So a thread gathers several
// rows in a buffer, and writes them out across the rows.
#pragma once

#include <algorithm>
#include <string>

#include "lb/sweep/caller_field.hpp"
#include "lb/sweep/interleaved_store.hpp"

namespace lamina::lb::detail {

/// Body::with_output(body, use) calls use(field) with the Field that the body stores to.
template <class Real, class Lanes, class Body>
struct BufferedSweep {
  static constexpr int tile_columns = 128;
  static constexpr int most_rows = 16;
  /// A node's populations fill cache lines by themselves.
  static constexpr int most_components = 9;
  /// Keeps the buffer's lines out of each other's cache sets.
  static constexpr int pitch = tile_columns + 16;

  Body body;
  Point size;
  /// The axis, y or z, along which the rows of a tile follow each other.
  int across;
  /// A tile of one row needs no buffer.
  int tile_rows;
  Numbering numbering;

  void operator()(Index item) const {
    const Point tile = numbering(static_cast<int>(item));
    Point first{tile[0] * tile_columns, tile[2], tile[2]};
    first[across] = tile[1] * tile_rows;
    const int columns = std::min(int{tile_columns}, size[0] - first[0]);
    const int rows = std::min(tile_rows, size[across] - first[across]);

    alignas(64) Real buffer[most_rows * most_components * pitch];
    Body writer = body;
    for (int row = 0; row < rows; ++row) {
      if (tile_rows > 1)
        Body::with_output(writer, [&](auto& field) { aim(field, buffer, row, first[0]); });
      Point at = first;
      at[across] += row;
      for (int x = first[0]; x < first[0] + columns; x += Lanes::width)
        writer(lanes_at<Lanes>(x / Lanes::width, size[0]), at[1], at[2]);
    }
    if (tile_rows > 1)
      Body::with_output(body,
                        [&](const auto& field) { drain(field, buffer, first, columns, rows); });
  }

 private:
  /// Makes the field one row of the buffer, which is [row][component][column].
  template <int Components>
  static void aim(Field<Real, Components>& field, Real* buffer, int row, int first_column) {
    field = {.data = buffer, .stride = {1, 0, 0}};
    for (int i = 0; i < Components; ++i)
      field.component[i] =
          (Index{row * Components + i} * pitch - first_column) * Index{sizeof(Real)};
  }

  template <int Components>
  void drain(const Field<Real, Components>& field, const Real* buffer, const Point& first,
             int columns, int rows) const {
    for (int column = 0; column < columns; ++column) {
      Real* node = field.node(first[0] + column, first[1], first[2]);
      const Real* from = buffer + column;
      for (int row = 0; row < rows; ++row, node += field.stride[across]) {
        LAMINA_UNROLL
        for (int i = 0; i < Components; ++i, from += pitch)
          *bytes_after(node, field.component[i]) = *from;
      }
    }
  }
};

/// Calls body(lanes, y, z) for each pack of a whole block. The body overwrites one caller's field.
template <class Real, class Space, class Body>
void fill_field(const std::string& label, const Space& exec, const Point& size, Order order,
                const Body& body) {
  Body::with_output(body, [&](const auto& field) {
    if constexpr (Tuning<Space>::is_device) {
      sweep_into<Real>(label, exec, size, order, field.is_interleaved, body);
    } else {
      using Tiles = BufferedSweep<Real, LanesOf<Real, Space>, Body>;
      const int across = order == Order::transposed ? 2 : 1;
      const bool is_buffered = field.stride[across] < field.stride[0] &&
                               field.component.size() <= Tiles::most_components;
      const int rows = is_buffered ? Tiles::most_rows : 1;
      const Point tiles{ceil_div(size[0], Tiles::tile_columns), ceil_div(size[across], rows),
                        size[3 - across]};
      for_each(label, exec, Index{tiles[0]} * tiles[1] * tiles[2],
               Tiles{body, size, across, rows, {tiles[0], tiles[1]}});
    }
  });
}

}  // namespace lamina::lb::detail
