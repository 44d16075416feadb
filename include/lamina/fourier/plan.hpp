#pragma once

#include <optional>
#include <vector>

#include <lamina/core/communicator.hpp>
#include <lamina/core/detail/owned.hpp>
#include <lamina/fourier/box.hpp>
#include <lamina/fourier/detail/mode_list.hpp>
#include <lamina/fourier/forces.hpp>
#include <lamina/fourier/metadynamics.hpp>
#include <lamina/fourier/particles.hpp>

namespace lamina::fourier {

/// The factor c in s = c Σ Re ρ_k: 1/N, 1/V or 1.
enum class Normalization { per_particle, per_volume, none };

/// How modes are summed: with a sine for each particle and mode, from per-axis factors, or by a
/// fast Fourier transform of a grid.
enum class Method { direct, separable, grid };

namespace detail {

template <class Real, class Space>
constexpr bool check_plan_types() {
  check_space<Space>();
  static_assert(std::is_same_v<Real, float> || std::is_same_v<Real, double>,
                "the Fourier module works in float or double");
  return true;
}

/// Makes a plan without a collective. Its one call then checks it, and throws what went wrong.
struct ForOneCall {};

/// Where a biased step keeps s and b on the device, and the factor c that its forces need.
struct Step {
  const double* order_parameter;
  double* bias;
  double scale;
};

template <class Potential, class Real>
struct ApplyPotential {
  KOKKOS_FUNCTION void operator()(int /*only*/) const {
    const double s = *step.order_parameter;
    *step.bias = potential(s);
    if constexpr (!std::is_void_v<Real>) *energy = static_cast<Real>(potential.energy(s));
  }

  Step step;
  Potential potential;
  Real* energy;
};

}  // namespace detail

/// A list of modes, ready for the time loop. On one rank no call waits or allocates, but that a
/// long list makes its grid and tables in the first call that needs them, and grows them with N.
/// With a communicator every call that takes `exec` is collective. The calls share the plan's
/// scratch, so two that may run at once need two plans.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
class Plan {
  static_assert(detail::check_plan_types<Real, Space>());
  using Complex = Kokkos::complex<Real>;

 public:
  /// `vectors` are K triples: integers are Miller indices, which follow the box, and reals are
  /// fixed wave vectors. `phases` are K angles in radians, or none. Each is a host container or a
  /// View in any memory.
  template <class Vectors = detail::BracedModes, class Phases = std::vector<double>>
  Plan(const Space& exec, const Box& box, const Vectors& vectors, const Phases& phases = {},
       Normalization normalization = Normalization::per_particle,
       const Communicator& communicator = {})
      : Plan(detail::mode_reader(exec, vectors, phases), exec, box, normalization, communicator) {}

  /// The next box of a running simulation. The waves carry on through a small strain and through a
  /// flip of the cell; any other change is refused. Queued work keeps the box that it was given.
  void follow_box(const Box& box);
  /// Any box, in whose cell the listed Miller indices count from now on.
  void set_box(const Box& box);
  const Box& box() const&;
  Box box() const&& { return box(); }

  /// What a restarted plan needs, besides its modes, to have the same waves.
  BoxState box_state() const;
  void restore_box(const BoxState& state);

  /// K, the number of listed modes.
  Index size() const;
  /// The Cartesian wave vectors in the present box.
  std::vector<Vector> wave_vectors() const;
  /// The methods that the plan picks for the modes of this many particles on this rank, and for
  /// their forces.
  Method method(Index particles) const;
  Method force_method(Index particles) const;

  /// ρ_k = Σ_j a_j exp(i (q_k·r_j + φ_k)), into K complex numbers.
  template <class Rho, class... Views>
  void modes(const Space& exec, const Rho& rho, const Particles<Views...>& particles) {
    sum_modes(exec, detail::strided<Space, Complex, 1>(rho), describe(particles));
  }

  /// s = c Σ_k Re ρ_k, into a rank-0 View.
  template <class S, class... Views>
  void order_parameter(const Space& exec, const S& s, const Particles<Views...>& particles) {
    measure(exec, detail::strided<Space, Real, 0>(s).data, nullptr, describe(particles));
  }

  /// Both, for the price of one.
  template <class S, class Rho, class... Views>
  void order_parameter(const Space& exec, const S& s, const Rho& rho,
                       const Particles<Views...>& particles) {
    const auto modes = detail::strided<Space, Complex, 1>(rho);
    measure(exec, detail::strided<Space, Real, 0>(s).data, &modes, describe(particles));
  }

