// Fills the layer of nodes around a block of a WallField from the blocks that hold them.
#pragma once

#include <string>
#include <vector>

#include "core/ranks/exchange.hpp"
#include "lb/grid/routes.hpp"
#include "lb/storage/geometry.hpp"

namespace lamina::lb::detail {

/// Between a box of a padded field and a message.
template <class T>
struct CopyBox {
  T* corner;
  Vector<Index> stride;
  T* message;
  Numbering numbering;
  int components;
  bool packs;

  KOKKOS_FUNCTION void operator()(Index item) const {
    const Point at = numbering(static_cast<int>(item));
    T* node = corner + at[0] * stride[0] + at[1] * stride[1] + at[2] * stride[2];
    for (int k = 0; k < components; ++k) {
      T& sent = message[item * components + k];
      (packs ? sent : node[k]) = packs ? node[k] : sent;
    }
  }
};

template <class Space>
class Border {
 public:
  /// Makes no collective.
  Border(const Space& exec, const Geometry& geometry, Index most_node_bytes)
      : geometry_(geometry),
        routes_(plan_routes(geometry.ranks, Axis::x, slabs_around)),
        exchange_("lamina::lb::wall_border", exec, geometry.ranks.communicator(),
                  nodes_in(routes_.send) * most_node_bytes,
                  nodes_in(routes_.receive) * most_node_bytes) {}

  /// Collective.
  template <class T>
  void fill(const Space& exec, T* field, int components) {
    for (const Patch& patch : routes_.send.patches)
      copy(exec, field, components, patch, patch.in_block, exchange_.template send_buffer<T>(),
           true);
    const Index node_bytes = components * sizeof(T);
    exchange_.start(exec, routes_.send.transfers(node_bytes),
                    routes_.receive.transfers(node_bytes));
    exchange_.finish();
    const auto slabs = slabs_around({{}, geometry_.ranks.block().extent});
    for (const Patch& patch : routes_.receive.patches) {
      Size first = slabs[patch.request].nodes.origin;
      for (int a = 0; a < 3; ++a) first[a] += patch.in_request[a];
      copy(exec, field, components, patch, first, exchange_.template receive_buffer<T>(), false);
    }
  }

 private:
  /// In the caller's axes, as all routes are.
  static std::vector<Request> slabs_around(const Box& block) {
    std::vector<Request> slabs;
    for (int face = 0; face < 6; ++face) {
      Box slab = block;
      for (int a = 0; a < 3; ++a) {
        slab.origin[a] += a == face / 2 && face % 2 == 1 ? block.extent[a] : -1;
        slab.extent[a] = a == face / 2 ? 1 : block.extent[a] + 2;
      }
      slabs.push_back({slab});
    }
    return slabs;
  }

  static Index nodes_in(const Route& route) {
    return route.messages.empty() ? 0 : route.messages.back().offset + route.messages.back().bytes;
  }

  template <class T>
  void copy(const Space& exec, T* field, int components, const Patch& patch, const Size& first,
            T* buffer, bool packs) const {
    const Index row = Index{components} * (geometry_.extent[0] + 2);
    const auto stride =
        geometry_.axes.outward(Vector<Index>{components, row, row * (geometry_.extent[1] + 2)});
    for (int a = 0; a < 3; ++a) field += (first[a] + 1) * stride[a];
    const Size& count = patch.extent;
    for_each("lamina::lb::wall_border", exec, count[0] * count[1] * count[2],
             CopyBox<T>{field,
                        stride,
                        buffer + patch.in_buffer * components,
                        {static_cast<int>(count[0]), static_cast<int>(count[1])},
                        components,
                        packs});
  }

  const Geometry& geometry_;
  Routes routes_;
  Exchange<Space> exchange_;
};

}  // namespace lamina::lb::detail
