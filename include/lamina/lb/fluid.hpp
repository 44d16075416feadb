#pragma once

#include <vector>

#include <lamina/core/communicator.hpp>
#include <lamina/core/detail/owned.hpp>
#include <lamina/core/detail/strided.hpp>
#include <lamina/lb/node.hpp>
#include <lamina/lb/parameters.hpp>

namespace lamina::lb {
namespace detail {

template <class Real, class Space>
class FluidStorage;

}  // namespace detail

/// A periodic D3Q19 fluid under Lees-Edwards shear, which starts at rest.
///
/// Views are indexed (x, y, z[, component[, component]]) over this rank's block(), without ghosts.
/// On one rank only totals(), plane_averages(), export_state() and clear_force_field() wait. On
/// several, the setters and every call that takes `exec` are collective.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
class Fluid {
  static_assert(std::is_same_v<Real, float> || std::is_same_v<Real, double>,
                "a Fluid computes in float or double; for 16 bits set Parameters::storage");
  static_assert(detail::is_compiled_space_v<Space>,
                "a Fluid runs on Kokkos::DefaultExecutionSpace or DefaultHostExecutionSpace");

 public:
  Fluid(const Space& exec, const Size& size, const Parameters& parameters,
        const Distribution& distribution = {});

  /// Streams and collides `count` times.
  void step(const Space& exec, Index count = 1);

  /// The new protocol's time starts now, and the offset carries on from where it is. Between
  /// import_state and the next step, it takes the imported clock instead.
  void set_shear(Shear shear);
  /// Replaces the uniform force density.
  void set_force(const std::array<double, 3>& force);

  /// Copies a force density per node, which acts besides the uniform one.
  template <class Force>
  void set_force_field(const Space& exec, const Force& force) {
    copy_force_field(exec, in<4>(force));
  }
  void clear_force_field();

  /// Sets the populations to the equilibrium of these fields, between images that already slide.
  template <class Density, class Velocity>
  void initialize(const Space& exec, const Density& density, const Velocity& velocity) {
    set_equilibrium(exec, in<3>(density), in<4>(velocity));
  }
  /// Sets the populations to the steady linear profile of the current shear velocity.
  void initialize_steady_shear(const Space& exec);

  // The read-outs describe the populations that the next streaming will give.
  template <class Density>
  void density(const Space& exec, const Density& density) const {
    read_density(exec, out<3>(density));
  }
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
  template <class Pdfs>
  void set_populations(const Space& exec, const Pdfs& pdfs) {
    write_populations(exec, in<4>(pdfs));
  }

  /// Writes the 19 stored deviations of each node, and returns the rest of the checkpoint.
  /// Throws, with `deviations` untouched, if the fluid has blown up.
  template <class Deviations>
  State export_state(const Space& exec, const Deviations& deviations) const {
    return save(exec, out<4>(deviations));
  }
  /// With the same parameters, protocol and forces, the run then continues bit for bit.
  template <class Deviations>
  void import_state(const Space& exec, const Deviations& deviations, const State& state) {
    restore(exec, in<4>(deviations), state);
  }

  State state() const;
  /// The velocity of the image above the box at the current step.
  double shear_velocity() const;
  const Size& size() const&;
  Size size() const&& { return size(); }
  /// The part of the grid that this rank holds.
  Box block() const;
  /// Memory that this rank holds for the fluid.
  Index bytes() const;

 private:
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

  void copy_force_field(const Space& exec, const Input<4>& force);
  void set_equilibrium(const Space& exec, const Input<3>& density, const Input<4>& velocity);
  void read_density(const Space& exec, const Output<3>& density) const;
  void read_velocity(const Space& exec, const Output<4>& velocity) const;
  void read_stress(const Space& exec, const Output<5>& stress) const;
  void read_populations(const Space& exec, const Output<4>& pdfs) const;
  State save(const Space& exec, const Output<4>& deviations) const;
  void write_populations(const Space& exec, const Input<4>& pdfs);
  void restore(const Space& exec, const Input<4>& deviations, const State& saved);

  lamina::detail::Owned<detail::FluidStorage<Real, Space>> storage_;
};

}  // namespace lamina::lb
