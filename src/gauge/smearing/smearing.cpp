#include <lamina/core/interruption.hpp>
#include <lamina/gauge/smearing.hpp>

#include <optional>

#include "core/instantiate.hpp"
#include "gauge/fields/checks.hpp"
#include "gauge/force/planned_force.hpp"
#include "gauge/smearing/nested_ape.hpp"

namespace lamina::gauge {
namespace {

PathTable staple_table(bool is_spatial) {
  std::vector<Loop> loops = wilson().loops();
  std::erase_if(loops, [&](const Loop& loop) {
    return is_spatial && !std::ranges::all_of(loop.steps, detail::is_spatial);
  });
  return Action(loops).path_table();
}

std::vector<double> checked_alphas(const char* function, const Smearing& smearing) {
  std::vector<double> alphas;
  if (const auto* nested = std::get_if<Hyp>(&smearing)) {
    const std::vector<double> usual =
        nested->spatial ? std::vector{0.6, 0.3} : std::vector{0.75, 0.6, 0.3};
    alphas = nested->alphas.empty() ? usual : nested->alphas;
    detail::require(alphas.size() == usual.size(), function, "the number of alphas", alphas.size(),
                    "must be 3, or 2 in space");
  } else {
    alphas = {std::get<Ape>(smearing).alpha};
  }
  for (const double alpha : alphas)
    detail::require(alpha >= 0 && alpha <= 1, function, "alpha", alpha, "must be from 0 to 1");
  return alphas;
}

}  // namespace

template <class Real, class Space>
struct Smearer<Real, Space>::State {
  using Field = detail::LinkField<Real, Space>;

  State(const char* function, const Space& exec, const Lattice& sites, const Smearing& smearing,
        detail::SharedArguments& shared)
      : lattice(sites) {
    const bool is_spatial = std::visit([](const auto& kind) { return kind.spatial; }, smearing);
    shared.add("the kind of smearing", smearing.index());
    shared.add("spatial", is_spatial);
    if (const auto* kind = std::get_if<Stout>(&smearing)) {
      rho = kind->rho;
      detail::require(std::abs(rho) <= 1e6, function, "rho", rho, "must lie within ±1e6");
      shared.add("rho", rho);
      force.emplace(function, exec, lattice, staple_table(is_spatial), detail::Weighing::none);
    } else {
      const std::vector<double> alphas = checked_alphas(function, smearing);
      shared.add_digest("alpha", [&](detail::Digest& digest) { digest.add(alphas); });
      nested_ape.emplace(exec, lattice, alphas, is_spatial);
    }
  }

  void prepare(const char* function, const Space& exec, Field& links, bool needs_spares) {
    if (needs_spares && !spares) spares.emplace(exec, lattice);
    std::vector<Field*> fields{&links};
    if (spares) fields.insert(fields.end(), {&spares->first, &spares->second});
    if (nested_ape) nested_ape->list_fields(fields);
    detail::prepare_halos(exec, fields, 1);
    if (force) force->prepare(function, exec, links);
  }

  void step(const Space& exec, Field& to, Field& from) {
    to.inherit_from(exec, from);
    if (nested_ape) return nested_ape->step(exec, to, from);
    // A stout step is a step of the Wilson flow by Euler's method.
    force->advance(exec, to, from, nullptr, {1, rho, rho, false, {}}, to.fault());
  }

  Lattice lattice;
  double rho = 0;
  std::optional<detail::PlannedForce<Real, Space>> force;
  std::optional<detail::NestedApe<Real, Space>> nested_ape;
  std::optional<detail::SpareLinks<Real, Space>> spares;
};

template <class Real, class Space>
Smearer<Real, Space>::Smearer(const Space& exec, const Lattice& lattice, const Smearing& smearing)
    : state_(lattice.communicator()) {
  constexpr const char* function = "lamina::gauge::Smearer";
  detail::agree(state_.ranks(), function, [&](detail::SharedArguments& shared) {
    state_.emplace(function, exec, lattice, smearing, shared);
  });
}

template <class Real, class Space>
void Smearer<Real, Space>::apply(const Space& exec, Links<Real, Space>& smeared,
                                 const Links<Real, Space>& links, int steps) {
  constexpr const char* function = "lamina::gauge::Smearer::apply";
  detail::agree(state_.ranks(), function, [&](detail::SharedArguments& shared) {
    auto& field = detail::usable_links(function, links, state_->lattice);
    detail::require_lattice(function, "smeared", smeared.lattice(), state_->lattice);
    detail::require_nearly_unitary(function, field);
    detail::require(steps >= 0, function, "steps", steps, "must not be negative");
    state_->prepare(function, exec, field, steps > 1 || &smeared == &links || !field.is_unitary());
    shared.add("steps", steps);
  });
  auto& spares = state_->spares;
  auto& result = detail::field_of(smeared);
  auto* from = &detail::field_of(links);
  if (spares) from = &spares->unitary(exec, *from);
  for (int step = 1; step <= steps; ++step) {
    if (step > 1) InterruptionCheck::poll();
    auto* to = (step == steps && from != &result) || !spares ? &result : &spares->other_than(*from);
    state_->step(exec, *to, *from);
    from = to;
  }
  if (from != &result) result.copy_from(exec, *from);
}

template <class Real, class Space>
Links<Real, Space> smear(const Space& exec, const Links<Real, Space>& links,
                         const Smearing& smearing, int steps) {
  constexpr const char* function = "lamina::gauge::smear";
  detail::agree_and_require_sound(function, exec, links,
                                  [](detail::SharedArguments& /*shared*/) {});
  Smearer<Real, Space> smearer(exec, links.lattice(), smearing);
  Links<Real, Space> smeared(exec, links.lattice(), links.storage());
  smearer.apply(exec, smeared, links, steps);
  exec.fence(function);
  return smeared;
}

LAMINA_CLASS_OF_REALS(Smearer);
LAMINA_FUNCTION_OF_REALS(smear);

}  // namespace lamina::gauge
