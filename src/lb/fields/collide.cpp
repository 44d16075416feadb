#include <lamina/lb/fields.hpp>

#include "core/checks/arrays.hpp"
#include "core/checks/overlap.hpp"
#include "core/instantiate.hpp"
#include "lb/grid/checks.hpp"
#include "lb/grid/plane_crossing.hpp"
#include "lb/sweep/caller_field.hpp"
#include "lb/sweep/interleaved_store.hpp"

namespace lamina::lb::detail {
namespace {

constexpr std::string_view function = "lamina::lb::collide";

/// The sweep follows memory, so the gradient may lie along any of its axes.
template <class Real>
struct Collide {
  Field<Real, directions> pdfs;
  Field<const Real, 3> force_field;
  Vector<Real> uniform_force;
  Rates<Real> rate;
  int gradient;
  PlaneCrossing<Real> plane;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, int y, int z) const {
    using Value = typename Lanes::Value;
    Vector<Value> force{};
    if (force_field.data != nullptr) force = force_field.load(lanes, y, z);
    Populations<Value> f = pdfs.load(lanes, y, z);
    f[0] = lanes.pad(f[0], 1);  // so that idle lanes do not divide by zero
    LAMINA_UNROLL
    for (int a = 0; a < 3; ++a) force[a] = force[a] + uniform_force[a];

    const Moments<Value> m = moments(f, force, Real(0));
    relax(f, m, force, rate);

    const int row = gradient == 0 ? lanes.x : (gradient == 1 ? y : z);
    plane.shift_rows(f, m, row, gradient == 0 ? lanes.count : 1, [&](Real boost, int lane) {
      return gradient == 0 ? Lanes::with_lane(Value{}, lane, boost) : broadcast<Value>(boost);
    });
    pdfs.store(lanes, y, z, f);
  }
};

Box checked_region(const Collision& collision, const Size& interior) {
  const Box region = collision.region.value_or(Box{{}, interior});
  for (int a = 0; a < 3; ++a) {
    require(region.origin[a] >= 0 && region.origin[a] <= interior[a], function, "region.origin",
            region.origin, "lies outside the interior ", interior);
    require(region.extent[a] >= 0 && region.extent[a] <= interior[a] - region.origin[a], function,
            "region.extent", region.extent, "from ", region.origin, " leaves the interior ",
            interior);
  }
  require(volume(region.extent) <= max_nodes, function, "region.extent", region.extent,
          "must hold fewer than 2^31 nodes; collide it in parts");
  return region;
}

Kokkos::Array<int, 2> plane_rows(const Collision& collision, const Size& interior,
                                 const Box& region) {
  const auto gradient = static_cast<int>(collision.gradient);
  const Index rows = collision.grid_rows.value_or(interior[gradient]);
  require(rows >= interior[gradient], function, "grid_rows", rows, "is less than the block's ",
          interior[gradient], " rows");
  require(collision.first_row >= 0 && collision.first_row <= rows - interior[gradient], function,
          "first_row", collision.first_row, "puts a block of ", interior[gradient],
          " rows outside grid_rows = ", rows);
  const auto local = [&](Index row) {
    row -= collision.first_row + region.origin[gradient];
    return row >= 0 && row < region.extent[gradient] ? static_cast<int>(row) : -1;
  };
  return {local(0), local(rows - 1)};
}

}  // namespace

template <class Real, class Space>
void collide(const Space& exec, const Strided<Real, 4>& pdfs, const Strided<const Real, 4>* force,
             const Collision& collision) {
  const Rates<Real> rate = rates<Real>(collision.omega);
  require(rate.even > 0 && rate.even < 2, function, "omega", collision.omega, "must be in (0, 2)");
  check_speed(function, "shear_velocity", collision.shear_velocity);
  check_axes(function, collision.flow, collision.gradient);
  check_force<Real>(function, collision.force);
  require(pdfs.extent[3] == directions, function, "pdfs.extents", pdfs.extent,
          "must end in 19 populations");
  check_array(function, "pdfs", pdfs);
  const Size interior = interior_of(function, pdfs, collision.ghost_layers);
  const Box region = checked_region(collision, interior);

  const AxisOrder axes = AxisOrder::of(collision.flow, collision.gradient);
  const AxisOrder sweep_axes = AxisOrder::in_memory_order(pdfs);
  Collide<Real> body{
      .pdfs = {},
      .force_field = {},
      .uniform_force = axes.inward<Vector<Real>>(collision.force),
      .rate = rate,
      .gradient = sweep_axes.of_caller(collision.gradient),
      .plane = {plane_rows(collision, interior, region), 0, collision.shear_velocity}};
  const auto has_extents = [&](const auto& extents) {
    return force->extent[0] == extents[0] && force->extent[1] == extents[1] &&
           force->extent[2] == extents[2] && force->extent[3] == 3;
  };
  if (force != nullptr) {
    require(has_extents(pdfs.extent) || has_extents(interior), function, "force.extents",
            force->extent, "must be 3 components on the nodes of pdfs ", pdfs.extent,
            ", or on their interior ", interior);
    check_array(function, "force", *force);
    require_apart(function, {{"pdfs", pdfs}}, {{"force", *force}});
  }
  if (volume(region.extent) == 0) return;

  Size first = region.origin;
  for (Index& coordinate : first) coordinate += collision.ghost_layers;
  body.pdfs = field_of<directions>(pdfs, axes, sweep_axes, first);
  if (force != nullptr) {
    body.force_field =
        field_of<3>(*force, axes, sweep_axes, has_extents(interior) ? region.origin : first);
  }
  static const std::string label(function);
  constexpr unsigned teams = Tuning<Space>::template resident_teams<Real>();
  const auto size = sweep_axes.inward<Point>(region.extent);
  if constexpr (constexpr int nodes = Tuning<Space>::template thread_nodes<Real>; nodes > 1) {
    using Lanes = LanesOf<Real, Space, nodes>;
    if (body.pdfs.has_aligned_packs(nodes) && body.force_field.has_aligned_packs(nodes)) {
      return sweep<Lanes, teams>(label, exec, size, whole<Lanes>(size), Order::forward, body);
    }
  }
  sweep_into<Real, teams>(label, exec, size, Order::forward, body.pdfs.is_interleaved, body);
}

LAMINA_FUNCTION_OF_REALS(collide);

}  // namespace lamina::lb::detail
