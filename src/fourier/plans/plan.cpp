#include <lamina/fourier/plan.hpp>

#include <cmath>
#include <string>
#include <vector>

#include "core/instantiate.hpp"
#include "fourier/forces/checks.hpp"
#include "fourier/forces/mode_forces.hpp"
#include "fourier/metadynamics/hill_grid.hpp"
#include "fourier/modes/mode_sums.hpp"
#include "fourier/plans/results.hpp"
#include "fourier/waves/listed_waves.hpp"
#include "reduce/ordered_sum.hpp"

namespace lamina::fourier {

template <class Real, class Space>
struct Plan<Real, Space>::State {
  template <class T>
  using Array = detail::DeviceArray<T, Space>;

  State(const char* function, const Space& exec, detail::ModeList list, const Box& box,
        Normalization kind, const Communicator& ranks, bool is_for_one_call)
      : State(function, {"lamina::fourier::plan", exec}, std::move(list), box, kind, ranks,
              {.ranks = ranks.size(), .is_for_one_call = is_for_one_call}) {}

  State(const char* function, detail::Arena<Space> arena, detail::ModeList list, const Box& box,
        Normalization kind, const Communicator& ranks, const detail::PlanOptions& options)
      : waves(function, std::move(list), box),
        normalization(kind),
        communicator(ranks),
        totals(arena.template array<double>("lamina::fourier::modes", 2 * waves.size())),
        virial(arena.template array<double>("lamina::fourier::virial", 9)),
        order_parameter(arena.template array<double>("lamina::fourier::order_parameter", 1)),
        bias(arena.template array<double>("lamina::fourier::bias", 1)),
        distinct(arena, waves.list()),
        sums(arena, waves.list(), distinct, options, grid_memory),
        forces(arena, waves.list(), distinct, options, grid_memory) {
    const Space& exec = arena.exec();
    detail::Workspace<Space>::prepare(exec);
    if (communicator.size() > 1) staging.reserve(totals.size());
    if (!options.is_for_one_call) exec.fence("lamina::fourier::plan");
  }

  void add_to(detail::SharedArguments& shared) const {
    waves.add_to(shared);
    shared.add("normalization", normalization);
  }

  void check_length(const char* function, const char* argument, Index length) const {
    detail::require(length == waves.size(), function, argument, length,
                    "must equal the number of modes, ", waves.size());
  }

  /// The factor c. With no particles anywhere, s is 0.
  double scale(const Input& particles) const {
    if (normalization == Normalization::none) return 1;
    if (normalization == Normalization::per_volume) return 1 / waves.box().box().volume();
    const Index count = communicator.sum(particles.positions.extent[0]);
    return count > 0 ? 1 / static_cast<double>(count) : 0;
  }

  void sum_modes(const Space& exec, const detail::Strided<Complex, 1>& rho,
                 const Input& particles) {
    const detail::ModeTargets<Real> targets{totals.data(), rho};
    if (communicator.size() == 1) {
      sums.sum(exec, targets, particles, waves);
      return;
    }
    sums.sum(exec, {totals.data(), {}}, particles, waves);
    detail::sum_over_ranks(exec, totals, staging, communicator);
    detail::for_each("lamina::fourier::publish_modes", exec, rho.extent[0],
                     detail::PublishModes<Real>{targets});
  }

  /// Returns c.
  double measure(const Space& exec, Real* s, const detail::Strided<Complex, 1>& rho,
                 const Input& particles) {
    static const std::string label = "lamina::fourier::order_parameter";
    sum_modes(exec, rho, particles);
    const double c = scale(particles);
    detail::ordered_sums(label, exec, 1, waves.size(), detail::RealPart{totals.data()},
                         detail::StoreScaled<Real>{s, order_parameter.data(), c});
    return c;
  }

  void apply(const Space& exec, detail::ForceRequest<Real> request,
             const detail::Strided<const Complex, 1>& derivatives, const Input& particles) {
    const detail::Strided<Real, 2> total = request.outputs.virial;
    const bool spans_ranks = request.outputs.has_virial &&
                             request.sums_virials(waves.coordinates()) && communicator.size() > 1;
    if (spans_ranks) request.outputs.virial = {};
    request.virial = virial.data();
    forces.apply(exec, request, derivatives, particles, waves);
    if (!spans_ranks) return;
    detail::sum_over_ranks(exec, virial, staging, communicator);
    detail::for_each("lamina::fourier::publish_virial", exec, virial.size(),
                     detail::PublishVirial<Real>{total, virial.data(), request.write});
  }

