// What acts on a node besides streaming and the collision is a part of the step: the noise, the
// shear plane, walls and point forces. A step is compiled for each set of parts that it may have,
// so an absent part costs nothing.
#pragma once

#include <Kokkos_Core.hpp>

namespace lamina::lb::detail {

/// A part replaces the hooks that it needs. `nodes` is a FluidAccess::Nodes.
struct StepPart {
  /// The populations have arrived, and their moments are yet to be found. Read-outs call this too.
  template <class Access, class Lanes, class Nodes>
  KOKKOS_FORCEINLINE_FUNCTION void after_streaming(const Access& /*access*/, const Lanes& /*lanes*/,
                                                   Nodes& /*nodes*/) const {}

  /// The populations are about to leave.
  template <class Lanes, class Nodes>
  KOKKOS_FORCEINLINE_FUNCTION void after_collision(const Lanes& /*lanes*/, Nodes& /*nodes*/) const {
  }
};

/// Calls the hooks of its parts in their order. They are members, because nvcc 13.0 lays out
/// several base classes in one way for the host and in another for the GPU.
template <class... Part>
struct Parts : StepPart {};

template <class First, class... Rest>
struct Parts<First, Rest...> {
  explicit Parts(const First& first_part, const Rest&... other_parts)
      : first(first_part), rest{other_parts...} {}

  template <class Access, class Lanes, class Nodes>
  KOKKOS_FORCEINLINE_FUNCTION void after_streaming(const Access& access, const Lanes& lanes,
                                                   Nodes& nodes) const {
    first.after_streaming(access, lanes, nodes);
    rest.after_streaming(access, lanes, nodes);
  }

  template <class Lanes, class Nodes>
  KOKKOS_FORCEINLINE_FUNCTION void after_collision(const Lanes& lanes, Nodes& nodes) const {
    first.after_collision(lanes, nodes);
    rest.after_collision(lanes, nodes);
  }

  First first;
  Parts<Rest...> rest;
};

}  // namespace lamina::lb::detail
