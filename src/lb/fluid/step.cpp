#include <algorithm>

#include <cstdint>

#include "core/simd/prefetch.hpp"
#include "lb/fluid/plane_crossing.hpp"
#include "lb/fluid/thermal_noise.hpp"
#include "lb/storage/storage.hpp"

namespace lamina::lb::detail {
namespace {

/// With 16 bits a population, a GPU's threads keep too few bytes in flight to fill its memory bus.
/// So the runs that share a cache line each ask for a line of one array, for threads yet to start.
struct Scout {
  static constexpr unsigned line_nodes = 64;
  static constexpr int lead_nodes = 65536;

  const Half* first_array = nullptr;
  std::uint32_t array_stride = 0;
  std::uint32_t slots = 0;
  int distance = 0;

  template <class Lattice>
  void aim(const Lattice& lattice, const Geometry& geometry, bool is_backward) {
    first_array = lattice.home[0];
    array_stride = std::min(lattice.home[1], lattice.home[2]) - first_array;
    slots = geometry.slots();
    const int whole_rows = lead_nodes / std::max(geometry.pitch, 1) * geometry.pitch;
    distance = whole_rows == 0 ? lead_nodes : (is_backward ? -whole_rows : whole_rows);
  }

  template <class Run>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Run& run, std::uint32_t row) const {
    static_assert(line_nodes / Run::width >= directions);
    const std::uint32_t array = (row + run.x) % line_nodes / Run::width;
    const std::uint32_t slot = row + run.x + distance;
    if (array < directions && slot < slots) {
      prefetch_shared_cache(first_array + Index{array} * array_stride + slot);
    }
  }
};

template <class Real, class Medium, class Noise, bool Scouts>
struct Step {
  static constexpr bool scouts = Scouts;

  Medium medium;
  PlaneCrossing<Real> plane;
  Noise noise;
  Scout scout{};

  template <class Run>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Run& run, int y, int z) const {
    if constexpr (Scouts) scout(run, medium.lattice.row(y, z));
    auto nodes = medium.stream(run, y, z, noise);
    relax(nodes.f, nodes.moments, nodes.force, medium.rate);
    noise.add_kicks(run, y, z, nodes.moments.density, nodes.f);
    plane.template shift<Noise::is_thermal>(nodes.f, nodes.moments, y);
    medium.lattice.push(run.afresh(), nodes.links, nodes.f);
  }
};

/// Cuts the layers on both faces of an axis off `rest`, as one region that wraps around.
Region peel(Region& rest, int axis, int depth) {
  Region layers = rest;
  if (rest.count[axis] > 2 * depth) {
    layers.first[axis] = rest.count[axis] - depth;
    layers.count[axis] = 2 * depth;
    rest.first[axis] = depth;
  }
  rest.count[axis] -= layers.count[axis];
  return layers;
}

template <class Run, class Real, class Space, class Body>
void sweep_around_exchange(const Space& exec, Solver<Real, Space>& solver, Body body) {
  static const std::string label = "lamina::lb::step";
  const Geometry& geometry = solver.geometry;
  const bool is_backward = Backend<Space>::lb_alternates && solver.parity;
  if constexpr (Body::scouts) body.scout.aim(body.medium.lattice, geometry, is_backward);
  const auto update = [&](const Region& region, int advancing_axis) {
    auto& lattice = body.medium.lattice;
    lattice.lookahead = geometry.lookahead(advancing_axis, sizeof(*lattice.outbox));
    // A GPU thread gets 128 registers in float, and 168 in double or with noise: spills cost more
    // than the lost occupancy.
    constexpr bool is_thermal = decltype(Body::noise)::is_thermal;
    constexpr unsigned teams = sizeof(Real) == sizeof(float) && !is_thermal ? 4 : 3;
    sweep<Run, teams>(label, exec, geometry.extent, region,
                      is_backward ? Order::backward : Order::forward, body);
  };
  Region interior = whole<Run>(geometry.extent);
  if (!geometry.has_exchange()) return update(interior, 0);

  const Region z_faces = peel(interior, 2, geometry.is_exchanged(2) ? 1 : 0);
  const Region y_faces = peel(interior, 1, 1);
  // Rows cut in pieces use memory badly, so only half of them are, to have work that overlaps.
  Region whole_rows = interior;
  whole_rows.count[2] = geometry.is_exchanged(0) ? interior.count[2] / 2 : 0;
  interior.first[2] += whole_rows.count[2];
  interior.count[2] -= whole_rows.count[2];
  const Region x_faces =
      peel(interior, 0, geometry.is_exchanged(0) ? Backend<Space>::lb_shell_runs : 0);

  solver.start_exchange(exec);
  update(interior, 0);
  solver.finish_exchange(exec);
  update(x_faces, 1);
  update(whole_rows, 0);
  body.scout.slots = 0;  // what lies ahead of a face has been updated already
  update(y_faces, 2);
  update(z_faces, 0);
}

}  // namespace

template <class Real, class Space>
void stream_and_collide(const Space& exec, Solver<Real, Space>& solver, double shear_velocity) {
  const auto run_with = [&]<class Stored, class Noise>(Stored /*stored*/, const Noise& noise) {
    constexpr bool scouts = Backend<Space>::is_device && std::is_same_v<Stored, Half>;
    const Step<Real, Medium<Real, Stored, Space>, Noise, scouts> body{
        solver.template medium<Stored>(Solver<Real, Space>::Turn::next),
        {solver.geometry, shear_velocity},
        noise};
    using Run = RunOf<Real, Space, Backend<Space>::template lb_thread_nodes<Real>>;
    sweep_around_exchange<Run>(exec, solver, body);
  };
  solver.with_storage([&](auto stored) {
    if (solver.parameters.kT > 0) return run_with(stored, ThermalNoise<Real>(solver));
    run_with(stored, NoNoise{});
  });
  solver.parity = !solver.parity;
}

#define LAMINA_INSTANTIATE(Real, Space) \
  template void stream_and_collide(const Space&, Solver<Real, Space>&, double);
LAMINA_FOR_EACH_SPACE(LAMINA_LB_FOR_EACH_REAL)
#undef LAMINA_INSTANTIATE

}  // namespace lamina::lb::detail
