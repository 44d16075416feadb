#include <lamina/gauge/force.hpp>

#include <optional>

#include "core/instantiate.hpp"
#include "gauge/fields/checks.hpp"
#include "gauge/force/planned_force.hpp"

namespace lamina::gauge {
namespace detail {

template <class Plan, class Space>
void agree_on_plan(Owned<Plan>& plan, const Space& exec, const Lattice& lattice,
                   const PathTable& table, Weighing weighing) {
  constexpr const char* function = "lamina::gauge::Force";
  agree(plan.ranks(), function, [&](SharedArguments& shared) {
    plan.emplace(function, exec, lattice, table, weighing);
    plan->add_to(shared);
  });
}

template <class Real, class Space>
void check_update(const char* function, SharedArguments& shared, PlannedForce<Real, Space>& plan,
                  const Space& exec, const Momenta<Real, Space>& momenta,
                  const Links<Real, Space>& links, double eb3) {
  auto& field = usable_links(function, links, plan.lattice());
  require_lattice(function, "momenta", momenta.lattice(), plan.lattice());
  require(fits_in<Real>(eb3), function, "eb3", eb3, "must be finite");
  plan.prepare(function, exec, field);
  shared.add("eb3", eb3);
}

template <class Real, class Space>
void checked_update(const Owned<PlannedForce<Real, Space>>& plan, const Space& exec,
                    Momenta<Real, Space>& momenta, const Links<Real, Space>& links, double eb3,
                    std::optional<int> mu) {
  constexpr const char* function = "lamina::gauge::Force::update";
  agree(plan.ranks(), function, [&](SharedArguments& shared) {
    if (mu) require(*mu >= 0 && *mu < 4, function, "mu", *mu, "must be from 0 to 3");
    check_update(function, shared, *plan, exec, momenta, links, eb3);
    shared.add("mu", mu.value_or(all_directions));
  });
  plan->update(exec, field_of(momenta), field_of(links), eb3, mu.value_or(all_directions));
}

template <class Real, class Space>
void apply_force_once(const Space& exec, Momenta<Real, Space>& momenta,
                      const Links<Real, Space>& links, const PathTable& table, bool is_action,
                      double eb3) {
  constexpr const char* function = "lamina::gauge::update_momenta";
  std::optional<PlannedForce<Real, Space>> plan;
  agree_and_require_sound(function, exec, links, [&](SharedArguments& shared) {
    plan.emplace(function, exec, links.lattice(), table,
                 is_action ? Weighing::action : Weighing::table);
    plan->add_to(shared);
    check_update(function, shared, *plan, exec, momenta, links, eb3);
  });
  plan->update(exec, field_of(momenta), field_of(links), eb3);
  exec.fence(function);
}

}  // namespace detail

template <class Real, class Space>
Force<Real, Space>::Force(const Space& exec, const Lattice& lattice, const PathTable& table)
    : plan_(lattice.communicator()) {
  detail::agree_on_plan(plan_, exec, lattice, table, detail::Weighing::table);
}

template <class Real, class Space>
Force<Real, Space>::Force(const Space& exec, const Lattice& lattice, const Action& action)
    : plan_(lattice.communicator()) {
  detail::agree_on_plan(plan_, exec, lattice, action.path_table(), detail::Weighing::action);
}

template <class Real, class Space>
void Force<Real, Space>::update(const Space& exec, Momenta<Real, Space>& momenta,
                                const Links<Real, Space>& links, double eb3) {
  detail::checked_update(plan_, exec, momenta, links, eb3, {});
}

template <class Real, class Space>
void Force<Real, Space>::update(const Space& exec, Momenta<Real, Space>& momenta,
                                const Links<Real, Space>& links, double eb3, int mu) {
  detail::checked_update(plan_, exec, momenta, links, eb3, mu);
}

template <class Real, class Space>
Scheme Force<Real, Space>::scheme(const Links<Real, Space>& links) const {
  return plan_->scheme(detail::field_of(links));
}

template <class Real, class Space>
std::size_t Force<Real, Space>::scratch_bytes() const {
  return plan_->bytes();
}

LAMINA_CLASS_OF_REALS(Force);
LAMINA_FUNCTION_OF_REALS(detail::apply_force_once);

}  // namespace lamina::gauge
