// Half-way bounce-back. A solid node writes nothing, so what its neighbour sent towards it still
// lies in the link's other slot a step later, and the neighbour takes it from there.
#pragma once

#include "lb/parts/parts.hpp"
#include "lb/storage/geometry.hpp"
#include "lb/storage/wall_map.hpp"

namespace lamina::lb::detail {

template <class Real>
class BounceBack : public StepPart {
 public:
  explicit BounceBack(const Geometry& geometry) : has_exchange_(geometry.has_exchange()) {
    for (int face = 0; face < 6; ++face) {
      for (int i = 1; i < directions; ++i) {
        if (geometry.is_exchanged(face / 2) && enters(i, face / 2, face % 2))
          exchanged_[face] |= link_of(i);
      }
    }
  }

  template <class Access, class Lanes, class Nodes>
  KOKKOS_FORCEINLINE_FUNCTION void after_streaming(const Access& access, const Lanes& lanes,
                                                   Nodes& nodes) const {
    if (access.walls.words == nullptr) return;
    const Index first = access.walls.index(lanes.x, nodes.slots.y, nodes.slots.z);
    Links links[Lanes::width];
    Links any = 0;
    for (int lane = 0; lane < Lanes::width; ++lane) {
      const Links found = access.walls.links(first + lane);
      links[lane] = lane < lanes.count ? found : 0;
      any |= links[lane];
    }
    if (any == 0) return;
    for (int lane = 0; lane < Lanes::width; ++lane) {
      if (links[lane] == is_solid_node) {
        nodes.solid |= 1U << lane;
      } else if (links[lane] != 0) {
        const Point node{lanes.x + lane, nodes.slots.y, nodes.slots.z};
        take_back(access, nodes, lane, node[0],
                  links[lane] & ~in_face_buffers(access.streaming, node));
        add_wall_motion(access, nodes, lane, first + lane, links[lane]);
      }
    }
  }

  template <class Access, class Nodes>
  KOKKOS_FORCEINLINE_FUNCTION static void take_back(const Access& access, Nodes& nodes, int lane,
                                                    int x, Links links) {
    LAMINA_UNROLL
    for (int i = 1; i < directions; ++i) {
      if ((links & link_of(i)) != 0)
        set_lane(nodes.f[i], lane, widen<Real>(access.streaming.last_sent(nodes.slots, i, x)));
    }
  }

  template <class Access, class Nodes>
  KOKKOS_FORCEINLINE_FUNCTION static void add_wall_motion(const Access& access, Nodes& nodes,
                                                          int lane, Index node, Links links) {
    if (access.walls.velocities == nullptr) return;
    LAMINA_UNROLL
    for (int i = 1; i < directions; ++i) {
      if ((links & link_of(i)) == 0) continue;
      set_lane(nodes.f[i], lane,
               access.walls.bounced(get_lane(nodes.f[i], lane), node, i, access.background));
    }
  }

 private:
  /// Across an exchanged face the other slot belongs to a stranger, so the exchange bounces those.
  template <class Streaming>
  KOKKOS_FORCEINLINE_FUNCTION Links in_face_buffers(const Streaming& streaming,
                                                    const Point& node) const {
    if (!has_exchange_) return 0;
    Links links = 0;
    LAMINA_UNROLL
    for (int face = 0; face < 6; ++face) {
      if (streaming.is_on_face(face / 2, face % 2, node[face / 2])) links |= exchanged_[face];
    }
    return links;
  }

  bool has_exchange_;
  /// The links through each exchanged face, by axis and side.
  Kokkos::Array<Links, 6> exchanged_{};
};

}  // namespace lamina::lb::detail
