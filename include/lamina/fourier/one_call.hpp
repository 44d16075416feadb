#pragma once

#include <type_traits>
#include <vector>

#include <lamina/fourier/plan.hpp>

// For first use: each builds a Plan, makes its call of the same name, and waits.
namespace lamina::fourier {

namespace detail {

template <class Real, class Space, class Vectors, class Phases>
Plan<Real, Space> plan_for_one_call(const Space& exec, const Box& box, const Vectors& vectors,
                                    const Phases& phases, Normalization normalization,
                                    const Communicator& communicator) {
  return Internals::make<Plan<Real, Space>>(ForOneCall{}, mode_reader(exec, vectors, phases), exec,
                                            box, normalization, communicator);
}

}  // namespace detail

/// Plan::modes in one call, for first use. Waits.
template <class Space, class Rho, class Vectors = detail::BracedModes,
          class Phases = std::vector<double>, class... Views>
void modes(const Space& exec, const Rho& rho, const Particles<Views...>& particles, const Box& box,
           const Vectors& vectors, const Phases& phases = {},
           const Communicator& communicator = {}) {
  using Real = typename Particles<Views...>::Real;
  auto plan = detail::plan_for_one_call<Real>(exec, box, vectors, phases, Normalization::none,
                                              communicator);
  plan.modes(exec, rho, particles);
  exec.fence("lamina::fourier::modes");
}

/// Plan::order_parameter in one call, which returns s.
template <class Space, class Vectors = detail::BracedModes, class Phases = std::vector<double>,
          class... Views>
double order_parameter(const Space& exec, const Particles<Views...>& particles, const Box& box,
                       const Vectors& vectors, const Phases& phases = {},
                       Normalization normalization = Normalization::per_particle,
                       const Communicator& communicator = {}) {
  using Real = typename Particles<Views...>::Real;
  auto plan =
      detail::plan_for_one_call<Real>(exec, box, vectors, phases, normalization, communicator);
  const Kokkos::View<Real, typename Space::memory_space> s(
      Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, "lamina::fourier::order_parameter"));
  plan.order_parameter(exec, s, particles);
  return detail::download<Real>(exec, {s.data(), {1, 1}, {1, 1}}).front();
}

/// Plan::forces in one call, for first use. Waits.
template <class Space, class Vectors = detail::BracedModes, class Phases = std::vector<double>,
          class... Views>
void forces(
    const Space& exec,
    const std::type_identity_t<ForceOutputs<typename Particles<Views...>::Real, Space>>& outputs,
    const Particles<Views...>& particles, double bias, const Box& box, const Vectors& vectors,
    const Phases& phases = {}, Normalization normalization = Normalization::per_particle,
    Write write = Write::overwrite, const Communicator& communicator = {}) {
  using Real = typename Particles<Views...>::Real;
  auto plan =
      detail::plan_for_one_call<Real>(exec, box, vectors, phases, normalization, communicator);
  plan.forces(exec, outputs, particles, bias, write);
  exec.fence("lamina::fourier::forces");
}

}  // namespace lamina::fourier
