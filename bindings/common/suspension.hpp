// The walls and particles of a Fluid, from arrays.
#pragma once

#include <lamina/lb.hpp>

#include "common/arguments.hpp"

namespace lamina::bindings {

/// Calls work(View) for an array of float or of double.
template <int Rank, class Work>
void with_reals(Arguments& call, const char* name, const Array& array, Use use, const Work& work) {
  call.with_type<float, double>(name, array, [&]<class Real>(Real /*zero*/) {
    work(call.view<Real, Rank>(name, array, use));
  });
}

template <int Rank, class Work>
void with_integers(Arguments& call, const char* name, const Array& array, Use use,
                   const Work& work) {
  call.with_type<std::uint8_t, std::int16_t, std::int32_t, std::int64_t, std::uint32_t,
                 std::uint64_t>(
      name, array, [&]<class T>(T /*zero*/) { work(call.view<T, Rank>(name, array, use)); });
}

/// `masses` and `friction` are left out where the one number stands for all.
struct SuspendedArrays {
  Array positions, velocities, forces, masses, friction, tags;
  double shared_mass = 0;
  double shared_friction = 0;
};

template <class Real>
void coupled_step(Arguments& call, lb::Fluid<Real>& fluid, const Array& drags,
                  const SuspendedArrays& given) {
  lb::Particles<> particles{.positions = {},
                            .velocities = {},
                            .masses = given.shared_mass,
                            .friction = given.shared_friction};
  const auto into = [](auto& member) { return [&](const auto& view) { member = view; }; };
  with_reals<2>(call, "positions", given.positions, Use::in, into(particles.positions));
  with_reals<2>(call, "velocities", given.velocities, Use::in, into(particles.velocities));
  if (given.forces.is_given())
    with_reals<2>(call, "forces", given.forces, Use::in, into(particles.forces));
  if (given.masses.is_given())
    with_reals<1>(call, "masses", given.masses, Use::in, into(particles.masses));
  if (given.friction.is_given())
    with_reals<1>(call, "friction", given.friction, Use::in, into(particles.friction));
  if (given.tags.is_given())
    with_integers<1>(call, "tags", given.tags, Use::in, into(particles.tags));
  with_reals<2>(call, "drags", drags, Use::out,
                [&](const auto& out) { fluid.coupled_step(call.exec(), out, particles); });
}

template <class Real>
void velocity_at(Arguments& call, const lb::Fluid<Real>& fluid, const Array& velocities,
                 const Array& positions) {
  with_reals<2>(call, "positions", positions, Use::in, [&](const auto& points) {
    with_reals<2>(call, "velocities", velocities, Use::out,
                  [&](const auto& out) { fluid.velocity_at(call.exec(), out, points); });
  });
}

template <class Real>
void spread_forces(Arguments& call, lb::Fluid<Real>& fluid, const Array& positions,
                   const Array& forces) {
  with_reals<2>(call, "positions", positions, Use::in, [&](const auto& points) {
    with_reals<2>(call, "forces", forces, Use::in,
                  [&](const auto& in) { fluid.spread_forces(call.exec(), points, in); });
  });
}

/// Without labels there are no walls, and without a velocity they are at rest.
template <class Real>
void set_walls(Arguments& call, lb::Fluid<Real>& fluid, const Array& labels,
               const Array& velocity) {
  if (!labels.is_given()) return fluid.clear_walls(call.exec());
  with_integers<3>(call, "labels", labels, Use::in, [&](const auto& view) {
    if (!velocity.is_given()) return fluid.set_walls(call.exec(), view);
    fluid.set_walls(call.exec(), view, call.in<Real, 4>("velocity", velocity));
  });
}

template <class Real>
void read_walls(Arguments& call, const lb::Fluid<Real>& fluid, const Array& labels) {
  with_integers<3>(call, "labels", labels, Use::out,
                   [&](const auto& view) { fluid.walls(call.exec(), view); });
}

template <class Real>
void mark(Arguments& call, const lb::Fluid<Real>& fluid, const Array& labels,
          const lb::Shape& shape, int label) {
  with_integers<3>(call, "labels", labels, Use::in_out,
                   [&](const auto& view) { fluid.mark(call.exec(), view, shape, label); });
}

/// As [body][from the fluid, from particles][axis].
inline std::vector<double> table_of(const std::vector<lb::WallForce>& bodies) {
  std::vector<double> rows;
  for (const lb::WallForce& body : bodies) {
    for (const auto& part : {body.from_fluid, body.from_particles})
      rows.insert(rows.end(), part.begin(), part.end());
  }
  return rows;
}

inline constexpr Index plane_columns = 14;

/// For each plane: the density, the velocity, the stress and the number of fluid nodes.
inline std::vector<double> table_of(const std::vector<lb::PlaneAverage>& planes) {
  std::vector<double> rows;
  for (const lb::PlaneAverage& plane : planes) {
    rows.push_back(plane.density);
    for (const auto& triple : {plane.velocity, plane.stress[0], plane.stress[1], plane.stress[2]})
      rows.insert(rows.end(), triple.begin(), triple.end());
    rows.push_back(static_cast<double>(plane.fluid_nodes));
  }
  return rows;
}

}  // namespace lamina::bindings
