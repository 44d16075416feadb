#pragma once

#include <filesystem>
#include <vector>

#include <lamina/core/communicator.hpp>
#include <lamina/core/detail/owned.hpp>
#include <lamina/core/detail/strided.hpp>
#include <lamina/lb/checkpoint.hpp>
#include <lamina/lb/node.hpp>
#include <lamina/lb/parameters.hpp>
#include <lamina/lb/particles.hpp>
#include <lamina/lb/shapes.hpp>

namespace lamina::lb {
namespace detail {

template <class Real, class Space>
class FluidStorage;

}  // namespace detail

/// A periodic D3Q19 fluid under Lees-Edwards shear, which starts at rest.
///
/// Views are indexed (x, y, z[, component[, component]]) over this rank's block(), without ghosts.
/// On one rank a call waits only if it returns numbers, uses a file, or changes the walls. On
/// several, the setters and every call that takes `exec` are collective.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
class Fluid {
  static_assert(std::is_same_v<Real, float> || std::is_same_v<Real, double>,
                "a Fluid computes in float or double; for 16 bits set Parameters::storage");
  static_assert(detail::is_compiled_space_v<Space>,
                "a Fluid runs on Kokkos::DefaultExecutionSpace or DefaultHostExecutionSpace");

 public:
  /// A fluid of `size` nodes. Pass a Communicator as `distribution` to spread it over ranks.
  Fluid(const Space& exec, const Size& size, const Parameters& parameters,
        const Distribution& distribution = {});

  /// Streams and collides `count` times.
  void step(const Space& exec, Index count = 1);

  /// One step in which the particles and the fluid drag each other. Writes the force on each
  /// particle, N x 3; the caller moves them. A particle whose numbers are bad is left out and gets
  /// NaN, and this call or a later one throws.
  template <class Drags>
  void coupled_step(const Space& exec, const Drags& drags, const Particles<Space>& particles) {
    couple(exec, detail::reals<Space, 2, true>(drags), particles);
  }
  /// Interpolates the velocity at N x 3 points, in the frame of each point's image.
  template <class Velocities, class Positions>
  void velocity_at(const Space& exec, const Velocities& velocities,
                   const Positions& positions) const {
    interpolate(exec, detail::reals<Space, 2, true>(velocities),
                detail::reals<Space, 2>(positions));
  }
  /// Spreads N x 3 forces over the nodes around their points. They act in the next step alone.
  template <class Positions, class Forces>
  void spread_forces(const Space& exec, const Positions& positions, const Forces& forces) {
    spread(exec, detail::reals<Space, 2>(positions), detail::reals<Space, 2>(forces));
  }

  /// Replaces the walls. A label is 0 for fluid, or 1 to 255 for a body. Waits.
  template <class Labels>
  void set_walls(const Space& exec, const Labels& labels) {
    replace_walls(exec, detail::integers<Space, 3>(labels), nullptr);
  }
  /// The same with a velocity for each node, of which only those of solid nodes count.
  template <class Labels, class Velocity>
  void set_walls(const Space& exec, const Labels& labels, const Velocity& velocity) {
    const Input<4> field = in<4>(velocity);
    replace_walls(exec, detail::integers<Space, 3>(labels), &field);
  }
  /// Turns all solid nodes into fluid. Waits.
  void clear_walls(const Space& exec);
  /// Writes the label of each node.
  template <class Labels>
  void walls(const Space& exec, const Labels& labels) const {
    read_labels(exec, detail::integers<Space, 3, true>(labels));
  }
  /// One entry for each label from 1 to the largest.
  std::vector<WallForce> wall_forces(const Space& exec) const;

  /// For set_walls: gives the nodes of a shape a label, and leaves the others.
  template <class Labels>
  void mark(const Space& exec, const Labels& labels, const Shape& shape, int label = 1) const {
    mark_labels(exec, detail::integers<Space, 3, true>(labels), shape, label);
  }
  /// For set_walls: gives the nodes of a shape the velocities of a rigid body.
  template <class Velocity>
  void mark_velocity(const Space& exec, const Velocity& velocity, const Shape& shape,
                     const RigidMotion& motion) const {
    mark_motion(exec, out<4>(velocity), shape, motion);
  }

  /// The new protocol's time starts now, and the offset carries on from where it is. Between
  /// import_state and the next step, it takes the imported clock instead.
  void set_shear(Shear shear);
  /// Replaces the uniform force density.
  void set_force(const std::array<double, 3>& force);
  /// Acts from the next step.
  void set_viscosity(double viscosity);
  /// Acts from the next step. 0 turns the fluctuations off.
  void set_kT(double kT);

  /// Copies a force density per node, which acts besides the uniform one.
  template <class Force>
  void set_force_field(const Space& exec, const Force& force) {
    copy_force_field(exec, in<4>(force));
  }
  /// Frees the force per node. Waits.
  void clear_force_field();

  /// Sets the populations to the equilibrium of these fields, between images that already slide.
  template <class Density, class Velocity>
  void initialize(const Space& exec, const Density& density, const Velocity& velocity) {
    set_equilibrium(exec, in<3>(density), in<4>(velocity));
  }
  /// Sets the populations to the steady linear profile of the current shear velocity.
  void initialize_steady_shear(const Space& exec);

