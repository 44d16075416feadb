#include "lb/storage/halo_routes.hpp"

#include <algorithm>
#include <array>

namespace lamina::lb::detail {

namespace {

/// One population that enters a block through one face.
struct Inflow {
  int normal;
  int side;
  int direction;
  /// The two axes that the face spans.
  std::array<int, 2> span;
  /// In this rank's face buffers.
  Rectangle destination;
};

std::vector<Inflow> inflows_of(const Geometry& geometry) {
  std::vector<Inflow> inflows;
  for (int normal = 0; normal < 3; ++normal) {
    if (normal != 1 && !geometry.is_exchanged(normal)) continue;
    const FaceShape& shape = geometry.face[normal];
    const std::array<int, 2> span{normal == 0 ? 1 : 0, normal == 2 ? 1 : 2};
    for (int side = 0; side < 2; ++side) {
      int k = 0;
      for (int i = 0; i < directions; ++i) {
        if (!enters(i, normal, side)) continue;
        Rectangle destination{geometry.face_offset(normal) + shape.row_offset(side, k++, 0),
                              {1, shape.pitch}};
        for (int d = 0; d < 2 && normal == 1; ++d) {
          destination.offset +=
              (window_margin - lattice_velocity(i, span[d])) * destination.stride[d];
        }
        inflows.push_back({normal, side, i, span, destination});
      }
    }
  }
  return inflows;
}

/// The nodes that the population leaves on its way into `block`.
Box source_of(const Inflow& inflow, const Geometry& geometry, const Box& block, double offset) {
  Box nodes = block;
  if (inflow.side == 1) nodes.origin[inflow.normal] += block.extent[inflow.normal] - 1;
  nodes.extent[inflow.normal] = 1;
  for (int a = 0; a < 3; ++a) nodes.origin[a] -= lattice_velocity(inflow.direction, a);
  if (inflow.normal == 1 && geometry.is_at_plane(block, inflow.side)) {
    const int flow = geometry.flow;
    nodes.origin[flow] += resampling<double>(offset, geometry.size[flow], inflow.side).shift;
    ++nodes.extent[flow];
  }
  return nodes;
}

Patch in_kernel_axes(Patch patch, const AxisOrder& axes) {
  for (Size* triple : {&patch.in_request, &patch.in_block, &patch.extent})
    *triple = axes.inward<Size>(*triple);
  return patch;
}

Rectangle in_message(const Patch& patch, const Inflow& inflow) {
  return {patch.in_buffer, {1, patch.extent[inflow.span[0]]}};
}

Rectangle in_faces(const Patch& patch, const Inflow& inflow) {
  Rectangle rectangle = inflow.destination;
  for (int d = 0; d < 2; ++d)
    rectangle.offset += patch.in_request[inflow.span[d]] * rectangle.stride[d];
  return rectangle;
}

/// Forward populations lie one node ahead, which may wrap around the block and split the patch.
void add_sources(std::vector<PatchCopy>& copies, const Geometry& geometry, const Patch& patch,
                 const Inflow& inflow) {
  const bool is_direct = patch.in_buffer == Patch::in_no_message;
  const Rectangle message = is_direct ? in_faces(patch, inflow) : in_message(patch, inflow);
  const Size stride{1, geometry.pitch, Index{geometry.pitch} * geometry.extent[1]};
  const auto slot = [&](int a, Index step) {
    const int ahead = is_forward(inflow.direction) ? lattice_velocity(inflow.direction, a) : 0;
    return modulo(patch.in_block[a] + step + ahead, geometry.extent[a]);
  };
  const auto unbroken = [&](int a, Index step) {
    return static_cast<int>(std::min(patch.extent[a] - step, geometry.extent[a] - slot(a, step)));
  };
  const auto [u, v] = inflow.span;
  for (Index row = 0; row < patch.extent[v]; row += unbroken(v, row)) {
    for (Index column = 0; column < patch.extent[u]; column += unbroken(u, column)) {
      const Index first = slot(u, column) * stride[u] + slot(v, row) * stride[v] +
                          slot(inflow.normal, 0) * stride[inflow.normal];
      copies.push_back(
          {.message = {message.offset + column + row * message.stride[1], message.stride},
           .local = {first, {stride[u], stride[v]}},
           .extent = {unbroken(u, column), unbroken(v, row)},
           .direction = inflow.direction,
           .is_direct = is_direct});
    }
  }
}

}  // namespace

HaloRoutes plan_halo(const Geometry& geometry, double offset, Index element_bytes) {
  const AxisOrder& axes = geometry.axes;
  const std::vector<Inflow> inflows = inflows_of(geometry);
  const Routes routes = plan_routes(
      geometry.ranks, static_cast<Axis>(axes.axis[geometry.flow]), [&](const Box& block) {
        const Box turned{axes.inward<Size>(block.origin), axes.inward<Size>(block.extent)};
        std::vector<Request> requests;
        for (const Inflow& inflow : inflows) {
          const Box nodes = source_of(inflow, geometry, turned, offset);
          requests.push_back({.nodes = {axes.outward(nodes.origin), axes.outward(nodes.extent)},
                              .skips_own_nodes = !geometry.is_exchanged(inflow.normal)});
        }
        return requests;
      });

  HaloRoutes halo{
      {}, {}, routes.send.transfers(element_bytes), routes.receive.transfers(element_bytes)};
  for (const Patch& sent : routes.send.patches)
    add_sources(halo.packed, geometry, in_kernel_axes(sent, axes), inflows[sent.request]);
  for (const Patch& received : routes.receive.patches) {
    const Patch patch = in_kernel_axes(received, axes);
    const Inflow& inflow = inflows[patch.request];
    halo.unpacked.push_back({.message = in_message(patch, inflow),
                             .local = in_faces(patch, inflow),
                             .extent = {static_cast<int>(patch.extent[inflow.span[0]]),
                                        static_cast<int>(patch.extent[inflow.span[1]])}});
  }
  return halo;
}

}  // namespace lamina::lb::detail
