#include "lb/storage/halo_routes.hpp"

#include <algorithm>
#include <cstdlib>

#include "lb/grid/split_range.hpp"

namespace lamina::lb::detail {
namespace {

/// A rectangle of one population that one rank needs from another.
struct Piece {
  int sender;
  int direction;
  /// Crosses a shear plane that the block holds both sides of, and stays on its rank.
  bool is_direct;
  /// The two axes that it spans.
  std::array<int, 2> axes;
  /// In the sender's block.
  Box source;
  /// In the receiver's face buffers.
  Placement destination;
};

/// Cuts what enters `block` in direction i through one face into pieces of one sender each.
void add_pieces(std::vector<Piece>& pieces, const Geometry& geometry, int receiver, int normal,
                int side, int i, Placement destination, double offset) {
  const std::array<int, 2> axes{normal == 0 ? 1 : 0, normal == 2 ? 1 : 2};
  const Box block = geometry.block_of(receiver);
  Box wanted = block;
  if (side == 1) wanted.origin[normal] += block.extent[normal] - 1;
  wanted.extent[normal] = 1;
  for (int a = 0; a < 3; ++a) wanted.origin[a] -= lattice_velocity(i, a);
  if (normal == 1) {
    for (int d = 0; d < 2; ++d) {
      destination.offset += (window_margin - lattice_velocity(i, axes[d])) * destination.stride[d];
    }
    if (geometry.is_at_plane(block, side)) {
      const int flow = geometry.flow;
      wanted.origin[flow] += resampling<double>(offset, geometry.size[flow], side).shift;
      ++wanted.extent[flow];
    }
  }

  const auto along = [&](int a) {
    return stretches(geometry.ranks, geometry.frame.axis[a], wanted.origin[a], wanted.extent[a]);
  };
  const Stretch layer = along(normal).front();
  const std::vector<Stretch> columns = along(axes[0]);
  for (const Stretch& rows : along(axes[1])) {
    for (const Stretch& column : columns) {
      Piece piece{0, i, false, axes, {}, destination};
      Decomposition<3>::Place place{};
      for (const auto& [a, stretch] :
           {std::pair{normal, layer}, std::pair{axes[0], column}, std::pair{axes[1], rows}}) {
        place[a] = stretch.place;
        piece.source.origin[a] = stretch.in_block;
        piece.source.extent[a] = stretch.length;
      }
      piece.sender = geometry.ranks.rank_at(geometry.frame.outward(place));
      piece.is_direct = !geometry.is_exchanged(normal) && piece.sender == receiver;
      piece.destination.offset += column.in_range + rows.in_range * destination.stride[1];
      pieces.push_back(piece);
    }
  }
}

/// All that `receiver` needs. Senders call this too, so both ends agree on the order; the
/// destinations are meaningful on the receiver only.
std::vector<Piece> pieces_for(const Geometry& geometry, int receiver, double offset) {
  std::vector<Piece> pieces;
  for (int normal = 0; normal < 3; ++normal) {
    if (normal != 1 && !geometry.is_exchanged(normal)) continue;
    const FaceShape& shape = geometry.face[normal];
    for (int side = 0; side < 2; ++side) {
      int k = 0;
      for (int i = 0; i < directions; ++i) {
        if (!enters(i, normal, side)) continue;
        const Index first = face_offset(geometry, normal) + shape.row_offset(side, k++, 0);
        add_pieces(pieces, geometry, receiver, normal, side, i, {first, {1, shape.pitch}}, offset);
      }
    }
  }
  return pieces;
}

/// Across the flow, populations reach the adjacent blocks only.
bool may_receive(const Geometry& geometry, int rank) {
  const auto place = geometry.ranks.place_of(rank);
  for (const int axis : {1, 2 - geometry.flow}) {
    const int a = geometry.frame.axis[axis];
    const int distance = std::abs(place[a] - geometry.ranks.place()[a]);
    if (distance > 1 && distance < geometry.ranks.grid()[a] - 1) return false;
  }
  return true;
}

/// Appends the piece to the message for `peer`, and says where it lies there.
Placement append(Route& route, int peer, const Piece& piece, Index element_bytes) {
  std::vector<Transfer>& transfers = route.transfers;
  const Index end = transfers.empty() ? 0 : transfers.back().offset + transfers.back().bytes;
  if (transfers.empty() || transfers.back().peer != peer) transfers.push_back({peer, 0, end, 0});
  const Index columns = piece.source.extent[piece.axes[0]];
  transfers.back().bytes += columns * piece.source.extent[piece.axes[1]] * element_bytes;
  return {end / element_bytes, {1, columns}};
}

/// Forward populations lie one node ahead, which may wrap around the block and split the piece.
void add_sources(Route& route, const Geometry& geometry, const Piece& piece,
                 const Placement& message) {
  const Size stride{1, geometry.pitch, Index{geometry.pitch} * geometry.extent[1]};
  const auto slot = [&](int a, Index step) {
    const int ahead = is_forward(piece.direction) ? lattice_velocity(piece.direction, a) : 0;
    return modulo(piece.source.origin[a] + step + ahead, geometry.extent[a]);
  };
  const auto unbroken = [&](int a, Index step) {
    return static_cast<int>(
        std::min(piece.source.extent[a] - step, geometry.extent[a] - slot(a, step)));
  };
  const int u = piece.axes[0];
  const int v = piece.axes[1];
  const int normal = 3 - u - v;
  for (Index row = 0; row < piece.source.extent[v]; row += unbroken(v, row)) {
    for (Index column = 0; column < piece.source.extent[u]; column += unbroken(u, column)) {
      const Index first =
          slot(u, column) * stride[u] + slot(v, row) * stride[v] + slot(normal, 0) * stride[normal];
      route.patches.push_back({{message.offset + column + row * message.stride[1], message.stride},
                               {first, {stride[u], stride[v]}},
                               piece.direction,
                               {unbroken(u, column), unbroken(v, row)},
                               piece.is_direct});
    }
  }
}

}  // namespace

Routes plan_routes(const Geometry& geometry, double offset, Index element_bytes) {
  const Communicator& communicator = geometry.ranks.communicator();
  Routes routes;
  std::vector<Piece> incoming = pieces_for(geometry, communicator.rank(), offset);
  std::erase_if(incoming, [](const Piece& piece) { return piece.is_direct; });
  std::stable_sort(incoming.begin(), incoming.end(),
                   [](const Piece& a, const Piece& b) { return a.sender < b.sender; });
  for (const Piece& piece : incoming) {
    routes.receive.patches.push_back({append(routes.receive, piece.sender, piece, element_bytes),
                                      piece.destination,
                                      0,
                                      {static_cast<int>(piece.source.extent[piece.axes[0]]),
                                       static_cast<int>(piece.source.extent[piece.axes[1]])}});
  }
  for (int receiver = 0; receiver < communicator.size(); ++receiver) {
    if (!may_receive(geometry, receiver)) continue;
    for (const Piece& piece : pieces_for(geometry, receiver, offset)) {
      if (piece.sender != communicator.rank()) continue;
      add_sources(routes.send, geometry, piece,
                  piece.is_direct ? piece.destination
                                  : append(routes.send, receiver, piece, element_bytes));
    }
  }
  return routes;
}

}  // namespace lamina::lb::detail
