// Hybrid Monte Carlo and the gradient flow: sequences of forces and link updates.

#include <array>
#include <cmath>
#include <utility>

#include <lamina/gauge/dynamics.hpp>
#include <lamina/gauge/flow.hpp>
#include <lamina/gauge/hmc.hpp>
#include <lamina/gauge/observables.hpp>

#include "core/agreement.hpp"
#include "core/random.hpp"
#include "gauge/checks.hpp"
#include "gauge/dynamics/draws.hpp"
#include "gauge/instantiate.hpp"

namespace lamina::gauge {
namespace {

using detail::Setting;

void require_positive(const char* function, const char* argument, double value) {
  detail::require(value > 0 && std::isfinite(value), function, argument, value, "must be positive");
}

HmcOptions checked_options(const HmcOptions& options, const Communicator& communicator) {
  constexpr const char* function = "lamina::gauge::Hmc";
  communicator.agree([&] {
    require_positive(function, "options.beta", options.beta);
    require_positive(function, "options.length", options.length);
    require_positive(function, "options.steps", options.steps);
  });
  require_same(communicator, function, Setting{"options.beta", options.beta},
               Setting{"options.seed", options.seed}, Setting{"options.length", options.length},
               Setting{"options.steps", options.steps},
               Setting{"options.integrator", options.integrator});
  return options;
}

/// In [0, 1).
double metropolis_uniform(std::uint64_t seed, std::uint64_t trajectory) {
  const auto bits = detail::random_bits(seed, trajectory, 0, detail::metropolis_draw);
  return static_cast<double>((std::uint64_t{bits[0]} << 32 | bits[1]) >> 11) * 0x1p-53;
}

}  // namespace

template <class Real, class Space>
Hmc<Real, Space>::Hmc(const Space& exec, const Lattice& lattice, Action action,
                      const HmcOptions& options)
    : options_(checked_options(options, lattice.communicator())),
      action_(std::move(action)),
      force_(exec, lattice, action_),
      momenta_(exec, lattice),
      start_(exec, lattice) {}

template <class Real, class Space>
void Hmc<Real, Space>::integrate(const Space& exec, Links<Real, Space>& links,
                                 Momenta<Real, Space>& momenta, double length) {
  constexpr const char* function = "lamina::gauge::Hmc::integrate";
  // A step is  U(λ) P(½) U(1 − 2λ) P(½) U(λ),  or  U(½) P(1) U(½).  Adjacent steps share a U.
  const bool is_omelyan = options_.integrator == Integrator::omelyan;
  const double outer = is_omelyan ? 0.1931833275037836 : 0.5;
  const double epsilon = length / options_.steps;
  const double eb3 = (is_omelyan ? epsilon / 2 : epsilon) * options_.beta / 3;
  detail::check_links(function, links, start_.lattice(), [&] {
    detail::require_lattice(function, "momenta", momenta.lattice(), start_.lattice());
    detail::require(
        std::isfinite(static_cast<Real>(epsilon)) && std::isfinite(static_cast<Real>(eb3)),
        function, "length", length, "must give finite steps");
  });
  require_same(start_.lattice().communicator(), function, Setting{"length", length});

  for (int step = 0; step < options_.steps; ++step) {
    update_links(exec, links, momenta, (step == 0 ? 1 : 2) * outer * epsilon);
    force_.update(exec, momenta, links, eb3);
    if (is_omelyan) {
      update_links(exec, links, momenta, (1 - 2 * outer) * epsilon);
      force_.update(exec, momenta, links, eb3);
    }
  }
  update_links(exec, links, momenta, outer * epsilon);
}

template <class Real, class Space>
Trajectory Hmc<Real, Space>::trajectory(const Space& exec, Links<Real, Space>& links,
                                        std::uint64_t number, Accept accept) {
  constexpr const char* function = "lamina::gauge::Hmc::trajectory";
  detail::check_links(function, links, start_.lattice(), [] {});
  require_same(start_.lattice().communicator(), function, Setting{"number", number},
               Setting{"accept", accept});
  refresh_momenta(exec, momenta_, options_.seed, number);
  start_.copy_from(exec, links);
  const double action_before = action_value(exec, links, action_, options_.beta);
  detail::require(std::isfinite(action_before), function, "the action of links", action_before,
                  "must be finite");
  const double kinetic_before = kinetic_energy(exec, momenta_);

  integrate(exec, links, momenta_, options_.length);
  const double action_after = action_value(exec, links, action_, options_.beta);
  const double delta_h =
      (action_after - action_before) + (kinetic_energy(exec, momenta_) - kinetic_before);

  const bool accepted =
      std::isfinite(delta_h) &&
      (accept == Accept::always || metropolis_uniform(options_.seed, number) < std::exp(-delta_h));
  if (!accepted) links.copy_from(exec, start_);
  return {accepted, delta_h, accepted ? action_after : action_before};
}

template <class Real, class Space>
Flow<Real, Space>::Flow(const Space& exec, const Lattice& lattice, const Action& action)
    : force_(exec, lattice, action), generator_(exec, lattice) {}

template <class Real, class Space>
void Flow<Real, Space>::step(const Space& exec, Links<Real, Space>& links, double epsilon,
                             int steps) {
  constexpr const char* function = "lamina::gauge::Flow::step";
  detail::check_links(function, links, generator_.lattice(), [&] {
    require_positive(function, "epsilon", epsilon);
    detail::require(std::isfinite(static_cast<Real>(epsilon)), function, "epsilon", epsilon,
                    "must be finite in the links' precision");
    detail::require(steps >= 0, function, "steps", steps, "must not be negative");
  });
  require_same(generator_.lattice().communicator(), function, Setting{"epsilon", epsilon},
               Setting{"steps", steps});

  // The exponents Z₀/4, 8Z₁/9 − 17Z₀/36 and 3Z₂/4 − 8Z₁/9 + 17Z₀/36 are multiples of one running
  // sum, Z₀ − 32Z₁/17 + 27Z₂/17, so one field holds them.
  struct Stage {
    double force;
    double exponent;
  };
  constexpr std::array<Stage, 3> stages{
      {{1, 1. / 4}, {-32. / 17, -17. / 36}, {27. / 17, 17. / 36}}};
  for (int step = 0; step < steps; ++step) {
    generator_.set_zero(exec);
    for (const Stage& stage : stages) {
      force_.update(exec, generator_, links, stage.force);
      update_links(exec, links, generator_, stage.exponent * epsilon);
    }
  }
}

#define LAMINA_INSTANCE(Real, Space) \
  template class Hmc<Real, Space>;   \
  template class Flow<Real, Space>;
LAMINA_GAUGE_INSTANCES
#undef LAMINA_INSTANCE

}  // namespace lamina::gauge
