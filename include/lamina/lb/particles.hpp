#pragma once

#include <lamina/lb/detail/any_array.hpp>

namespace lamina::lb {

/// Point particles in the caller's own Views, each of float or double. It keeps no View alive.
template <class Space = Kokkos::DefaultExecutionSpace>
struct Particles {
  /// N x 3, in any periodic image.
  detail::VectorsArgument<Space> positions;
  /// N x 3, those of the same image. A velocity-Verlet integrator has them after its first half
  /// kick.
  detail::VectorsArgument<Space> velocities;
  /// N x 3, all forces but the fluid's. May be left out.
  detail::VectorsArgument<Space> forces{};
  /// One number, or a View of N. Infinity stands for a particle that is held.
  detail::NumbersArgument<Space> masses;
  /// One number, or a View of N.
  detail::NumbersArgument<Space> friction;
  /// N different integers that key the noise. On one rank they default to 0, 1, ...
  detail::TagsArgument<Space> tags{};
};

}  // namespace lamina::lb
