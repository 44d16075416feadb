#include <lamina/core/interruption.hpp>
#include <lamina/gauge/hmc.hpp>

#include <cmath>
#include <utility>

#include "core/instantiate.hpp"
#include "core/random.hpp"
#include "gauge/dynamics/draws.hpp"
#include "gauge/dynamics/moves.hpp"
#include "gauge/fields/checks.hpp"
#include "gauge/force/planned_force.hpp"
#include "gauge/observables/local_sums.hpp"

namespace lamina::gauge {
namespace {

void check_options(const char* function, const HmcOptions& options,
                   detail::SharedArguments& shared) {
  const auto check_positive = [&](const char* argument, auto value) {
    detail::require(value > 0 && std::isfinite(value), function, argument, value,
                    "must be positive");
    shared.add(argument, value);
  };
  check_positive("options.beta", options.beta);
  check_positive("options.length", options.length);
  check_positive("options.steps", options.steps);
  shared.add("options.seed", options.seed);
  shared.add("options.integrator", options.integrator);
}

/// In [0, 1).
double metropolis_uniform(std::uint64_t seed, std::uint64_t trajectory) {
  const auto bits = detail::random_bits(seed, trajectory, 0, detail::metropolis_draw);
  return static_cast<double>((std::uint64_t{bits[0]} << 32 | bits[1]) >> 11) * 0x1p-53;
}

}  // namespace

template <class Real, class Space>
struct Hmc<Real, Space>::State {
  using LinkField = detail::LinkField<Real, Space>;
  using MomentumField = detail::MomentumField<Real, Space>;

  State(const char* function, const Space& exec, const Lattice& lattice, Action its_action,
        const HmcOptions& its_options)
      : options(its_options),
        action(std::move(its_action)),
        force(function, exec, lattice, action.path_table(), detail::Weighing::action),
        own_momenta(exec, lattice),
        spares(exec, lattice) {}

  bool is_omelyan() const { return options.integrator == Integrator::omelyan; }
  double eb3(double epsilon) const {
    return (is_omelyan() ? epsilon / 2 : epsilon) * options.beta / 3;
  }

  /// All that can throw or allocate in molecular dynamics over `length`.
  void prepare(const char* function, const Space& exec, const Links<Real, Space>& links,
               double length) {
    LinkField& field = detail::usable_links(function, links, force.lattice());
    detail::require_nearly_unitary(function, field);
    const double epsilon = length / options.steps;
    detail::require(detail::fits_in<Real>(epsilon) && detail::fits_in<Real>(eb3(epsilon)), function,
                    "length", length, "must give finite steps");

    force.prepare(function, exec, field, spares);
  }

  /// A step is  U(λ) P(½) U(1 − 2λ) P(½) U(λ),  or  U(½) P(1) U(½).  Adjacent steps share a U.
  /// Returns the spare field that holds the result. `start` is unitary.
  LinkField& integrate(const Space& exec, const LinkField& start, MomentumField& momenta,
                       double length) {
    const double outer = is_omelyan() ? 0.1931833275037836 : 0.5;
    const double epsilon = length / options.steps;
    LinkField* links = &spares.other_than(start);
    // A link that is spoilt on the way spoils all later ones, and so the last stage finds it too.
    for (LinkField* spare : {&spares.first, &spares.second}) spare->inherit_from(exec, start);
    detail::rotate_links(exec, *links, start, momenta, outer * epsilon, links->fault());
    const auto kick_and_move = [&](double share) {
      LinkField& from = *std::exchange(links, &spares.other_than(*links));
      force.advance(exec, *links, from, &momenta,
                    {eb3(epsilon), share * epsilon, share * epsilon, true, eb3(epsilon)},
                    links->fault());
    };
    for (int step = 1; step <= options.steps; ++step) {
      if (step > 1) InterruptionCheck::poll();
      if (is_omelyan()) kick_and_move(1 - 2 * outer);
      kick_and_move((step == options.steps ? 1 : 2) * outer);
    }
    return *links;
  }

  /// This rank's part of S / β, and of the kinetic energy.
  std::array<double, 2> local_energies(const Space& exec, LinkField& links) const {
    return {detail::local_action(exec, links, action),
            detail::local_kinetic_energy(exec, own_momenta)};
  }

  HmcOptions options;
  Action action;
  detail::PlannedForce<Real, Space> force;
  MomentumField own_momenta;
  detail::SpareLinks<Real, Space> spares;
};

template <class Real, class Space>
Hmc<Real, Space>::Hmc(const Space& exec, const Lattice& lattice, Action action,
                      const HmcOptions& options)
    : state_(lattice.communicator()) {
  constexpr const char* function = "lamina::gauge::Hmc";
  detail::agree(state_.ranks(), function, [&](detail::SharedArguments& shared) {
    check_options(function, options, shared);
    state_.emplace(function, exec, lattice, std::move(action), options);
    state_->force.add_to(shared);
  });
}

template <class Real, class Space>
void Hmc<Real, Space>::integrate(const Space& exec, Links<Real, Space>& links,
                                 Momenta<Real, Space>& momenta, double length) {
  constexpr const char* function = "lamina::gauge::Hmc::integrate";
  detail::agree(state_.ranks(), function, [&](detail::SharedArguments& shared) {
    detail::require_lattice(function, "momenta", momenta.lattice(), state_->force.lattice());
    state_->prepare(function, exec, links, length);
    shared.add("length", length);
  });
  auto& field = detail::field_of(links);
  field.copy_from(exec, state_->integrate(exec, state_->spares.unitary(exec, field),
                                          detail::field_of(momenta), length));
}

template <class Real, class Space>
Trajectory Hmc<Real, Space>::trajectory(const Space& exec, Links<Real, Space>& links,
                                        std::uint64_t number, Accept accept) {
  constexpr const char* function = "lamina::gauge::Hmc::trajectory";
  detail::agree(state_.ranks(), function, [&](detail::SharedArguments& shared) {
    auto& field = detail::usable_links(function, links, state_->force.lattice());
    const auto prepare_sums = [&] {
      for (auto* each : {&field, &state_->spares.first, &state_->spares.second})
        detail::prepare_loop_sums(exec, *each, state_->action.loops());
    };
    prepare_sums();
    state_->prepare(function, exec, links, state_->options.length);
    // A deeper halo has dropped the buffers of the earlier one.
    prepare_sums();
    shared.add("number", number);
    shared.add("accept", accept);
  });
  State& state = *state_;
  const HmcOptions& options = state.options;
  auto& field = detail::field_of(links);
  detail::draw_momenta(exec, state.own_momenta, options.seed, number);
  auto& start = state.spares.unitary(exec, field);
  auto before = state.local_energies(exec, start);
  field.sum_and_require_sound(function, before);
  const double action_before = options.beta * before[0];
  detail::require<ErrorKind::blow_up>(std::isfinite(action_before), function, "the action of links",
                                      action_before, "must be finite");

  auto& end = state.integrate(exec, start, state.own_momenta, options.length);
  // A trajectory that blows up is no error: it is rejected.
  auto after = state.local_energies(exec, end);
  state_.ranks().sum(after);
  const double action_after = options.beta * after[0];
  const double delta_h = (action_after - action_before) + (after[1] - before[1]);

  const bool accepted =
      std::isfinite(delta_h) &&
      (accept == Accept::always || metropolis_uniform(options.seed, number) < std::exp(-delta_h));
  if (accepted) field.copy_from(exec, end);
  return {accepted, delta_h, accepted ? action_after : action_before};
}

LAMINA_CLASS_OF_REALS(Hmc);

}  // namespace lamina::gauge
