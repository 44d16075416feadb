// This rank's parts of the observables, without the checks of their public calls. They wait.
#pragma once

#include <span>

#include <lamina/gauge/action.hpp>

#include "gauge/fields/link_field.hpp"
#include "gauge/fields/momentum_field.hpp"

namespace lamina::gauge::detail {

/// Allocates what a sum over these loops needs, or over the plaquettes if there are none.
template <class Real, class Space>
void prepare_loop_sums(const Space& exec, LinkField<Real, Space>& links,
                       std::span<const Loop> loops = {});

/// S / β. Every rank must call it, for it exchanges the halo.
template <class Real, class Space>
double local_action(const Space& exec, LinkField<Real, Space>& links, const Action& action);

/// Σ (1 − Re Tr W / 3) over the spatial plaquettes, and over the temporal ones. As above.
template <class Real, class Space>
Kokkos::Array<double, 2> local_plaquette_deficits(const Space& exec, LinkField<Real, Space>& links);

/// Σ Re Tr U.
template <class Real, class Space>
double local_link_trace(const Space& exec, const LinkField<Real, Space>& links);

template <class Real, class Space>
double local_kinetic_energy(const Space& exec, const MomentumField<Real, Space>& momenta);

}  // namespace lamina::gauge::detail
