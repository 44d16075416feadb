// Half-way bounce-back. A solid node writes nothing, so what its neighbour sent towards it still
// lies in the link's other slot a step later, and the neighbour takes it from there.
#pragma once

#include "core/simd/subroutine.hpp"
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
#pragma omp simd reduction(| : any)
    for (int lane = 0; lane < Lanes::width; ++lane) {
      const Links found = access.walls.links(first + lane);
      links[lane] = lane < lanes.count ? found : 0;
      any |= links[lane];
    }
    if (any == 0) return;
    nodes.solid = lanes_with(links, is_solid_node);
    if (any == is_solid_node) return;
    Links in_slots[Lanes::width];
    for (int lane = 0; lane < Lanes::width; ++lane) in_slots[lane] = links[lane];
    for_each_lane<Lanes::width>(has_exchange_ ? first_lanes(lanes.count) : 0, [&](int lane) {
      in_slots[lane] &=
          ~in_face_buffers(access.streaming, {lanes.x + lane, nodes.slots.y, nodes.slots.z});
    });
    take_back(access, lanes, nodes, in_slots);
    add_wall_motion(access, lanes, nodes, links);
  }

  template <class Access, class Lanes, class Nodes>
  KOKKOS_FORCEINLINE_FUNCTION static void take_back(const Access& access, const Lanes& lanes,
                                                    Nodes& nodes,
                                                    const Links (&links)[Lanes::width]) {
    LAMINA_UNROLL
    for (int i = 1; i < directions; ++i)
      access.streaming.take_back(lanes, nodes.slots, i, lanes_with(links, link_of(i)), nodes.f[i]);
  }

  template <class Access, class Lanes, class Nodes>
  KOKKOS_FORCEINLINE_FUNCTION static void add_wall_motion(const Access& access, const Lanes& lanes,
                                                          Nodes& nodes,
                                                          const Links (&links)[Lanes::width]) {
    if (access.walls.velocities == nullptr) return;
    const Index first = access.walls.index(lanes.x, nodes.slots.y, nodes.slots.z);
    LAMINA_UNROLL
    for (int i = 1; i < directions; ++i) {
      const LaneMask which = lanes_with(links, link_of(i));
      if (which != 0)
        nodes.f[i] = bounced(access.walls, nodes.f[i], which, first, i, access.background);
    }
  }

 private:
  template <class Value>
  LAMINA_SUBROUTINE static Value bounced(const WallMap<Real>& walls, Value population,
                                         LaneMask which, Index first_node, int i, Real density) {
    Real f[width_v<Value>];
    store_pack(f, population);
    for_each_lane<width_v<Value>>(
        which, [&](int lane) { f[lane] = walls.bounced(f[lane], first_node + lane, i, density); });
    return load_pack<Value>(f);
  }

  /// Across an exchanged face the other slot belongs to a stranger, so the exchange bounces those.
  template <class Streaming>
  KOKKOS_FORCEINLINE_FUNCTION Links in_face_buffers(const Streaming& streaming,
                                                    const Point& node) const {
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
