#include <lamina/lb/fields.hpp>

#include "core/checks/arrays.hpp"
#include "core/checks/overlap.hpp"
#include "lb/grid/checks.hpp"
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
  Real shear_velocity;
  int gradient;
  /// The bottom and top rows of the grid in the sweep's coordinates, or -1 if outside it.
  Kokkos::Array<int, 2> plane_row;

  template <class Run>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Run& run, int y, int z) const {
    using Value = typename Run::Value;
    Vector<Value> force{};
    if (force_field.data != nullptr) force = force_field.load(run, y, z);
    Populations<Value> f = pdfs.load(run, y, z);
    f[0] = run.pad(f[0], 1);  // so that idle lanes do not divide by zero
    LAMINA_UNROLL
    for (int a = 0; a < 3; ++a) force[a] = force[a] + uniform_force[a];

    const Moments<Value> m = moments(f, force, Real(0));
    relax(f, m, force, rate);

    const int row = gradient == 0 ? run.x : (gradient == 1 ? y : z);
    const int rows = gradient == 0 ? run.count : 1;
    LAMINA_UNROLL
    for (int side = 0; side < 2; ++side) {
      const int lane = plane_row[side] - row;
      if (lane < 0 || lane >= rows) continue;
      const Real speed = side == 0 ? shear_velocity : -shear_velocity;
      const Value boost =
          gradient == 0 ? Run::with_lane(Value{}, lane, speed) : broadcast<Value>(speed);
      galilean_shift<Real>(f, m, 2 * side - 1, boost, Value{});
    }
    pdfs.store(run, y, z, f);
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

  const Frame frame = Frame::of(collision.flow, collision.gradient);
  const Frame walk = Frame::in_memory_order(pdfs);
  Collide<Real> body{{},
                     {},
                     frame.inward<Vector<Real>>(collision.force),
                     rate,
                     static_cast<Real>(collision.shear_velocity),
                     walk.of_caller(collision.gradient),
                     plane_rows(collision, interior, region)};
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
  body.pdfs = field_of<directions>(pdfs, frame, walk, first);
  if (force != nullptr) {
    body.force_field =
        field_of<3>(*force, frame, walk, has_extents(interior) ? region.origin : first);
  }
  static const std::string label(function);
  using Traits = Backend<Space>;
  // A GPU thread gets 128 registers in float, and 168 in double.
  constexpr unsigned teams = sizeof(Real) == sizeof(float) ? 4 : 3;
  const auto size = walk.inward<Point>(region.extent);
  if constexpr (constexpr int nodes = Traits::template lb_thread_nodes<Real>; nodes > 1) {
    using Run = RunOf<Real, Space, nodes>;
    if (body.pdfs.has_aligned_runs(nodes) && body.force_field.has_aligned_runs(nodes)) {
      return sweep<Run, teams>(label, exec, size, whole<Run>(size), Order::forward, body);
    }
  }
  sweep_into<Real, teams>(label, exec, size, Order::forward, body.pdfs.is_interleaved, body);
}

#define LAMINA_INSTANTIATE(Real, Space)                                                       \
  template void collide(const Space&, const Strided<Real, 4>&, const Strided<const Real, 4>*, \
                        const Collision&);
LAMINA_FOR_EACH_SPACE(LAMINA_LB_FOR_EACH_REAL)
#undef LAMINA_INSTANTIATE

}  // namespace lamina::lb::detail
