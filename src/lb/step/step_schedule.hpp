// The order in which a step sweeps the parts of a block.
#pragma once

#include <string>

#include "lb/step/step.hpp"

namespace lamina::lb::detail {

/// Cuts the layers on both faces of an axis off `rest`, as one region that wraps around.
inline Region peel(Region& rest, int axis, int depth) {
  Region layers = rest;
  if (rest.count[axis] > 2 * depth) {
    layers.first[axis] = rest.count[axis] - depth;
    layers.count[axis] = 2 * depth;
    rest.first[axis] = depth;
  }
  rest.count[axis] -= layers.count[axis];
  return layers;
}

/// Updates the rows given, or else every node once: the interior while the exchange is under way,
/// and then the rest.
template <class Lanes, class Real, class Space, class Body>
void sweep_for_step(const Space& exec, FluidStorage<Real, Space>& storage, const RowList* rows,
                    Body body) {
  static const std::string label = "lamina::lb::step";
  const Geometry& geometry = storage.geometry;
  const bool is_backward = Tuning<Space>::alternates && storage.parity;
  body.aim_prefetcher(storage, is_backward);
  const auto update = [&](const Region& region, int advancing_axis) {
    auto& streaming = body.access.streaming;
    streaming.lookahead = geometry.lookahead(advancing_axis, sizeof(*streaming.outbox));
    constexpr unsigned teams = Tuning<Space>::template resident_teams<Real>(Body::draws_early);
    sweep<Lanes, teams>(label, exec, geometry.extent, region,
                        is_backward ? Order::backward : Order::forward, body);
  };
  Region interior = whole<Lanes>(geometry.extent);
  if (rows != nullptr)
    return update({{}, {interior.count[0], static_cast<int>(rows->size()), 1}, rows->data()}, 0);
  if (!geometry.has_exchange()) return update(interior, 0);

  const Region z_faces = peel(interior, 2, geometry.is_exchanged(2) ? 1 : 0);
  const Region y_faces = peel(interior, 1, 1);
  // Rows cut in pieces use memory badly, so only half of them are, to have work that overlaps.
  Region whole_rows = interior;
  whole_rows.count[2] = geometry.is_exchanged(0) ? interior.count[2] / 2 : 0;
  interior.first[2] += whole_rows.count[2];
  interior.count[2] -= whole_rows.count[2];
  const Region x_faces =
      peel(interior, 0, geometry.is_exchanged(0) ? Tuning<Space>::shell_packs : 0);

  storage.start_exchange(exec);
  update(interior, 0);
  storage.finish_exchange(exec);
  update(x_faces, 1);
  update(whole_rows, 0);
  body.prefetcher.slots = 0;  // what lies ahead of a face has been updated already
  update(y_faces, 2);
  update(z_faces, 0);
}

}  // namespace lamina::lb::detail
