// Which nodes a rank sends and receives, when every block wants some boxes of the periodic grid.
// Each node comes straight from its owner, in one message for each pair of ranks. Host arithmetic
// only.
#pragma once

#include <functional>
#include <vector>

#include <lamina/core/decomposition.hpp>
#include <lamina/lb/box.hpp>

#include "core/ranks/exchange.hpp"

namespace lamina::lb::detail {

using lamina::detail::Transfer;

struct Request {
  /// In the whole grid. They may lie outside it, and are then wrapped.
  Box nodes;
  /// Whether nodes that the block holds itself need no message.
  bool skips_own_nodes = false;
};

/// The part of one Request that one block holds.
struct Patch {
  static constexpr Index in_no_message = -1;

  int request;
  Size in_request;
  Size in_block;
  Size extent;
  /// The nodes before it in the buffer.
  Index in_buffer;
};

struct Route {
  std::vector<Patch> patches;
  /// One for each peer, counted in nodes.
  std::vector<Transfer> messages;

  std::vector<Transfer> transfers(Index node_bytes) const;
};

struct Routes {
  Route send;
  Route receive;
};

/// requests_of(block) lists what a block wants. Only along `flow` may it reach beyond the adjacent
/// blocks.
Routes plan_routes(const Decomposition<3>& ranks, Axis flow,
                   const std::function<std::vector<Request>(const Box& block)>& requests_of);

}  // namespace lamina::lb::detail
