#include <lamina/core/interruption.hpp>
#include <lamina/gauge/flow.hpp>

#include <array>
#include <cmath>

#include "core/instantiate.hpp"
#include "gauge/dynamics/flow_stability.hpp"
#include "gauge/dynamics/moves.hpp"
#include "gauge/fields/checks.hpp"
#include "gauge/force/planned_force.hpp"

namespace lamina::gauge {

template <class Real, class Space>
struct Flow<Real, Space>::State {
  State(const char* function, const Space& exec, const Lattice& lattice, const Action& action)
      : force(function, exec, lattice, action.path_table(), detail::Weighing::action),
        generator(exec, lattice),
        stability(action) {}

  void step(const Space& exec, detail::LinkField<Real, Space>& links, double epsilon) {
    // The exponents Z₀/4, 8Z₁/9 − 17Z₀/36 and 3Z₂/4 − 8Z₁/9 + 17Z₀/36 are multiples of one running
    // sum, Z₀ − 32Z₁/17 + 27Z₂/17, so one field holds them.
    struct Stage {
      double force;
      double exponent;
    };
    constexpr std::array<Stage, 3> stages{
        {{1, 1. / 4}, {-32. / 17, -17. / 36}, {27. / 17, 17. / 36}}};
    generator.set_zero(exec);
    for (const Stage& stage : stages) {
      force.update(exec, generator, links, stage.force);
      // The action's weights are 1/ξ and ξ. These factors make them the flow's: 1 and ξ² for a
      // spatial link, and 1 for a link in time.
      const double length = stage.exponent * epsilon;
      detail::rotate_links(exec, links, generator, length * links.anisotropy,
                           length / links.anisotropy);
    }
  }

  detail::PlannedForce<Real, Space> force;
  detail::MomentumField<Real, Space> generator;
  detail::FlowStability stability;
};

template <class Real, class Space>
Flow<Real, Space>::Flow(const Space& exec, const Lattice& lattice, const Action& action)
    : state_(lattice.communicator()) {
  constexpr const char* function = "lamina::gauge::Flow";
  detail::agree(state_.ranks(), function, [&](detail::SharedArguments& shared) {
    state_.emplace(function, exec, lattice, action);
    state_->force.add_to(shared);
  });
}

template <class Real, class Space>
void Flow<Real, Space>::step(const Space& exec, Links<Real, Space>& links, double epsilon,
                             int steps) {
  constexpr const char* function = "lamina::gauge::Flow::step";
  constexpr double most_parts = 1e6;
  double parts = 1;
  detail::agree(state_.ranks(), function, [&](detail::SharedArguments& shared) {
    auto& field = detail::usable_links(function, links, state_->force.lattice());
    detail::require_nearly_unitary(function, field);
    detail::require(epsilon > 0 && detail::fits_in<Real>(epsilon), function, "epsilon", epsilon,
                    "must be positive, and finite in the links' precision");
    detail::require(steps >= 0, function, "steps", steps, "must not be negative");
    parts = state_->stability.parts_of(epsilon, field.anisotropy);
    detail::require(parts <= most_parts, function, "epsilon", epsilon, "needs ", parts,
                    " parts to be stable, and the limit is ", most_parts);
    state_->force.prepare(function, exec, field);
    shared.add("epsilon", epsilon);
    shared.add("steps", steps);
    shared.add("the parts of a step", parts);
  });
  for (Index left = steps * static_cast<Index>(parts); left > 0; --left) {
    state_->step(exec, detail::field_of(links), epsilon / parts);
    if (left > 1) InterruptionCheck::poll();
  }
}

LAMINA_CLASS_OF_REALS(Flow);

}  // namespace lamina::gauge
