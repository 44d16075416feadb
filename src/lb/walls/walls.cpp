#include "lb/walls/walls.hpp"

#include <optional>

#include "core/instantiate.hpp"
#include "core/ranks/agreement.hpp"
#include "lb/grid/any_array.hpp"
#include "lb/grid/checks.hpp"
#include "lb/walls/border.hpp"
#include "lb/walls/node_runs.hpp"

namespace lamina::lb::detail {
namespace {

/// What the import finds. Each entry is the largest over the nodes; a bad node counts from 1.
enum Finding { bodies, at_plane, moving, bad_label, bad_velocity, findings };

template <class Real>
struct ImportWalls {
  WallMap<Real> walls;
  AnyArray<3> labels;
  Strided<const Real, 4> velocity;
  Point extent;
  Point component;
  Kokkos::Array<int, 2> plane_rows;
  int* found;

  KOKKOS_FUNCTION void note(Finding finding, int value) const {
    if (Kokkos::atomic_load(found + finding) < value) Kokkos::atomic_max(found + finding, value);
  }

  KOKKOS_FUNCTION void operator()(int x, int y, int z) const {
    const std::uint64_t label = integer_at(labels, x, y, z);
    if (label == 0) return;
    const int item = x + extent[0] * (y + extent[1] * z);
    if (label > largest_label) return note(bad_label, item + 1);
    const Index node = walls.index(x, y, z);
    walls.words[node].label = static_cast<std::uint8_t>(label);
    note(bodies, static_cast<int>(label));
    if (y == plane_rows[0] || y == plane_rows[1]) note(at_plane, 1);
    if (walls.velocities == nullptr) return;
    Real speed_squared = 0;
    for (int a = 0; a < 3; ++a) {
      const Real u = walls.velocities[3 * node + a] = velocity(x, y, z, component[a]);
      if (u != 0) note(moving, 1);
      speed_squared += u * u;
    }
    if (!(3 * speed_squared < 1)) note(bad_velocity, item + 1);
  }
};

template <class Real>
struct FindRings {
  WallMap<Real> walls;
  int columns;

  KOKKOS_FUNCTION void find(int x, int y, int z) const {
    unsigned ring = 0;
    LAMINA_UNROLL
    for (int k = 0; k < 9; ++k) {
      const int dy = k % 3 - 1;
      const int dz = k / 3 - 1;
      if (k != 4 && walls.label(x, y + dy, z + dz) != 0) ring |= 1U << ring_bit(dy, dz);
    }
    walls.words[walls.index(x, y, z)].ring = static_cast<std::uint8_t>(ring);
  }

  KOKKOS_FUNCTION bool concerns(int x, int count, int y, int z) const {
    unsigned labels = 0;
    for (int k = 0; k < 9; ++k) {
      const WallWord* row = walls.words + walls.index(x - 1, y + k % 3 - 1, z + k / 3 - 1);
      for (int i = 0; i < count + 2; ++i) labels |= row[i].label;
    }
    return labels != 0;
  }

  KOKKOS_FUNCTION void operator()(int x, int y, int z) const {
    find(x, y, z);
    if (x == 0) find(-1, y, z);
    if (x == columns - 1) find(columns, y, z);
  }
};

/// A node that is no longer solid starts at the equilibrium of its wall's velocity.
template <class Real, class Access>
struct Thaw {
  Access before;
  WallMap<Real> after;

  KOKKOS_FUNCTION void operator()(int x, int y, int z) const {
    if (before.walls.label(x, y, z) == 0 || after.label(x, y, z) != 0) return;
    const auto node = one_node<Real>(x);
    const Vector<Real> velocity = before.walls.velocity(before.walls.index(x, y, z));
    before.streaming.push(node, before.streaming.slots(node, y, z),
                          equilibrium(before.background, velocity, before.background));
  }
};

template <class Real>
struct ExportLabels {
  WallMap<Real> walls;
  AnyArray<3> labels;

