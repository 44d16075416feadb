#pragma once

#include <cstdint>

#include "lb/storage/streaming.hpp"
#include "lb/storage/wall_map.hpp"

#include <lamina/lb/noise.hpp>

namespace lamina::lb::detail {

/// The force density on a block: uniform, plus a field laid out like one population.
template <class Real>
struct Forcing {
  Vector<Real> uniform;
  /// All null if there is no force per node.
  Vector<Real*> field;

  template <class Lanes, class Offset>
  KOKKOS_FORCEINLINE_FUNCTION auto at(const Lanes& lanes, Offset row, Offset lookahead) const {
    Vector<typename Lanes::Value> force{};
    if (field[0] != nullptr) {
      LAMINA_UNROLL
      for (int a = 0; a < 3; ++a) {
        force[a] = lanes.load(field[a] + (row + lanes.x));
        Lanes::prefetch(field[a] + (row + lanes.x + lookahead));
      }
    }
    LAMINA_UNROLL
    for (int a = 0; a < 3; ++a) force[a] = force[a] + uniform[a];
    return force;
  }
};

/// Everything a kernel needs to stream a pack of nodes in and find their moments.
template <class Real, class Stored, class Space>
struct FluidAccess {
  using Offset = std::conditional_t<Backend<Space>::is_device, std::uint32_t, Index>;

  Streaming<Real, Stored, Offset> streaming;
  Forcing<Real> forcing;
  WallMap<Real> walls;
  Rates<Real> rate;
  Real background;

  template <class Value>
  struct Nodes {
    typename Streaming<Real, Stored, Offset>::Slots slots;
    Populations<Value> f;
    Vector<Value> force;
    Moments<Value> moments;
    LaneMask solid = 0;
    /// Only for an EarlyNoise.
    NoisyModes<Value> random_numbers{};
  };

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION auto arrivals(const Lanes& lanes, int y, int z) const {
    Nodes<typename Lanes::Value> nodes;
    nodes.slots = streaming.slots(lanes, y, z);
    nodes.force = forcing.at(lanes, nodes.slots.row[0], streaming.lookahead);
    nodes.f = streaming.pull(lanes, nodes.slots);
    return nodes;
  }

  template <class Lanes, class Value, class Parts>
  KOKKOS_FORCEINLINE_FUNCTION void find_moments(const Lanes& lanes, Nodes<Value>& nodes,
                                                const Parts& parts) const {
    parts.after_streaming(*this, lanes, nodes);
    nodes.moments = moments(nodes.f, nodes.force, background);
  }

  /// The node function of every schedule: from what has arrived to what leaves.
  template <class Lanes, class Value, class Parts>
  KOKKOS_FORCEINLINE_FUNCTION void collide(const Lanes& lanes, Nodes<Value>& nodes,
                                           const Parts& parts) const {
    find_moments(lanes, nodes, parts);
    relax(nodes.f, nodes.moments, nodes.force, rate);
    parts.after_collision(lanes, nodes);
  }
};

}  // namespace lamina::lb::detail
