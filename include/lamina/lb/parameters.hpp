// What goes into a Fluid and what comes out of it, in lattice units.
#pragma once

#include <array>
#include <cstdint>

#include <lamina/lb/box.hpp>
#include <lamina/lb/shear.hpp>

namespace lamina::lb {

/// How a Fluid keeps its populations.
enum class Storage {
  /// Populations are stored in the precision of the arithmetic.
  full,
  /// A Fluid<float> stores them in 16 bits: faster and smaller, but less accurate.
  half
};

/// What a Fluid is made from, in lattice units.
struct Parameters {
  /// Kinematic viscosity. It has no default.
  double viscosity = 0;
  /// How the image above the box moves. By default it stands still.
  Shear shear{};
  /// Displacement of the image above the box at the start.
  double offset = 0;
  /// The axis along which that image moves.
  Axis flow = Axis::x;
  /// The normal of the shear plane.
  Axis gradient = Axis::y;
  /// Force density on every node.
  std::array<double, 3> force{};
  /// Thermal energy; 0 turns the fluctuations off.
  double kT = 0;
  /// Of the thermal noise.
  std::uint64_t seed = 0;
  /// Density of the fluid at rest. Populations are stored as deviations from that state.
  double density = 1;
  Storage storage = Storage::full;
};

/// The part of a checkpoint that is not populations. Plain data, the same on every rank.
struct State {
  Index step = 0;
  double offset = 0;
  std::uint64_t seed = 0;
  /// The step at which the current shear protocol was set.
  Index shear_start = 0;
  /// The density from which the populations deviate.
  double density = 1;
};

using Stress = std::array<std::array<double, 3>, 3>;

/// Over the fluid nodes.
struct Totals {
  double mass = 0;
  std::array<double, 3> momentum{};
  /// The viscous stress, averaged over the nodes.
  Stress stress{};
  Index fluid_nodes = 0;
};

/// Over the fluid nodes of a plane. One that has none reads as the fluid at rest.
struct PlaneAverage {
  double density = 0;
  std::array<double, 3> velocity{};
  Stress stress{};
  Index fluid_nodes = 0;
};

/// The force on a body is the sum of the two.
struct WallForce {
  /// What the next streaming gives it, without the pressure at rest.
  std::array<double, 3> from_fluid{};
  /// What the particles and point forces of the latest step spread on its nodes.
  std::array<double, 3> from_particles{};
};

}  // namespace lamina::lb
