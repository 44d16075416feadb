#pragma once

#include <vector>

#include "gauge/geometry/layout.hpp"

namespace lamina::gauge::detail {

/// Where x is not cut, the halo consists of whole rows, which are listed by their first sites.
inline bool has_whole_rows(const PaddedBlock& padded) { return padded.halo[0] == 0; }

/// Otherwise the buffer is laid out as a field with rows of this length. Each message starts a new
/// row.
inline constexpr int halo_row_length = 32;

/// The x of a slot that only fills up a message's last row.
inline constexpr std::uint32_t unused_slot = ~std::uint32_t{0};

/// The sites of one side of an exchange: one message for each peer.
struct HaloSites {
  struct Message {
    int peer;
    Index first;
    Index count;
  };
  std::vector<Message> messages;
  std::vector<LinkAddress> addresses;
};

struct HaloMap {
  HaloSites sent;
  HaloSites received;
};

/// Every halo site comes straight from its owner, so corners, and halos deeper than a neighbour's
/// block, take no further round.
HaloMap map_halo(const Lattice& lattice, const PaddedBlock& padded, int depth);

}  // namespace lamina::gauge::detail
