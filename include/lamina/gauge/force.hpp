#pragma once

#include <cstddef>

#include <lamina/core/detail/owned.hpp>
#include <lamina/gauge/action.hpp>
#include <lamina/gauge/links.hpp>
#include <lamina/gauge/momenta.hpp>

namespace lamina::gauge {

namespace detail {

template <class Real, class Space>
class PlannedForce;

template <class Real, class Space>
void apply_force_once(const Space& exec, Momenta<Real, Space>& momenta,
                      const Links<Real, Space>& links, const PathTable& table, bool is_action,
                      double eb3);

}  // namespace detail

/// How a force is computed. All three give the same result, to rounding.
enum class Scheme {
  /// The table is that of an action, and the links are unitary.
  action,
  /// Any table, on unitary links.
  general,
  /// Any table, on any 3×3 matrices.
  non_unitary
};

/// A path table, planned once for a lattice. On several ranks, every update is collective.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
class Force {
  static_assert(detail::check_field_types<Real, Space>());

 public:
  /// Plans and allocates, and waits.
  Force(const Space& exec, const Lattice& lattice, const PathTable& table);
  Force(const Space& exec, const Lattice& lattice, const Action& action);

  /// P ← TA(P − eb3 · U Σ c Q) for every link. On one rank it neither waits nor allocates.
  void update(const Space& exec, Momenta<Real, Space>& momenta, const Links<Real, Space>& links,
              double eb3);

  /// The same for the links of direction `mu` alone.
  void update(const Space& exec, Momenta<Real, Space>& momenta, const Links<Real, Space>& links,
              double eb3, int mu);

  /// The scheme that update() takes for these links.
  Scheme scheme(const Links<Real, Space>& links) const;

  /// The memory that the plan holds. It does not grow with the lattice.
  std::size_t scratch_bytes() const;

 private:
  detail::Owned<detail::PlannedForce<Real, Space>> plan_;
};

/// Plans the force of a PathTable or an Action, applies it once, and waits.
template <class Real, class Space, class TableOrAction>
void update_momenta(const Space& exec, Momenta<Real, Space>& momenta,
                    const Links<Real, Space>& links, const TableOrAction& paths, double eb3) {
  if constexpr (std::is_same_v<TableOrAction, Action>) {
    detail::apply_force_once(exec, momenta, links, paths.path_table(), true, eb3);
  } else {
    detail::apply_force_once(exec, momenta, links, paths, false, eb3);
  }
}

}  // namespace lamina::gauge
