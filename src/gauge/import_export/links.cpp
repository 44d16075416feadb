#include <lamina/gauge/links.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <utility>

#include "core/instantiate.hpp"
#include "gauge/fields/checks.hpp"
#include "gauge/import_export/export.hpp"
#include "gauge/import_export/link_import.hpp"
#include "gauge/import_export/undeclared_signs.hpp"

namespace lamina::gauge {
namespace {

using detail::SharedArguments;

template <class T>
detail::CallerLayout<T> link_layout(const Lattice& lattice, const detail::CallerField<T>& field,
                                    const Convention& convention) {
  detail::require_anisotropy<std::remove_const_t<T>>(field.function, convention.anisotropy);
  return detail::layout_of(field, "links", detail::Block(lattice), {{3, 3, 2}, {2, 3, 2}});
}

/// A run involves its own rank alone.
template <class T>
Communicator ranks_for(const detail::CallerField<T>& field, const Communicator& ranks) {
  return field.order == detail::Order::lexicographic_run ? Communicator() : ranks;
}

}  // namespace

template <class Real, class Space>
Links<Real, Space>::Links(const Space& exec, const Lattice& lattice, Storage storage)
    : state_(lattice.communicator()) {
  detail::agree(state_.ranks(), "lamina::gauge::Links", [&](SharedArguments& shared) {
    state_.emplace(exec, lattice, storage);
    shared.add("storage", storage == Storage::reals18 ? 18 : 12);
  });
}

template <class Real, class Space>
Links<Real, Space>::Links(State state) : state_(std::move(state)) {}

template <class Real, class Space>
const Lattice& Links<Real, Space>::lattice() const& {
  return state_->lattice;
}

template <class Real, class Space>
Storage Links<Real, Space>::storage() const {
  return state_->storage;
}

template <class Real, class Space>
bool Links<Real, Space>::is_unitary() const {
  return state_->is_unitary();
}

template <class Real, class Space>
double Links<Real, Space>::anisotropy() const {
  return state_->anisotropy;
}

template <class Real, class Space>
void Links<Real, Space>::set_anisotropy(double anisotropy) {
  constexpr const char* function = "lamina::gauge::Links::set_anisotropy";
  detail::agree(state_.ranks(), function, [&](SharedArguments& shared) {
    state_.require_present();
    detail::require_anisotropy<Real>(function, anisotropy);
    shared.add("anisotropy", anisotropy);
  });
  state_->anisotropy = anisotropy;
}

template <class Real, class Space>
void Links<Real, Space>::import_field(const Space& exec,
                                      const detail::CallerField<const Real>& from,
                                      const Convention& convention, Projection projection,
                                      const SiteOrder<Space>* order) {
  std::optional<detail::CallerLinks<Real>> caller;
  detail::agree(ranks_for(from, state_.ranks()), from.function, [&](SharedArguments& shared) {
    caller = {link_layout(lattice(), from, convention), convention};
    if (order != nullptr) caller->from.positions = order->positions(from.function, lattice());
    detail::require(convention.tolerance >= 0 && convention.tolerance <= detail::nearly_unitary,
                    from.function, "convention.tolerance", convention.tolerance,
                    "must be from 0 to ", detail::nearly_unitary);
    const bool continues_runs = caller->from.is_run && state_->has_unfinished_runs;
    detail::require(!continues_runs || convention.anisotropy == anisotropy(), from.function,
                    "convention.anisotropy", convention.anisotropy, "the runs before it had ",
                    anisotropy());
    detail::check_import(from.function, exec, *state_, *caller, projection);
    shared.add("convention.anisotropy", convention.anisotropy);
    shared.add("the rows of links", caller->from.reals / 6);
  });
  const bool has_two_rows = caller->from.reals == 12;
  if (caller->from.is_run) {
    detail::import_run(exec, *state_, *caller, projection);
    state_->has_two_row_runs |= has_two_rows;
  } else {
    if (has_two_rows)
      detail::refuse_undeclared_signs<Real>(from.function, exec, lattice(), *caller);
    const double distance = detail::sweep_import(exec, *state_, *caller, projection, true);
    state_->mark_finished(detail::largest_over_ranks(lattice(), distance));
  }
  state_->anisotropy = convention.anisotropy;
}

template <class Real, class Space>
void Links<Real, Space>::finish_import(const Space& exec) {
  constexpr const char* function = "lamina::gauge::Links::finish_import";
  detail::agree_on_anisotropy(function, *this);
  // Another rank may have imported runs, and a refusal holds on all.
  state_->mark_unfinished();
  if (state_.ranks().sum(Index{state_->has_two_row_runs}) > 0) {
    detail::refuse_undeclared_signs<Real>(function, exec, lattice(), state_->access());
  }
  const double distance = detail::largest_over_ranks(lattice(), state_->measure_distance(exec));
  if (storage() == Storage::reals12) detail::require_two_rows_suffice<Real>(function, distance);
  state_->mark_finished(distance);
}

template <class Real, class Space>
void Links<Real, Space>::export_field(const Space& exec, const detail::CallerField<Real>& to,
                                      const Convention& convention,
                                      const SiteOrder<Space>* order) const {
  std::optional<detail::CallerLayout<Real>> layout;
  detail::agree(ranks_for(to, state_.ranks()), to.function, [&] {
    layout = link_layout(lattice(), to, convention);
    if (order != nullptr) layout->positions = order->positions(to.function, lattice());
    // Unfinished runs may be read back, unless third rows that mattered were dropped.
    if (!state_->distance_of_runs.are_all_zero()) state_->require_usable(to.function, "*this");
    detail::require(layout->reals == 18 || is_unitary() || storage() == Storage::reals12,
                    to.function, "the rows of links", 2,
                    "hold only unitary links; reunitarize them, or export 3 rows");
  });
  detail::export_elements("lamina::gauge::export_links", exec, *layout,
                          detail::LinkToExport<Real, Space>{state_->access(), convention});
}

template <class Real, class Space>
void Links<Real, Space>::copy_from(const Space& exec, const Links& other) {
  constexpr const char* function = "lamina::gauge::Links::copy_from";
  detail::agree(state_.ranks(), function, [&] {
    detail::require_lattice(function, "other", other.lattice(), lattice());
    other.state_->require_usable(function, "other");
    detail::require(other.is_unitary() || storage() == Storage::reals18, function,
                    "other.is_unitary()", "false", "12 reals hold only unitary links");
  });
  state_->copy_from(exec, *other.state_);
}

template <class Real, class Space>
void Links<Real, Space>::reunitarize(const Space& exec) {
  detail::agree_on_anisotropy("lamina::gauge::Links::reunitarize", *this);
  state_->reunitarize(exec);
}

template <class Real, class Space>
double Links<Real, Space>::distance_from_su3(const Space& exec) const {
  detail::agree_and_require_sound("lamina::gauge::Links::distance_from_su3", exec, *this,
                                  [](SharedArguments& /*shared*/) {});
  return detail::largest_over_ranks(lattice(), state_->measure_distance(exec));
}

template <class Real, class Space>
LinkReader<Real, Space> Links<Real, Space>::reader(const Space& exec, int reach) const {
  constexpr const char* function = "lamina::gauge::Links::reader";
  detail::agree(state_.ranks(), function, [&](SharedArguments& shared) {
    detail::require(reach >= 0 && reach <= max_steps, function, "reach", reach,
                    "must be from 0 to ", max_steps);
    detail::usable_links(function, *this).prepare_halo(exec, reach);
    shared.add("reach", reach);
  });
  const auto links = state_->reader_with_halo(exec, reach);
  return {state_->memory().owner(),
          links.padded,
          state_->block.extent,
          {links.top.data, links.top.chunk},
          {links.bottom.data, links.bottom.chunk}};
}

LAMINA_CLASS_OF_REALS(Links);

}  // namespace lamina::gauge
