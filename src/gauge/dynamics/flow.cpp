#include <lamina/core/interruption.hpp>
#include <lamina/gauge/flow.hpp>

#include <array>
#include <cmath>

#include "core/instantiate.hpp"
#include "gauge/dynamics/flow_error.hpp"
#include "gauge/dynamics/flow_stability.hpp"
#include "gauge/fields/checks.hpp"
#include "gauge/force/planned_force.hpp"

namespace lamina::gauge {
namespace {

constexpr double most_parts = 1e6;

}  // namespace

template <class Real, class Space>
struct Flow<Real, Space>::State {
  State(const char* function, const Space& exec, const Lattice& lattice, const Action& action)
      : force(function, exec, lattice, action.path_table(), detail::Weighing::action),
        generator(exec, lattice),
        spares(exec, lattice),
        stability(action) {}

  using LinkField = detail::LinkField<Real, Space>;

  LinkField& prepare(const char* function, const Space& exec, Links<Real, Space>& links) {
    auto& field = detail::usable_links(function, links, force.lattice());
    detail::require_nearly_unitary(function, field);
    force.prepare(function, exec, field, spares);
    return field;
  }

  /// The exponents Z₀/4, 8Z₁/9 − 17Z₀/36 and 3Z₂/4 − 8Z₁/9 + 17Z₀/36 are multiples of one running
  /// sum, Z₀ − 32Z₁/17 + 27Z₂/17, so one field holds them. Its last term is stored only with
  /// another factor, `last_stored`.
  void step(const Space& exec, LinkField& to, LinkField& links, double epsilon,
            std::optional<double> last_stored = {}) {
    const auto stage = [&](LinkField& next, LinkField& from, double share, double exponent,
                           std::optional<double> stored) {
      const auto [spatial, temporal] = lengths(exponent * epsilon, links);
      force.advance(exec, next, from, &generator,
                    {share, spatial, temporal, &from != &links, stored}, links.fault());
    };
    stage(spares.first, links, 1, 1. / 4, 1);
    stage(spares.second, spares.first, -32. / 17, -17. / 36, -32. / 17);
    stage(to, spares.second, 27. / 17, 17. / 36, last_stored);
  }

  /// Makes a step into the first spare field, and returns its distance from the step of second
  /// order with the exponent −17/12 · (Z₀ − 32Z₁/17 + 3Z₂/17).
  double try_step(const Space& exec, LinkField& links, double epsilon) {
    spares.first.inherit_from(exec, links);
    step(exec, spares.first, links, epsilon, 3. / 17);
    const auto [spatial, temporal] = lengths(-17. / 12 * epsilon, links);
    const detail::FlowError<Real, Space> error{links.block,
                                               links.reader(),
                                               spares.first.reader(),
                                               generator.access(),
                                               static_cast<Real>(spatial),
                                               static_cast<Real>(temporal)};
    return std::sqrt(detail::largest_over_ranks(links.lattice, error.measure(exec)));
  }

  /// The action's weights are 1/ξ and ξ. These factors make them the flow's: 1 and ξ² for a spatial
  /// link, and 1 for a link in time.
  static std::array<double, 2> lengths(double length, const LinkField& links) {
    return {length * links.anisotropy, length / links.anisotropy};
  }

  detail::PlannedForce<Real, Space> force;
  detail::MomentumField<Real, Space> generator;
  detail::SpareLinks<Real, Space> spares;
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

  double parts = 1;
  detail::agree(state_.ranks(), function, [&](detail::SharedArguments& shared) {
    auto& field = state_->prepare(function, exec, links);
    detail::require(epsilon > 0 && detail::fits_in<Real>(epsilon), function, "epsilon", epsilon,
                    "must be positive, and finite in the links' precision");
    detail::require(steps >= 0, function, "steps", steps, "must not be negative");
    parts = state_->stability.parts_of(epsilon, field.anisotropy);
    detail::require(parts <= most_parts, function, "epsilon", epsilon, "needs ", parts,
                    " parts to be stable, and the limit is ", most_parts);

    shared.add("epsilon", epsilon);
    shared.add("steps", steps);
    shared.add("the parts of a step", parts);
  });
  auto& field = detail::field_of(links);
  if (steps > 0) field.make_unitary(exec);
  for (Index left = steps * static_cast<Index>(parts); left > 0; --left) {
    state_->step(exec, field, field, epsilon / parts);
    if (left > 1) InterruptionCheck::poll();
  }
}

template <class Real, class Space>
std::vector<FlowRecord> Flow<Real, Space>::advance(const Space& exec, Links<Real, Space>& links,
                                                   double time, const FlowOptions& options) {
  constexpr const char* function = "lamina::gauge::Flow::advance";
  double longest = 0;
  detail::agree(state_.ranks(), function, [&](detail::SharedArguments& shared) {
    longest = state_->stability.longest_step(state_->prepare(function, exec, links).anisotropy);
    detail::require(time >= 0 && time / longest <= most_parts && std::isfinite(time), function,
                    "time", time, "must not be negative, nor need over ", most_parts, " steps");
    constexpr double least_tolerance = std::max(unitarity_bound<Real>, 1e-12);
    detail::require(options.tolerance >= least_tolerance && options.tolerance <= 1, function,
                    "options.tolerance", options.tolerance, "must be from ", least_tolerance,
                    " to 1");
    detail::require(options.interval == 0 || options.interval * most_parts > time, function,
                    "options.interval", options.interval, "must be 0, or give fewer than ",
                    most_parts, " records");
    shared.add("time", time);
    shared.add("options.tolerance", options.tolerance);
    shared.add("options.interval", options.interval);
    shared.add("the longest step", longest);
  });
  auto& field = detail::field_of(links);
  field.make_unitary(exec);
  std::vector<FlowRecord> records{{0, clover_parts(exec, links)}};
  double wanted = longest / 4;
  for (double now = 0; now < time;) {
    InterruptionCheck::poll();
    const double next_record = options.interval * static_cast<double>(records.size());
    const double stop =
        options.interval > 0 && next_record < time * (1 - 1e-12) ? next_record : time;
    const double steps = std::max(std::ceil((stop - now) / wanted), 1.0);
    const double epsilon = (stop - now) / steps;
    const double error = state_->try_step(exec, field, epsilon);
    // The error of the second-order step goes as ε³.
    wanted = std::min(longest,
                      epsilon * std::clamp(0.9 * std::cbrt(options.tolerance / error), 0.2, 3.0));
    detail::require<ErrorKind::blow_up>(
        error <= options.tolerance || epsilon * most_parts > longest, function, "options.tolerance",
        options.tolerance, "no step is short enough for it");
    if (error > options.tolerance) continue;
    field.copy_from(exec, state_->spares.first);
    now = steps == 1 ? stop : now + epsilon;
    if (steps == 1 || options.interval == 0) records.push_back({now, clover_parts(exec, links)});
  }
  return records;
}

LAMINA_CLASS_OF_REALS(Flow);

}  // namespace lamina::gauge
