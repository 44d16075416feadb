// From the arguments of a call to a PointReader.
#pragma once

#include <lamina/lb/particles.hpp>

#include "lb/particles/point_reader.hpp"

namespace lamina::lb::detail {

inline PointReader checked_points(std::string_view function, const Geometry& geometry,
                                  const AnyArray<2>& positions) {
  PointReader points;
  points.count = positions.extent[0];
  points.positions = positions;
  points.component = geometry.components();
  check_any_array(function, "positions", positions, {points.count, 3}, Role::input);
  require(points.count < Index{1} << 28, function, "positions.extents", positions.extent,
          "a rank takes fewer than 2^28 points");
  require(points.count == 0 || geometry.slots() > 0, function, "positions.extents",
          positions.extent, "the fluid has no nodes");
  return points;
}

template <int Rank>
Footprint check_per_point(std::string_view function, std::string_view argument,
                          const AnyArray<Rank>& array, Index count, Role role = Role::input) {
  std::array<Index, Rank> extents{};
  extents.fill(3);
  extents[0] = count;
  return check_any_array(function, argument, array, extents, role);
}

template <class Space>
PointReader checked_particles(std::string_view function, const Geometry& geometry,
                              const AnyArray<2>& drags, const Particles<Space>& given,
                              bool is_thermal) {
  PointReader particles = checked_points(function, geometry, given.positions.array);
  particles.velocities = given.velocities.array;
  particles.forces = given.forces.array;
  particles.masses = given.masses.array;
  particles.frictions = given.friction.array;
  particles.tags = given.tags.array;
  const double mass = particles.shared_mass = given.masses.shared;
  const double friction = particles.shared_friction = given.friction.shared;
  require(particles.masses.is_given() || (mass > 0 && is_finite(1 / mass)), function, "masses",
          mass, "must be positive");
  require(friction >= 0 && is_finite(friction), function, "friction", friction,
          "must be finite and not negative");
  require(particles.tags.is_given() || !is_thermal || particles.count == 0 ||
              geometry.ranks.communicator().size() == 1,
          function, "tags", "left out",
          "on several ranks, the noise needs a different tag for each particle");

  const auto needed = [&](std::string_view name, const auto& array) {
    return check_per_point(function, name, array, particles.count);
  };
  const auto optional = [&](std::string_view name, const auto& array) {
    return array.is_given() ? needed(name, array) : Footprint();
  };
  require_apart(
      function, {check_per_point(function, "drags", drags, particles.count, Role::output)},
      {needed("positions", particles.positions), needed("velocities", particles.velocities),
       optional("forces", particles.forces), optional("masses", particles.masses),
       optional("friction", particles.frictions), optional("tags", particles.tags)});
  return particles;
}

}  // namespace lamina::lb::detail
