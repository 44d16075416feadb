#include "gauge/geometry/halo_map.hpp"

#include <algorithm>
#include <array>

namespace lamina::gauge::detail {
namespace {

using GridPosition = Decomposition<4>::GridPosition;

/// One coordinate of one axis, in the blocks of the receiver and of the owner.
struct Match {
  int in_receiver;
  int in_owner;
  bool is_halo;
};

std::vector<Match> match_axis(const Lattice& lattice, const GridPosition& receiver,
                              const GridPosition& owner, int axis, int depth) {
  const auto& decomposition = lattice.decomposition();
  const auto to = decomposition.block_at(receiver);
  const auto from = decomposition.block_at(owner);
  const Index period = lattice.extents()[axis];
  const int halo = decomposition.is_exchanged(axis) ? depth : 0;
  std::vector<Match> matches;
  for (int x = -halo; x < to.extent[axis] + halo; ++x) {
    const Index source = modulo(to.origin[axis] + x, period) - from.origin[axis];
    if (source >= 0 && source < from.extent[axis]) {
      matches.push_back({x, static_cast<int>(source), x < 0 || x >= to.extent[axis]});
    }
  }
  return matches;
}

/// Both ranks list the sites in the same order, each with its own `coordinate`.
void add_message(HaloSites& sites, const Lattice& lattice, const PaddedBlock& padded, int depth,
                 int receiver, int owner, int Match::*coordinate) {
  const auto& decomposition = lattice.decomposition();
  std::array<std::vector<Match>, 4> axes;
  for (int axis = 0; axis < 4; ++axis) {
    axes[axis] = match_axis(lattice, decomposition.position_of(receiver),
                            decomposition.position_of(owner), axis, depth);
    if (axes[axis].empty()) return;
  }
  if (has_whole_rows(padded)) axes[0].resize(1);
  const Index first = std::ssize(sites.addresses);
  for (const Match& t : axes[3]) {
    for (const Match& z : axes[2]) {
      for (const Match& y : axes[1]) {
        for (const Match& x : axes[0]) {
          if (x.is_halo || y.is_halo || z.is_halo || t.is_halo) {
            sites.addresses.push_back(
                padded.address({x.*coordinate, y.*coordinate, z.*coordinate, t.*coordinate}));
          }
        }
      }
    }
  }
  if (!has_whole_rows(padded)) {
    sites.addresses.resize(ceil_div(sites.addresses.size(), halo_row_length) * halo_row_length,
                           {0, unused_slot});
  }
  const int peer = coordinate == &Match::in_owner ? receiver : owner;
  if (std::ssize(sites.addresses) > first) {
    sites.messages.push_back({peer, first, std::ssize(sites.addresses) - first});
  }
}

}  // namespace

HaloMap map_halo(const Lattice& lattice, const PaddedBlock& padded, int depth) {
  HaloMap map;
  const int self = lattice.communicator().rank();
  for (int peer = 0; peer < lattice.communicator().size(); ++peer) {
    add_message(map.sent, lattice, padded, depth, peer, self, &Match::in_owner);
    add_message(map.received, lattice, padded, depth, self, peer, &Match::in_receiver);
  }
  return map;
}

}  // namespace lamina::gauge::detail
