#include <lamina/fourier/plan.hpp>

#include <cmath>

#include <lamina/fourier/potentials.hpp>

#include "core/checks/overlap.hpp"
#include "core/ranks/agreement.hpp"
#include "fourier/forces/force_sweep.hpp"
#include "fourier/modes/mode_sums.hpp"
#include "reduce/ordered_sum.hpp"

namespace lamina::fourier {
namespace detail {

template <class Real>
struct StoreScaled {
  KOKKOS_FUNCTION void operator()(Index /*batch*/, double sum) const {
    *result = static_cast<Real>(scale * sum);
    if (unrounded != nullptr) *unrounded = scale * sum;
  }
  Real* result;
  double* unrounded;
  double scale;
};

struct RealPart {
  KOKKOS_FUNCTION double operator()(Index /*batch*/, Index mode) const { return totals[2 * mode]; }
  const double* totals;
};

template <class Real>
struct SquareMode {
  KOKKOS_FUNCTION double operator()(Index /*batch*/, Index mode) const {
    const Kokkos::complex<Real> value = load_element(rho.address(mode));
    const double re = value.real();
    const double im = value.imag();
    store_element(derivatives.address(mode), rounded<Real>({2 * weight * re, 2 * weight * im}));
    return re * re + im * im;
  }
  Strided<Kokkos::complex<Real>, 1> derivatives;
  Strided<const Kokkos::complex<Real>, 1> rho;
  double weight;
};

template <class Real>
struct PublishModes {
  KOKKOS_FUNCTION void operator()(Index mode) const {
    targets.store(mode, {targets.totals[2 * mode], targets.totals[2 * mode + 1]});
  }
  ModeTargets<Real> targets;
};

template <class Real>
struct PublishVirial {
  KOKKOS_FUNCTION void operator()(Index i) const {
    write_to(virial(i / 3, i % 3), static_cast<Real>(totals[i]), write);
  }
  Strided<Real, 2> virial;
  const double* totals;
  Write write;
};

template <class Real>
struct CopyBias {
  KOKKOS_FUNCTION void operator()(Index /*only*/) const { *to = *from; }
  double* to;
  const Real* from;
};

template <class Real>
bool overlaps_outputs(const Footprint& input, const ForceData<Real>& outputs) {
  return overlap(input, {"", outputs.forces}) || overlap(input, {"", outputs.virial}) ||
         overlap(input, {"", outputs.full_virials}) || overlap(input, {"", outputs.upper_virials});
}

template <class Real>
void require_apart_from(const ParticleData<Real>& particles, const char* function,
                        std::initializer_list<Footprint> outputs) {
  require_apart(function, outputs,
                {{"positions", particles.positions},
                 {"types", particles.types},
                 {"amplitudes", particles.amplitudes}});
}

/// `scalar` is the call's rank-0 output, if it has one.
template <class Real>
void check_outputs(const char* function, const ForceData<Real>& outputs,
                   const ParticleData<Real>& particles, const Footprint& scalar) {
  check_particles(function, particles);
  const Index count = particles.positions.extent[0];
  const auto& forces = outputs.forces.extent;
  require(forces[0] == count && (forces[1] == 3 || forces[1] == 4), function, "forces.extents",
          forces, "must be (", count, ", 3) or (", count, ", 4)");
  const auto& virial = outputs.virial.extent;
  require(!outputs.has_virial || (virial[0] == 3 && virial[1] == 3), function, "virial.extents",
          virial, "must be (3, 3)");
  const auto check_each = [&](bool holds, const auto& extents) {
    require(holds, function, "particle_virials.extents", extents, "must be (", count,
            ", 3, 3) or (", count, ", 6)");
  };
  const auto& full = outputs.full_virials.extent;
  const auto& upper = outputs.upper_virials.extent;
  check_each(!outputs.has_full_virials || (full[0] == count && full[1] == 3 && full[2] == 3), full);
  check_each(!outputs.has_upper_virials || (upper[0] == count && upper[1] == 6), upper);
  check_array(function, "forces", outputs.forces);
  check_array(function, "virial", outputs.virial);
  check_array(function, "particle_virials", outputs.full_virials);
  check_array(function, "particle_virials", outputs.upper_virials);
  require_apart_from(particles, function,
                     {{"forces", outputs.forces},
                      {"virial", outputs.virial},
                      {"particle_virials", outputs.full_virials},
                      {"particle_virials", outputs.upper_virials},
                      scalar});
}

template <class Real, class Space>
void squared_modes(const Space& exec, Real* energy,
                   const Strided<Kokkos::complex<Real>, 1>& derivatives,
                   const Strided<const Kokkos::complex<Real>, 1>& rho, double weight) {
  static const std::string label = "lamina::fourier::squared_modes";
  check_element(label, "energy", energy);
  check_array(label, "derivatives", derivatives);
  check_array(label, "rho", rho);
  require(derivatives.extent[0] == rho.extent[0], label, "derivatives.extent(0)",
          derivatives.extent[0], "must equal that of rho, ", rho.extent[0]);
  require(std::isfinite(weight), label, "weight", weight, "must be finite");
  require_apart(label, {{"energy", energy}, {"derivatives", derivatives}});
  require_apart_or_in_place(label, {"derivatives", derivatives}, {"rho", rho});
  ordered_sums(label, exec, 1, rho.extent[0], SquareMode<Real>{derivatives, rho, weight},
               StoreScaled<Real>{energy, nullptr, weight});
}

}  // namespace detail

template <class Real, class Space>
struct Plan<Real, Space>::State {
  template <class T>
  using Array = detail::DeviceArray<T, Space>;