  void apply_bias(const Space& exec, const Output& outputs, const Input& particles, double factor,
                  const detail::DeviceBias<Real>& device_factor, Write write,
                  const double* known_s = nullptr) {
    apply(exec,
          {.outputs = outputs,
           .write = write,
           .scale = factor,
           .bias = device_factor,
           .per_volume = normalization == Normalization::per_volume,
           .order_parameter = known_s},
          {}, particles);
  }

  void check_and_prepare_forces(const char* function, const Space& exec,
                                detail::SharedArguments& shared, const Output& outputs,
                                const Input& particles, const detail::Footprint& s = {},
                                const detail::Footprint& energy = {}) {
    detail::check_outputs(function, outputs, particles, s, energy);
    add_to(shared);
    shared.add("whether virial is given", outputs.has_virial);
    shared.add("whether particle_virials is given",
               outputs.has_full_virials || outputs.has_upper_virials);
    forces.prepare(exec, particles.positions.extent[0]);
  }

  detail::ListedWaves<Real> waves;
  Normalization normalization;
  Communicator communicator;
  Array<double> totals, virial, order_parameter, bias;
  std::shared_ptr<detail::GridMemory<Real, Space>> grid_memory =
      std::make_shared<detail::GridMemory<Real, Space>>();
  detail::DistinctWaves<Real, Space> distinct;
  detail::ModeSums<Real, Space> sums;
  detail::ModeForces<Real, Space> forces;
  std::vector<double> staging;
};

template <class Real, class Space>
Plan<Real, Space>::Plan(const detail::ModeReader& read_modes, const Space& exec, const Box& box,
                        Normalization normalization, const Communicator& communicator)
    : state_(communicator) {
  const char* function = "lamina::fourier::Plan";
  detail::agree(communicator, function, [&](detail::SharedArguments& shared) {
    state_.emplace(function, exec, read_modes(function), box, normalization, communicator, false);
    state_->add_to(shared);
  });
}

template <class Real, class Space>
Plan<Real, Space>::Plan(detail::ForOneCall /*tag*/, const detail::ModeReader& read_modes,
                        const Space& exec, const Box& box, Normalization normalization,
                        const Communicator& communicator)
    : state_(communicator) {
  const char* function = "lamina::fourier::Plan";
  try {
    state_.emplace(function, exec, read_modes(function), box, normalization, communicator, true);
  } catch (...) {
    state_.fail_later(std::current_exception());
  }
}

template <class Real, class Space>
void Plan<Real, Space>::follow_box(const Box& box) {
  const char* function = "lamina::fourier::Plan::follow_box";
  state_->waves.move_to(function, state_->waves.followed(function, box));
}

template <class Real, class Space>
void Plan<Real, Space>::set_box(const Box& box) {
  state_->waves.move_to("lamina::fourier::Plan::set_box", detail::FollowedBox(box));
}

template <class Real, class Space>
const Box& Plan<Real, Space>::box() const& {
  return state_->waves.box().box();
}

template <class Real, class Space>
BoxState Plan<Real, Space>::box_state() const {
  return state_->waves.box().state();
}

template <class Real, class Space>
void Plan<Real, Space>::restore_box(const BoxState& state) {
  const char* function = "lamina::fourier::Plan::restore_box";
  state_->waves.move_to(function, {function, state});
}

template <class Real, class Space>
Index Plan<Real, Space>::size() const {
  return state_->waves.size();
}

template <class Real, class Space>
std::vector<Vector> Plan<Real, Space>::wave_vectors() const {
  return state_->waves.wave_vectors();
}

template <class Real, class Space>
Method Plan<Real, Space>::method(Index particles) const {
  return state_->sums.method(particles);
}

template <class Real, class Space>
Method Plan<Real, Space>::force_method(Index particles) const {
  return state_->forces.method(particles);
}

template <class Real, class Space>
void Plan<Real, Space>::sum_modes(const Space& exec, const detail::Strided<Complex, 1>& rho,
                                  const Input& particles) {
  const char* function = "lamina::fourier::Plan::modes";
  detail::agree(state_.ranks(), function, [&](detail::SharedArguments& shared) {
    state_->add_to(shared);
    detail::check_particles(function, particles);
    state_->check_length(function, "rho.extent(0)", rho.extent[0]);
    detail::check_array(function, "rho", rho);
    detail::require_apart_from(particles, function, {{"rho", rho}});
    state_->sums.prepare(exec, particles.positions.extent[0]);
  });
  state_->sum_modes(exec, rho, particles);
}

template <class Real, class Space>
void Plan<Real, Space>::measure(const Space& exec, Real* s, const detail::Strided<Complex, 1>* rho,
                                const Input& particles) {
  const char* function = "lamina::fourier::Plan::order_parameter";
  const auto modes = rho != nullptr ? *rho : detail::Strided<Complex, 1>{};
  detail::agree(state_.ranks(), function, [&](detail::SharedArguments& shared) {
    state_->add_to(shared);
    detail::check_particles(function, particles);
    detail::check_element(function, "s", s);
    if (rho != nullptr) state_->check_length(function, "rho.extent(0)", modes.extent[0]);
    detail::check_array(function, "rho", modes);
    detail::require_apart_from(particles, function, {{"s", s}, {"rho", modes}});
    state_->sums.prepare(exec, particles.positions.extent[0]);
  });
  state_->measure(exec, s, modes, particles);
}

template <class Real, class Space>
void Plan<Real, Space>::apply_bias(const Space& exec, const Output& outputs, const Input& particles,
                                   const Bias<Real, Space>& bias, Write write) {
  const char* function = "lamina::fourier::Plan::forces";
  detail::agree(state_.ranks(), function, [&](detail::SharedArguments& shared) {
    state_->check_and_prepare_forces(function, exec, shared, outputs, particles);
    detail::require(std::isfinite(bias.number_), function, "bias", bias.number_, "must be finite");
    if (bias.is_view_) detail::check_element(function, "bias", bias.view_);
    shared.add("bias", bias.number_);
  });
  const double factor = bias.number_ * state_->scale(particles);
  detail::require(
      bias.is_view_ || detail::fits_in<Real>(factor * state_->waves.coordinates().wave_unit),
      function, "bias", bias.number_, "gives forces that are not finite in this precision");
  detail::DeviceBias<Real> device_bias{bias.view_};
  if (detail::overlaps_outputs({"bias", bias.view_}, outputs)) {
    detail::for_each("lamina::fourier::copy_bias", exec, 1,
                     detail::CopyBias<Real>{state_->bias.data(), bias.view_});
    device_bias = detail::DeviceBias<Real>{nullptr, state_->bias.data()};
  }
  state_->apply_bias(exec, outputs, particles, factor, device_bias, write);
}

template <class Real, class Space>
void Plan<Real, Space>::apply_derivatives(const Space& exec, const Output& outputs,
                                          const Input& particles,
                                          const detail::Strided<const Complex, 1>& derivatives,
                                          Write write) {
  const char* function = "lamina::fourier::Plan::mode_forces";
  detail::agree(state_.ranks(), function, [&](detail::SharedArguments& shared) {
    state_->check_and_prepare_forces(function, exec, shared, outputs, particles);
    state_->check_length(function, "derivatives.extent(0)", derivatives.extent[0]);
    detail::check_array(function, "derivatives", derivatives);
  });
  state_->apply(exec, {.outputs = outputs, .write = write}, derivatives, particles);
}

template <class Real, class Space>
detail::Step Plan<Real, Space>::begin_step(const Space& exec, const Output& outputs,
                                           const Scalars& scalars, const Input& particles,
                                           Metadynamics<Space>* metadynamics) {
  const char* function = "lamina::fourier::Plan::biased_step";
  Real* const energy = scalars.energy.value_or(nullptr);
  detail::agree(state_.ranks(), function, [&](detail::SharedArguments& shared) {
    state_->check_and_prepare_forces(function, exec, shared, outputs, particles, {"s", scalars.s},
                                     {"energy", energy});
    detail::check_element(function, "s", scalars.s);
    if (scalars.energy) detail::check_element(function, "energy", energy);
    state_->sums.prepare(exec, particles.positions.extent[0]);
    if (metadynamics != nullptr) detail::Internals::of(*metadynamics)->prepare_step(exec, shared);
  });
  const detail::Step step{state_->order_parameter.data(), state_->bias.data(),
                          state_->measure(exec, scalars.s, {}, particles)};
  if (metadynamics != nullptr) detail::Internals::of(*metadynamics)->step(exec, step, energy);
  return step;
}

template <class Real, class Space>
void Plan<Real, Space>::finish_step(const Space& exec, const Output& outputs,
                                    const Input& particles, const detail::Step& step, Write write) {
  state_->apply_bias(exec, outputs, particles, step.scale, {.unrounded = step.bias}, write,
                     step.order_parameter);
}

LAMINA_CLASS_OF_REALS(Plan);

}  // namespace lamina::fourier