  /// Writes ρ into a View (x, y, z). Like every read-out, it describes the populations that the
  /// next streaming will give.
  template <class Density>
  void density(const Space& exec, const Density& density) const {
    read_density(exec, out<3>(density));
  }
  /// Writes u into a View (x, y, z, 3).
  template <class Velocity>
  void velocity(const Space& exec, const Velocity& velocity) const {
    read_velocity(exec, out<4>(velocity));
  }
  /// The viscous stress, (x, y, z, 3, 3).
  template <class StressField>
  void stress(const Space& exec, const StressField& stress) const {
    read_stress(exec, out<5>(stress));
  }

  /// Over the whole grid. Throws if the fluid has blown up.
  Totals totals(const Space& exec) const;
  /// One entry for each plane of the whole grid normal to `axis`. Throws if the fluid has blown up.
  std::vector<PlaneAverage> plane_averages(const Space& exec, Axis axis) const;

  /// The 19 full populations as the last collision left them.
  template <class Pdfs>
  void populations(const Space& exec, const Pdfs& pdfs) const {
    read_populations(exec, out<4>(pdfs));
  }
  /// Replaces them, from a View (x, y, z, 19).
  template <class Pdfs>
  void set_populations(const Space& exec, const Pdfs& pdfs) {
    write_populations(exec, in<4>(pdfs));
  }

  /// Writes the 19 stored deviations of each node, and returns the rest of the checkpoint.
  /// Throws, with `deviations` untouched, if the fluid has blown up.
  template <class Deviations>
  State export_state(const Space& exec, const Deviations& deviations) const {
    return read_state(exec, out<4>(deviations));
  }
  /// With the same parameters, protocol and forces, the run then continues bit for bit.
  template <class Deviations>
  void import_state(const Space& exec, const Deviations& deviations, const State& state) {
    restore(exec, in<4>(deviations), state);
  }

  /// Writes a whole checkpoint. An existing file is replaced only once the new one is complete.
  void save(const Space& exec, const std::filesystem::path& path) const;
  /// The fluid that was saved, on any number of ranks. `shear` is needed only if the protocol was a
  /// function of your own; it replaces the saved one, and runs on its clock.
  static Fluid load(const Space& exec, const std::filesystem::path& path,
                    const Distribution& distribution = {}, const Shear& shear = {});
  /// Writes density, velocity, stress and labels as VTK image data, in one .vti file.
  void write_vtk(const Space& exec, const std::filesystem::path& path) const;

  /// The step, the offset and the seed as they are now.
  State state() const;
  /// As they are now; `offset` and `seed` are those of the start.
  Parameters parameters() const;
  /// The velocity of the image above the box at the current step.
  double shear_velocity() const;
  /// Of the whole grid.
  const Size& size() const&;
  Size size() const&& { return size(); }
  /// The part of the grid that this rank holds.
  Box block() const;
  /// Memory that this rank holds for the fluid.
  Index bytes() const;

 private:
  friend struct lamina::detail::Internals;

  template <int Rank>
  using Input = detail::Strided<const Real, Rank>;
  template <int Rank>
  using Output = detail::Strided<Real, Rank>;

  template <int Rank, class View>
  static Input<Rank> in(const View& view) {
    return detail::strided<Space, const Real, Rank>(view);
  }
  template <int Rank, class View>
  static Output<Rank> out(const View& view) {
    return detail::strided<Space, Real, Rank>(view);
  }

  using Vectors = detail::AnyArray<2>;

  void couple(const Space& exec, const Vectors& drags, const Particles<Space>& particles);
  void interpolate(const Space& exec, const Vectors& velocities, const Vectors& positions) const;
  void spread(const Space& exec, const Vectors& positions, const Vectors& forces);
  void replace_walls(const Space& exec, const detail::AnyArray<3>& labels,
                     const Input<4>* velocity);
  void read_labels(const Space& exec, const detail::AnyArray<3>& labels) const;
  void mark_labels(const Space& exec, const detail::AnyArray<3>& labels, const Shape& shape,
                   int label) const;
  void mark_motion(const Space& exec, const Output<4>& velocity, const Shape& shape,
                   const RigidMotion& motion) const;
  void copy_force_field(const Space& exec, const Input<4>& force);
  void set_equilibrium(const Space& exec, const Input<3>& density, const Input<4>& velocity);
  void read_density(const Space& exec, const Output<3>& density) const;
  void read_velocity(const Space& exec, const Output<4>& velocity) const;
  void read_stress(const Space& exec, const Output<5>& stress) const;
  void read_populations(const Space& exec, const Output<4>& pdfs) const;
  State read_state(const Space& exec, const Output<4>& deviations) const;
  void write_populations(const Space& exec, const Input<4>& pdfs);
  void restore(const Space& exec, const Input<4>& deviations, const State& saved);

  lamina::detail::Owned<detail::FluidStorage<Real, Space>> storage_;
};

}  // namespace lamina::lb