  State(const char* function, const Space& exec, detail::ModeList list, const Box& first_box,
        Normalization kind, const Communicator& ranks)
      : modes(std::move(list)),
        box(first_box),
        frame(function, box, modes),
        normalization(kind),
        communicator(ranks),
        sums(exec, modes),
        sweep(exec),
        totals("modes", exec, 2 * size()),
        virial("virial", exec, 9),
        order_parameter("order_parameter", exec, 1),
        bias("bias", exec, 1),
        bias_waves("bias_waves", exec, sums.direct().wave_count()),
        derivative_waves("derivative_waves", exec, bias_waves.size()) {
    detail::Workspace<Space>::prepare(exec);
    if (communicator.size() > 1) staging.reserve(totals.size());
    merge(exec, bias_waves, {});
    exec.fence("lamina::fourier::plan");
  }

  Index size() const { return std::ssize(modes.vectors); }

  void move_to(const char* function, const detail::FollowedBox& next) {
    frame = {function, next, modes};
    box = next;
  }

  void check_length(const char* function, const char* argument, Index length) const {
    detail::require(length == size(), function, argument, length,
                    "must equal the number of modes, ", size());
  }

  /// The factor c. With no particles anywhere, s is 0.
  double scale(const Input& particles) const {
    if (normalization == Normalization::none) return 1;
    if (normalization == Normalization::per_volume) return 1 / box.box().volume();
    const Index count = communicator.sum(particles.positions.extent[0]);
    return count > 0 ? 1 / static_cast<double>(count) : 0;
  }

  void sum_modes(const Space& exec, const detail::Strided<Complex, 1>& rho,
                 const Input& particles) {
    const detail::ModeTargets<Real> targets{totals.data(), rho};
    if (communicator.size() == 1) {
      sums.sum(exec, targets, particles, frame);
      return;
    }
    sums.sum(exec, {totals.data(), {}}, particles, frame);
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
    detail::ordered_sums(label, exec, 1, size(), detail::RealPart{totals.data()},
                         detail::StoreScaled<Real>{s, order_parameter.data(), c});
    return c;
  }

  void merge(const Space& exec, const Array<detail::ForceWave<Real>>& table,
             const detail::Strided<const Complex, 1>& derivatives) const {
    static const std::string label = "lamina::fourier::merge_modes";
    detail::for_each(label, exec, table.size(),
                     detail::MergeModes<Real>{table.data(), sums.direct().waves(),
                                              sums.direct().members(), derivatives});
  }

  void run(const Space& exec, detail::ForceJob<Real> job, const Input& particles) {
    const detail::Strided<Real, 2> total = job.outputs.virial;
    const bool spans_ranks =
        job.outputs.has_virial && job.sums_virials(frame) && communicator.size() > 1;
    if (spans_ranks) job.outputs.virial = {};
    sweep.run(exec, job, {particles, frame});
    if (!spans_ranks) return;
    detail::sum_over_ranks(exec, virial, staging, communicator);
    detail::for_each("lamina::fourier::publish_virial", exec, virial.size(),
                     detail::PublishVirial<Real>{total, virial.data(), job.write});
  }

