#include "lb/grid/routes.hpp"

#include <algorithm>
#include <cstdlib>

namespace lamina::lb::detail {

namespace {

using lamina::detail::modulo;

/// The part of a range of coordinates that one block holds.
struct RangePart {
  int position;
  Index in_range;
  Index in_block;
  Index length;
};

std::vector<RangePart> split_range(const Decomposition<3>& ranks, int axis, const Box& nodes) {
  std::vector<RangePart> parts;
  for (Index done = 0; done < nodes.extent[axis]; done += parts.back().length) {
    const Index coordinate = modulo(nodes.origin[axis] + done, ranks.size()[axis]);
    Decomposition<3>::GridPosition position{};
    position[axis] = ranks.position_holding(axis, coordinate);
    const auto block = ranks.block_at(position);
    const Index inside = coordinate - block.origin[axis];
    parts.push_back({position[axis], done, inside,
                     std::min(nodes.extent[axis] - done, block.extent[axis] - inside)});
  }
  return parts;
}

struct OwnedPatch {
  int owner;
  Patch patch;
};

/// Senders call this too, so both ends agree on the order.
std::vector<OwnedPatch> patches_for(
    const Decomposition<3>& ranks, int receiver,
    const std::function<std::vector<Request>(const Box&)>& requests_of) {
  const auto block = ranks.block_at(ranks.position_of(receiver));
  const std::vector<Request> requests = requests_of({block.origin, block.extent});
  std::vector<OwnedPatch> patches;
  for (int i = 0; i < std::ssize(requests); ++i) {
    const Box& nodes = requests[i].nodes;
    for (const RangePart& z : split_range(ranks, 2, nodes)) {
      for (const RangePart& y : split_range(ranks, 1, nodes)) {
        for (const RangePart& x : split_range(ranks, 0, nodes)) {
          const int owner = ranks.rank_at({x.position, y.position, z.position});
          const bool stays = owner == receiver && requests[i].skips_own_nodes;
          patches.push_back({owner,
                             {.request = i,
                              .in_request = {x.in_range, y.in_range, z.in_range},
                              .in_block = {x.in_block, y.in_block, z.in_block},
                              .extent = {x.length, y.length, z.length},
                              .in_buffer = stays ? Patch::in_no_message : 0}});
        }
      }
    }
  }
  std::ranges::stable_sort(patches, {}, &OwnedPatch::owner);
  return patches;
}

bool is_within_reach(const Decomposition<3>& ranks, Axis flow, int rank) {
  for (int axis = 0; axis < 3; ++axis) {
    const int distance = std::abs(ranks.position_of(rank)[axis] - ranks.position()[axis]);
    if (axis != static_cast<int>(flow) && distance > 1 && distance < ranks.grid()[axis] - 1)
      return false;
  }
  return true;
}

void append(Route& route, int peer, Patch patch) {
  if (patch.in_buffer != Patch::in_no_message) {
    std::vector<Transfer>& messages = route.messages;
    patch.in_buffer = messages.empty() ? 0 : messages.back().offset + messages.back().bytes;
    if (messages.empty() || messages.back().peer != peer)
      messages.push_back({.peer = peer, .tag = 0, .offset = patch.in_buffer, .bytes = 0});
    messages.back().bytes += patch.extent[0] * patch.extent[1] * patch.extent[2];
  }
  route.patches.push_back(patch);
}

}  // namespace

std::vector<Transfer> Route::transfers(Index node_bytes) const {
  std::vector<Transfer> in_bytes = messages;
  for (Transfer& transfer : in_bytes) {
    transfer.offset *= node_bytes;
    transfer.bytes *= node_bytes;
  }
  return in_bytes;
}

Routes plan_routes(const Decomposition<3>& ranks, Axis flow,
                   const std::function<std::vector<Request>(const Box& block)>& requests_of) {
  const int self = ranks.communicator().rank();
  Routes routes;
  for (int receiver = 0; receiver < ranks.communicator().size(); ++receiver) {
    if (!is_within_reach(ranks, flow, receiver)) continue;
    for (const auto& [owner, patch] : patches_for(ranks, receiver, requests_of)) {
      if (owner == self) append(routes.send, receiver, patch);
      if (receiver == self && patch.in_buffer != Patch::in_no_message)
        append(routes.receive, owner, patch);
    }
  }
  return routes;
}

}  // namespace lamina::lb::detail