  /// F_j = -b ∂s/∂r_j, and the virials if asked for.
  template <class... Views>
  void forces(const Space& exec, const ForceOutputs<Real, Space>& outputs,
              const Particles<Views...>& particles, const Bias<Real, Space>& bias,
              Write write = Write::overwrite) {
    apply_bias(exec, outputs.data_, describe(particles), bias, write);
  }

  /// The same for any U(ρ_1 … ρ_K), from K complex numbers ∂U/∂Re ρ_k + i ∂U/∂Im ρ_k.
  template <class Derivatives, class... Views>
  void mode_forces(const Space& exec, const ForceOutputs<Real, Space>& outputs,
                   const Particles<Views...>& particles, const Derivatives& derivatives,
                   Write write = Write::overwrite) {
    apply_derivatives(exec, outputs.data_, describe(particles),
                      detail::strided<Space, const Complex, 1>(derivatives), write);
  }

  /// Measures s, then applies the forces for b = dU/ds. The potential is a Metadynamics, or a
  /// functor that takes s and gives b, and runs once, in a kernel.
  template <class S, class Potential, class... Views>
  void biased_step(const Space& exec, const ForceOutputs<Real, Space>& outputs, const S& s,
                   const Particles<Views...>& particles, Potential&& potential,
                   Write write = Write::overwrite) {
    step_with(exec, outputs.data_, {detail::strided<Space, Real, 0>(s).data},
              static_cast<void*>(nullptr), describe(particles), potential, write);
  }

  /// The same, with U into the rank-0 View `energy`. A functor needs a member energy(s) for this.
  template <class S, class Energy, class Potential, class... Views>
  void biased_step(const Space& exec, const ForceOutputs<Real, Space>& outputs, const S& s,
                   const Energy& energy, const Particles<Views...>& particles,
                   Potential&& potential, Write write = Write::overwrite) {
    Real* const u = detail::strided<Space, Real, 0>(energy).data;
    step_with(exec, outputs.data_, {detail::strided<Space, Real, 0>(s).data, u}, u,
              describe(particles), potential, write);
  }

 private:
  friend struct detail::Internals;
  using Input = detail::ParticleData<Real>;
  using Output = detail::ForceData<Real>;
  struct State;
  struct Scalars {
    Real* s;
    std::optional<Real*> energy{};
  };

  template <class EnergyOrVoid, class Potential>
  void step_with(const Space& exec, const Output& outputs, const Scalars& scalars,
                 EnergyOrVoid* energy, const Input& particles, Potential& potential, Write write) {
    static_assert(!std::is_same_v<Potential, const Metadynamics<Space>>,
                  "a biased step changes its Metadynamics, which therefore must not be const");
    if constexpr (std::is_same_v<Potential, Metadynamics<Space>>) {
      finish_step(exec, outputs, particles,
                  begin_step(exec, outputs, scalars, particles, &potential), write);
    } else {
      const detail::Step step = begin_step(exec, outputs, scalars, particles, nullptr);
      Kokkos::parallel_for(
          "lamina::fourier::bias",
          Kokkos::Experimental::require(Kokkos::RangePolicy<Space>(exec, 0, 1),
                                        Kokkos::Experimental::WorkItemProperty::HintLightWeight),
          detail::ApplyPotential<std::remove_const_t<Potential>, EnergyOrVoid>{step, potential,
                                                                               energy});
      finish_step(exec, outputs, particles, step, write);
    }
  }

  Plan(const detail::ModeReader& read_modes, const Space& exec, const Box& box,
       Normalization normalization, const Communicator& communicator);

  Plan(detail::ForOneCall, const detail::ModeReader& read_modes, const Space& exec, const Box& box,
       Normalization normalization, const Communicator& communicator);

  template <class... Views>
  static Input describe(const Particles<Views...>& particles) {
    return particles.template describe<Real, Space>();
  }

  void sum_modes(const Space& exec, const detail::Strided<Complex, 1>& rho, const Input& particles);
  void measure(const Space& exec, Real* s, const detail::Strided<Complex, 1>* rho,
               const Input& particles);
  void apply_bias(const Space& exec, const Output& outputs, const Input& particles,
                  const Bias<Real, Space>& bias, Write write);
  void apply_derivatives(const Space& exec, const Output& outputs, const Input& particles,
                         const detail::Strided<const Complex, 1>& derivatives, Write write);
  /// Measures s, and steps the metadynamics if there is one.
  detail::Step begin_step(const Space& exec, const Output& outputs, const Scalars& scalars,
                          const Input& particles, Metadynamics<Space>* metadynamics);
  void finish_step(const Space& exec, const Output& outputs, const Input& particles,
                   const detail::Step& step, Write write);

  lamina::detail::Owned<State> state_;
};

}  // namespace lamina::fourier