  void run_bias(const Space& exec, const Output& outputs, const Input& particles, double factor,
                const detail::DeviceBias<Real>& device_factor, Write write,
                const double* known_s = nullptr) {
    run(exec,
        {outputs, write, bias_waves.data(), bias_waves.size(), factor, device_factor,
         normalization == Normalization::per_volume, virial.data(), known_s},
        particles);
  }

  void check_forces(const char* function, detail::SharedArguments& shared, const Output& outputs,
                    const Input& particles, const detail::Footprint& scalar = {}) const {
    detail::check_outputs(function, outputs, particles, scalar);
    box.add_to(shared);
    shared.add("whether virial is given", outputs.has_virial);
    shared.add("whether particle_virials is given",
               outputs.has_full_virials || outputs.has_upper_virials);
  }

  detail::ModeList modes;
  detail::FollowedBox box;
  detail::Frame<Real> frame;
  Normalization normalization;
  Communicator communicator;
  detail::ModeSums<Real, Space> sums;
  detail::ForceSweep<Real, Space> sweep;
  Array<double> totals, virial, order_parameter, bias;
  Array<detail::ForceWave<Real>> bias_waves, derivative_waves;
  std::vector<double> staging;
};

template <class Real, class Space>
Plan<Real, Space>::Plan(const detail::ModeReader& read_modes, const Space& exec, const Box& box,
                        Normalization normalization, const Communicator& communicator)
    : state_(communicator) {
  const char* function = "lamina::fourier::Plan";
  detail::agree(communicator, function, [&](detail::SharedArguments& shared) {
    state_.emplace(function, exec, read_modes(function), box, normalization, communicator);
    add_to(shared, state_->modes);
    state_->box.add_to(shared);
    shared.add("normalization", normalization);
  });
}

template <class Real, class Space>
Plan<Real, Space>::Plan(Plan&&) noexcept = default;
template <class Real, class Space>
Plan<Real, Space>& Plan<Real, Space>::operator=(Plan&&) noexcept = default;
template <class Real, class Space>
Plan<Real, Space>::~Plan() = default;

template <class Real, class Space>
void Plan<Real, Space>::follow_box(const Box& box) {
  const char* function = "lamina::fourier::Plan::follow_box";
  state_->move_to(function, follow(function, state_->modes, state_->box, box));
}

template <class Real, class Space>
void Plan<Real, Space>::set_box(const Box& box) {
  state_->move_to("lamina::fourier::Plan::set_box", detail::FollowedBox(box));
}

template <class Real, class Space>
const Box& Plan<Real, Space>::box() const& {
  return state_->box.box();
}

template <class Real, class Space>
BoxState Plan<Real, Space>::box_state() const {
  return state_->box.state();
}

template <class Real, class Space>
void Plan<Real, Space>::restore_box(const BoxState& state) {
  const char* function = "lamina::fourier::Plan::restore_box";
  state_->move_to(function, {function, state});
}

template <class Real, class Space>
Index Plan<Real, Space>::size() const {
  return state_->size();
}

template <class Real, class Space>
std::vector<Vector> Plan<Real, Space>::wave_vectors() const {
  return detail::wave_vectors(state_->modes, state_->box);
}

template <class Real, class Space>
Method Plan<Real, Space>::method(Index particles) const {
  return state_->sums.method(particles);
}

template <class Real, class Space>
void Plan<Real, Space>::sum_modes(const Space& exec, const detail::Strided<Complex, 1>& rho,
                                  const Input& particles) {
  const char* function = "lamina::fourier::Plan::modes";
  detail::agree(state_.ranks(), function, [&](detail::SharedArguments& shared) {
    state_->box.add_to(shared);
    detail::check_particles(function, particles);
    state_->check_length(function, "rho.extent(0)", rho.extent[0]);
    detail::check_array(function, "rho", rho);
    detail::require_apart_from(particles, function, {{"rho", rho}});
  });
  state_->sum_modes(exec, rho, particles);
}

template <class Real, class Space>
void Plan<Real, Space>::measure(const Space& exec, Real* s, const detail::Strided<Complex, 1>* rho,
                                const Input& particles) {
  const char* function = "lamina::fourier::Plan::order_parameter";
  const auto modes = rho != nullptr ? *rho : detail::Strided<Complex, 1>{};
  detail::agree(state_.ranks(), function, [&](detail::SharedArguments& shared) {
    state_->box.add_to(shared);
    detail::check_particles(function, particles);
    detail::check_element(function, "s", s);
    if (rho != nullptr) state_->check_length(function, "rho.extent(0)", modes.extent[0]);
    detail::check_array(function, "rho", modes);
    detail::require_apart_from(particles, function, {{"s", s}, {"rho", modes}});
  });
  state_->measure(exec, s, modes, particles);
}

template <class Real, class Space>
void Plan<Real, Space>::apply_bias(const Space& exec, const Output& outputs, const Input& particles,
                                   const Bias<Real, Space>& bias, Write write) {
  const char* function = "lamina::fourier::Plan::forces";
  detail::agree(state_.ranks(), function, [&](detail::SharedArguments& shared) {
    state_->check_forces(function, shared, outputs, particles);
    detail::require(std::isfinite(bias.number), function, "bias", bias.number, "must be finite");
    if (bias.is_view) detail::check_element(function, "bias", bias.view);
    shared.add("bias", bias.number);
  });
  const double factor = bias.number * state_->scale(particles);
  detail::require(bias.is_view || detail::fits_in<Real>(factor * state_->frame.wave_unit), function,
                  "bias", bias.number, "gives forces that are not finite in this precision");
  detail::DeviceBias<Real> device_bias{bias.view};
  if (detail::overlaps_outputs({"bias", bias.view}, outputs)) {
    detail::for_each("lamina::fourier::copy_bias", exec, 1,
                     detail::CopyBias<Real>{state_->bias.data(), bias.view});
    device_bias = {.unrounded = state_->bias.data()};
  }
  state_->run_bias(exec, outputs, particles, factor, device_bias, write);
}

template <class Real, class Space>
void Plan<Real, Space>::apply_derivatives(const Space& exec, const Output& outputs,
                                          const Input& particles,
                                          const detail::Strided<const Complex, 1>& derivatives,
                                          Write write) {
  const char* function = "lamina::fourier::Plan::mode_forces";
  detail::agree(state_.ranks(), function, [&](detail::SharedArguments& shared) {
    state_->check_forces(function, shared, outputs, particles);
    state_->check_length(function, "derivatives.extent(0)", derivatives.extent[0]);
    detail::check_array(function, "derivatives", derivatives);
  });
  const auto& waves = state_->derivative_waves;
  state_->merge(exec, waves, derivatives);
  state_->run(exec,
              {outputs, write, waves.data(), waves.size(), 1, {}, false, state_->virial.data()},
              particles);
}

template <class Real, class Space>
detail::Step Plan<Real, Space>::begin_step(const Space& exec, const Output& outputs, Real* s,
                                           const Input& particles) {
  const char* function = "lamina::fourier::Plan::biased_step";
  detail::agree(state_.ranks(), function, [&](detail::SharedArguments& shared) {
    state_->check_forces(function, shared, outputs, particles, {"s", s});
    detail::check_element(function, "s", s);
  });
  return {state_->order_parameter.data(), state_->bias.data(),
          state_->measure(exec, s, {}, particles)};
}

template <class Real, class Space>
void Plan<Real, Space>::finish_step(const Space& exec, const Output& outputs,
                                    const Input& particles, const detail::Step& step, Write write) {
  state_->run_bias(exec, outputs, particles, step.scale, {.unrounded = step.bias}, write,
                   step.order_parameter);
}

#define LAMINA_INSTANTIATE_FOR(Real, Space)                                  \
  template class Plan<Real, Space>;                                          \
  template void detail::squared_modes(                                       \
      const Space&, Real*, const detail::Strided<Kokkos::complex<Real>, 1>&, \
      const detail::Strided<const Kokkos::complex<Real>, 1>&, double);
#define LAMINA_INSTANTIATE(Space) \
  LAMINA_INSTANTIATE_FOR(float, Space) LAMINA_INSTANTIATE_FOR(double, Space)
LAMINA_FOR_EACH_SPACE(LAMINA_INSTANTIATE)
#undef LAMINA_INSTANTIATE
#undef LAMINA_INSTANTIATE_FOR

}  // namespace lamina::fourier
