// Which nodes are solid, in two bytes a node, with one more layer of nodes around the block.
#pragma once

#include <bit>
#include <cstdint>

#include "core/simd/masked.hpp"
#include "lb/grid/numbering.hpp"

namespace lamina::lb::detail {

/// With the words before and after it in its row, it tells which of a node's 18 neighbours are
/// solid.
struct alignas(2) WallWord {
  /// A bit for each solid neighbour that has the same x; see ring_bit.
  std::uint8_t ring;
  std::uint8_t label;
};

inline constexpr int largest_label = 255;

/// The four straight neighbours come first, as only they matter to the next node of the row.
KOKKOS_FORCEINLINE_FUNCTION constexpr int ring_bit(int dy, int dz) {
  if (dz == 0) return dy < 0 ? 0 : 1;
  if (dy == 0) return dz < 0 ? 2 : 3;
  return 4 + (dy < 0 ? 0 : 1) + (dz < 0 ? 0 : 2);
}

/// A set of the links of one node, as bits: the ring of its own word, then five from each
/// neighbouring word.
using Links = std::uint32_t;

/// Stands for a node that is solid itself.
inline constexpr Links is_solid_node = 1U << 18;

/// The link along which population i > 0 arrives.
KOKKOS_FORCEINLINE_FUNCTION constexpr Links link_of(int i) {
  const int dy = -lattice_velocity(i, 1);
  const int dz = -lattice_velocity(i, 2);
  const int first = lattice_velocity(i, 0) == 0 ? 0 : (lattice_velocity(i, 0) > 0 ? 8 : 13);
  return 1U << (first + (dy == 0 && dz == 0 ? 4 : ring_bit(dy, dz)));
}

/// Three words of a row as numbers, with the label in the upper byte.
struct WordsAround {
  static_assert(std::endian::native == std::endian::little);

  std::uint32_t before, own, after;

  /// The links of a fluid node that end in a wall, or is_solid_node.
  KOKKOS_FORCEINLINE_FUNCTION Links links() const {
    const auto five_bits = [](std::uint32_t word) {
      return (word & 15U) | (word > 255 ? 16U : 0U);
    };
    return own > 255 ? is_solid_node : own | five_bits(before) << 8 | five_bits(after) << 13;
  }
};

template <class Real>
struct WallMap {
  /// Null if there are no walls.
  WallWord* words = nullptr;
  /// Three numbers a node, or null if the walls are at rest.
  Real* velocities = nullptr;
  Index row_stride = 0;
  Index plane_stride = 0;

  /// Coordinates run from -1 to the block's extent.
  KOKKOS_FORCEINLINE_FUNCTION Index index(int x, int y, int z) const {
    return (z + 1) * plane_stride + (y + 1) * row_stride + (x + 1);
  }
  /// Of the node from which population i arrives.
  KOKKOS_FORCEINLINE_FUNCTION Index source(Index node, int i) const {
    return node - lattice_velocity(i, 0) - lattice_velocity(i, 1) * row_stride -
           lattice_velocity(i, 2) * plane_stride;
  }

  KOKKOS_FORCEINLINE_FUNCTION int label(int x, int y, int z) const {
    return words == nullptr ? 0 : words[index(x, y, z)].label;
  }

  KOKKOS_FORCEINLINE_FUNCTION Vector<Real> velocity(Index node) const {
    if (velocities == nullptr) return {};
    return {velocities[3 * node], velocities[3 * node + 1], velocities[3 * node + 2]};
  }

  KOKKOS_FORCEINLINE_FUNCTION WordsAround words_around(Index node) const {
    const auto bits = [&](Index at) { return *reinterpret_cast<const std::uint16_t*>(words + at); };
    return {bits(node - 1), bits(node), bits(node + 1)};
  }
  KOKKOS_FORCEINLINE_FUNCTION Links links(Index node) const { return words_around(node).links(); }

  /// What the wall's motion adds to population i as it bounces back into a node.
  KOKKOS_FORCEINLINE_FUNCTION Real bounced(Real sent, Index node, int i, Real rest_density) const {
    return Kokkos::fma(6 * weight<Real>(i) * rest_density,
                       project<Real>(i, velocity(source(node, i))), sent);
  }

  /// Sets the populations of a pack's solid nodes to those at rest.
  template <class Lanes, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void blank(const Lanes& lanes, int y, int z,
                                         Populations<Value>& f) const {
    for (int lane = 0; words != nullptr && lane < lanes.count; ++lane) {
      if (label(lanes.x + lane, y, z) == 0) continue;
      LAMINA_UNROLL
      for (int i = 0; i < directions; ++i) f[i] = Lanes::with_lane(f[i], lane, 0);
    }
  }
};

}  // namespace lamina::lb::detail
