// The forces on the bodies, summed as whole numbers so that no order matters.
#include "core/instantiate.hpp"
#include "core/ranks/agreement.hpp"
#include "lb/walls/node_runs.hpp"
#include "lb/walls/walls.hpp"

namespace lamina::lb::detail {
namespace {

enum Cause { by_fluid, by_particles, causes };

/// Sums as [copy][body][cause][axis][half]. Two halves leave room for any number of terms, and the
/// copies keep threads out of each other's way. One more word counts terms that are out of range.
struct BodySums {
  static constexpr int copies = 32;
  static constexpr int body_words = causes * 3 * 2;
  static constexpr int half_bits = 28;

  std::uint64_t* words;
  int bodies;
  FixedForces fixed;

  KOKKOS_FUNCTION Index size() const { return Index{copies} * bodies * body_words + 1; }
  KOKKOS_FUNCTION Index place(Index copy, int label, Cause cause, int axis) const {
    return (copy * bodies + label - 1) * body_words + Index{2} * (cause * 3 + axis);
  }

  KOKKOS_FUNCTION void add(Index item, int label, Cause cause, const Vector<double>& force) const {
    for (int a = 0; a < 3; ++a) {
      if (!(Kokkos::abs(force[a]) <= 32 * fixed.largest))
        return Kokkos::atomic_inc(words + size() - 1);
      const std::int64_t term = fixed(force[a]);
      std::uint64_t* sum = words + place(item % copies, label, cause, a);
      Kokkos::atomic_add(sum, static_cast<std::uint64_t>(term >> half_bits));
      Kokkos::atomic_add(sum + 1, static_cast<std::uint64_t>(term & ((1 << half_bits) - 1)));
    }
  }

  double total(const std::vector<std::uint64_t>& on_host, int label, Cause cause, int axis) const {
    std::uint64_t high = 0;
    std::uint64_t low = 0;
    for (int copy = 0; copy < copies; ++copy) {
      high += on_host[place(copy, label, cause, axis)];
      low += on_host[place(copy, label, cause, axis) + 1];
    }
    return fixed.unit *
           (std::ldexp(static_cast<double>(static_cast<std::int64_t>(high)), half_bits) +
            static_cast<double>(low));
  }
};

template <class Real, class Access>
struct SumLinks {
  Access access;
  BodySums sums;

  KOKKOS_FUNCTION bool concerns(int x, int count, int y, int z) const {
    const WallWord* row = access.walls.words + access.walls.index(x - 1, y, z);
    std::uint8_t bits = 0;
    for (int i = 0; i < count + 2; ++i) bits |= row[i].ring | row[i].label;
    return bits != 0;
  }

  KOKKOS_FUNCTION void operator()(int x, int y, int z) const {
    const Index node = access.walls.index(x, y, z);
    const Links links = access.walls.links(node);
    if (links == 0 || links == is_solid_node) return;
    const auto slots = access.streaming.slots(one_node<Real>(x), y, z);
    int label = 0;
    Vector<double> force{};
    LAMINA_UNROLL
    for (int i = 1; i < directions; ++i) {
      if ((links & link_of(i)) == 0) continue;
      const int body = access.walls.words[access.walls.source(node, i)].label;
      if (label != 0 && body != label) {
        sums.add(node, label, by_fluid, force);
        force = {};
      }
      label = body;
      const auto sent = widen<Real>(access.streaming.last_sent(slots, i, x));
      const double exchanged =
          static_cast<double>(sent) + access.walls.bounced(sent, node, i, access.background);
      LAMINA_UNROLL
      for (int a = 0; a < 3; ++a)
        add_multiple<double>(force[a], -lattice_velocity(i, a), exchanged);
    }
    sums.add(node, label, by_fluid, force);
  }
};

template <class Real>
struct SumSolidShares {
  const Share<Real>* shares;
  BodySums sums;

  KOKKOS_FUNCTION void operator()(Index item) const {
    const Share<Real> share = shares[item];
    if (share.next < 0)
      sums.add(item, -share.next, by_particles, {share.force[0], share.force[1], share.force[2]});
  }
};

}  // namespace

template <class Real, class Space>
std::vector<WallForce> sum_wall_forces(std::string_view function, const Space& exec,
                                       FluidStorage<Real, Space>& storage) {
  const Geometry& geometry = storage.geometry;
  std::vector<WallForce> forces(storage.walls.bodies);
  if (forces.empty()) return forces;
  BodySums sums{nullptr, storage.walls.bodies, FixedForces(storage.stored_density())};
  std::vector<std::uint64_t> words(sums.size());
  agree(geometry.ranks.communicator(), function, [&] {
    auto& on_device = storage.walls.force_sums;
    on_device.reserve("lamina::lb::wall_forces", exec, sums.size());
    on_device.set_zero(exec);
    sums.words = on_device.data();
    storage.with_stored_type([&]<class Stored>(Stored /*stored*/) {
      for_nodes("lamina::lb::wall_forces", exec, geometry.extent,
                SumLinks<Real, FluidAccess<Real, Stored, Space>>{
                    storage.template access<Stored>(FluidStorage<Real, Space>::Pass::next), sums});
    });
    for_each("lamina::lb::wall_forces", exec, storage.points.count,
             SumSolidShares<Real>{storage.points.shares.data(), sums});
    on_device.read(exec, words);
  });
  geometry.ranks.communicator().sum(std::span(words));
  require<ErrorKind::blow_up>(words.back() == 0, function, "step", storage.state.step,
                              "the fluid has blown up next to a wall");

  for (int label = 1; label <= sums.bodies; ++label) {
    for (int a = 0; a < 3; ++a) {
      const int axis = geometry.axes.axis[a];
      forces[label - 1].from_fluid[axis] =
          sums.total(words, label, by_fluid, a) / storage.mass_unit;
      forces[label - 1].from_particles[axis] =
          sums.total(words, label, by_particles, a) / storage.mass_unit;
    }
  }
  return forces;
}

LAMINA_FUNCTION_OF_REALS(sum_wall_forces);

}  // namespace lamina::lb::detail