  KOKKOS_FUNCTION void operator()(int x, int y, int z) const {
    set_integer(labels, static_cast<std::uint8_t>(walls.label(x, y, z)), x, y, z);
  }
};

/// Fills the block's own nodes of `walls`, and checks them.
template <class Real, class Space>
std::vector<int> import_walls(std::string_view function, const Space& exec,
                              const Geometry& geometry, const WallField<Real, Space>& walls,
                              const AnyArray<3>& labels, const Strided<const Real, 4>& velocity) {
  std::vector<int> found(findings);
  const DeviceArray<int, Space> on_device("lamina::lb::wall_findings", exec, found);
  walls.words.set_zero(exec);
  walls.velocities.set_zero(exec);
  const AxisOrder& axes = geometry.axes;
  for_nodes("lamina::lb::import_walls", exec, geometry.extent,
            ImportWalls<Real>{walls.map(), in_kernel_axes(labels, axes),
                              in_kernel_axes(velocity, axes), geometry.extent,
                              geometry.components(), geometry.plane_rows(), on_device.data()});
  on_device.read(exec, found);
  const auto node = [&](Finding bad) {
    return axes.outward(Numbering(geometry.extent[0], geometry.extent[1])(found[bad] - 1));
  };
  if (found[bad_label] != 0)
    fail(function, "the node", node(bad_label), "its label must be from 0 to ", largest_label);
  if (found[bad_velocity] != 0)
    fail(function, "the node", node(bad_velocity),
         "its velocity must be finite and below the speed of sound, 0.577");
  return found;
}

template <class Real, class Space>
WallField<Real, Space> make_walls(std::string_view function, const Space& exec,
                                  const FluidStorage<Real, Space>& storage,
                                  const AnyArray<3>& labels,
                                  const Strided<const Real, 4>* velocity) {
  const Geometry& geometry = storage.geometry;
  const Communicator& ranks = geometry.ranks.communicator();
  WallField<Real, Space> walls;
  std::optional<Border<Space>> border;
  std::vector<int> found;
  agree(ranks, function, [&] {
    walls = {exec, geometry.extent, velocity != nullptr};
    border.emplace(exec, geometry, velocity != nullptr ? 3 * sizeof(Real) : sizeof(WallWord));
    found = import_walls(function, exec, geometry, walls, labels,
                         velocity != nullptr ? *velocity : Strided<const Real, 4>{});
  });
  bool is_moving = false;
  for (const auto& of_rank :
       ranks.gather(std::array{found[bodies], found[at_plane], found[moving]})) {
    walls.bodies = std::max(walls.bodies, of_rank[bodies]);
    walls.touches_plane = walls.touches_plane || of_rank[at_plane] != 0;
    is_moving = is_moving || of_rank[moving] != 0;
  }
  if (walls.bodies == 0) return {};
  check_plane_is_clear(function, walls, geometry, storage.state.offset, storage.motion.velocity);

  if (!is_moving) walls.velocities = {};
  border->fill(exec, walls.words.data(), 1);
  if (is_moving) border->fill(exec, walls.velocities.data(), 3);
  for_nodes("lamina::lb::find_wall_links", exec, geometry.extent,
            FindRings<Real>{walls.map(), geometry.extent[0]});
  exec.fence("lamina::lb::set_walls");
  return walls;
}

}  // namespace

template <class Real, class Space>
void replace_wall_field(std::string_view function, const Space& exec,
                        FluidStorage<Real, Space>& storage, const AnyArray<3>& labels,
                        const Strided<const Real, 4>* velocity) {
  WallField<Real, Space> walls;
  if (labels.is_given() && volume(storage.geometry.size) > 0)
    walls = make_walls(function, exec, storage, labels, velocity);
  if (storage.walls.exists()) {
    storage.with_stored_type([&]<class Stored>(Stored /*stored*/) {
      const auto access = storage.template access<Stored>(FluidStorage<Real, Space>::Pass::last);
      for_nodes("lamina::lb::thaw", exec, storage.geometry.extent,
                Thaw<Real, FluidAccess<Real, Stored, Space>>{access, walls.map()});
    });
    exec.fence("lamina::lb::set_walls");
  }
  storage.walls = walls;
  storage.points.count = 0;
}

template <class Real, class Space>
void export_labels(const Space& exec, const FluidStorage<Real, Space>& storage,
                   const AnyArray<3>& labels) {
  for_nodes("lamina::lb::export_labels", exec, storage.geometry.extent,
            ExportLabels<Real>{storage.walls.map(), in_kernel_axes(labels, storage.geometry.axes)});
}

LAMINA_FUNCTION_OF_REALS(replace_wall_field);
LAMINA_FUNCTION_OF_REALS(export_labels);

}  // namespace lamina::lb::detail
