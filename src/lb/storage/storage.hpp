// The data of a Fluid, and the sweeps that work on it.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include <lamina/lb/fluid.hpp>
#include <lamina/lb/noise.hpp>

#include "lb/grid/checks.hpp"
#include "lb/storage/geometry.hpp"
#include "lb/storage/halo.hpp"
#include "lb/sweep/caller_field.hpp"

namespace lamina::lb::detail {

enum class Basis { full, deviations };

/// Everything a kernel needs to stream a run of nodes in and find their moments.
template <class Real, class Stored, class Space>
struct Medium {
  using Offset = std::conditional_t<Backend<Space>::is_device, std::uint32_t, Index>;

  Lattice<Real, Stored, Offset> lattice;
  Forcing<Real> forcing;
  Rates<Real> rate;
  Real background;

  template <class Value>
  struct Nodes {
    typename Lattice<Real, Stored, Offset>::Links links;
    Populations<Value> f;
    Vector<Value> force;
    Moments<Value> moments;
  };

  template <class Run, class Noise>
  KOKKOS_FORCEINLINE_FUNCTION auto stream(const Run& run, int y, int z, const Noise& noise) const {
    Nodes<typename Run::Value> nodes;
    nodes.links = lattice.links(run, y, z);
    nodes.force = forcing.at(run, nodes.links.row[0], lattice.lookahead);
    nodes.f = lattice.pull(run, nodes.links);
    noise.add_resampling_noise(run, y, z, nodes.f);
    nodes.moments = moments(nodes.f, nodes.force, background);
    return nodes;
  }
};

/// What sum_planes adds up over the nodes, in the kernels' frame.
namespace sums {
/// The stress is stored as xx, yy, zz, xy, yz, zx.
enum : int { excess = 0, momentum = 1, velocity = 4, stress = 7, unphysical = 13, count = 14 };
}  // namespace sums

template <class Real, class Space>
class Solver {
 public:
  /// Which sweep a lattice describes: the one to come, or the one that wrote the populations.
  enum class Turn { next, last };

  Solver(const Space& exec, const Parameters& parameters, Geometry geometry, const State& first,
         const Motion& first_motion);

  /// Calls work(Stored{}) with the type that the populations are stored in.
  template <class Work>
  void with_storage(const Work& work) const {
    if constexpr (std::is_same_v<Real, float>) {
      if (is_half()) return work(Half{});
    }
    work(Real{});
  }

  /// For a sweep whose threads advance along `axis` from one piece of a row to the next.
  template <class Stored>
  Medium<Real, Stored, Space> medium(Turn turn, int axis = 0) const {
    Medium<Real, Stored, Space> result{
        {}, forcing(), rate, static_cast<Real>(mass_unit * state.density)};
    auto& lattice = result.lattice;
    const auto homes = homes_at(turn);
    for (int i = 0; i < directions; ++i) lattice.home[i] = reinterpret_cast<Stored*>(homes[i]);
    lattice.size = geometry.extent;
    lattice.pitch = geometry.pitch;
    lattice.lookahead = geometry.lookahead(axis, sizeof(Stored));
    lattice.face = geometry.face;
    lattice.plane = {plane_side(0), plane_side(1)};
    auto* buffers = reinterpret_cast<Stored*>(faces_.data());
    for (int a = 0; a < 3; ++a) {
      lattice.inbox[a] =
          geometry.is_exchanged(a) || a == 1 ? buffers + face_offset(geometry, a) : nullptr;
    }
    if (!geometry.has_exchange()) {
      lattice.inbox[1] = buffers + (is_swapped(turn) ? geometry.face[1].size() : 0);
      lattice.outbox = buffers + (is_swapped(turn) ? 0 : geometry.face[1].size());
    }
    return result;
  }

  Forcing<Real> forcing() const;
  void allocate_force_field(const Space& exec);
  void clear_force_field() { force_field_ = {}; }

  /// With an exchange, these two bring the face buffers up to date; otherwise they always are.
  void start_exchange(const Space& exec);
  void finish_exchange(const Space& exec);

  /// Room for `count` partial sums, kept between calls.
  double* scratch(const Space& exec, Index count);

  bool is_empty() const { return geometry.slots() == 0; }
  bool is_half() const { return parameters.storage == Storage::half; }
  Index bytes() const;

  Parameters parameters;
  Geometry geometry;
  State state;
  /// The protocol's value at the current step.
  Motion motion;
  Rates<Real> rate;
  /// Stored units per unit of mass: a power of two that centres the range of 16 bits, or 1. The
  /// scheme is homogeneous in mass, so the kernels just see a denser fluid.
  double mass_unit;
  NoisyModes<double> noise_amplitude;
  /// From import_state until the next step: the protocol's clock is the imported one.
  bool is_resuming = false;
  /// Flips with every step.
  bool parity = false;

 private:
  template <class T>
  using Array = Kokkos::View<T*, typename Space::memory_space>;

  int element_bytes() const { return is_half() ? sizeof(Half) : sizeof(Real); }
  bool is_swapped(Turn turn) const { return parity == (turn == Turn::next); }
  typename Halo<Space>::Homes homes_at(Turn turn) const;
  PlaneSide<Real> plane_side(int side) const;

  Array<std::byte> populations_;
  Array<std::byte> faces_;
  Array<std::byte> force_field_;
  Array<double> scratch_;
  std::optional<Halo<Space>> halo_;
};

/// A caller's fields; those that a call does not use stay null. read_fields writes one at a time.
template <class T>
struct Hydrodynamics {
  Field<T, 1> density;
  Field<T, 3> velocity;
  Field<T, 9> stress;
};

// The sweeps, compiled in step.cpp, transfer.cpp and observables.cpp.

/// Streams with the current offset and collides with the shear velocity given.
template <class Real, class Space>
void stream_and_collide(const Space& exec, Solver<Real, Space>& solver, double shear_velocity);

template <class Real, class Space>
struct Transfers {
  using Target = Solver<Real, Space>;
  static void read_populations(const Space& exec, const Target& solver,
                               const Field<Real, directions>& pdfs, Basis basis);
  static void write_populations(const Space& exec, const Target& solver,
                                const Field<const Real, directions>& pdfs, Basis basis);
  static void write_force(const Space& exec, const Target& solver,
                          const Field<const Real, 3>& force);
  static void write_equilibrium(const Space& exec, const Target& solver,
                                const Hydrodynamics<const Real>& fields);
  static void write_steady_shear(const Space& exec, const Target& solver);
};

template <class Real, class Space>
void read_fields(const Space& exec, Solver<Real, Space>& solver, const Hydrodynamics<Real>& fields);

/// Allocates what sum_planes needs.
template <class Real, class Space>
void prepare_plane_sums(const Space& exec, Solver<Real, Space>& solver, int axis);

/// sums::count sums in stored units for each plane of this rank's block normal to `axis` of the
/// kernels' frame. Waits.
template <class Real, class Space>
std::vector<double> sum_planes(const Space& exec, Solver<Real, Space>& solver, int axis);

/// The order of a sweep over a block that suits the strides of a caller's field.
struct Walk {
  Walk(const Geometry& geometry, const Kokkos::Array<Index, 3>& stride) {
    if (geometry.extent[2] <= 1 || stride[2] >= stride[1]) return;
    order = Order::transposed;
    axis = 2;
  }

  Order order = Order::forward;
  /// For Solver::medium.
  int axis = 0;
};

}  // namespace lamina::lb::detail
