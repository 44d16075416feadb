// Particles and walls for the tests.
#pragma once

#include <cstdint>
#include <numeric>

#include "lb/support.hpp"

namespace lamina::test {

template <class Real = double>
auto vectors_view(const Numbers& values) {
  return to_view<Real**>(values, values.size() / 3, 3);
}

/// Particles on the host, with their integrator.
struct Swarm {
  Numbers positions, velocities, forces, masses, friction;
  std::vector<std::uint64_t> tags{};
  Numbers drags{};

  template <class Real>
  void step(lb::Fluid<Real>& fluid) {
    const auto x = vectors_view(positions);
    const auto v = vectors_view(velocities);
    const auto f = vectors_view(forces);
    const auto m = to_view<double*>(masses);
    const auto gamma = to_view<double*>(friction);
    const auto numbers = to_view<std::uint64_t*>(tags);
    lb::Particles<> particles{
        .positions = x, .velocities = v, .forces = f, .masses = m, .friction = gamma};
    if (!tags.empty()) particles.tags = numbers;
    const auto found = vectors_view(Numbers(positions.size()));
    fluid.coupled_step(Exec(), found, particles);
    drags = numbers_in(found);
    for (std::size_t k = 0; k < positions.size(); ++k) {
      velocities[k] += (forces[k] + drags[k]) / masses[k / 3];
      positions[k] += velocities[k];
    }
  }

  Swarm chosen(const std::vector<std::size_t>& which) const {
    Swarm part{};
    for (const std::size_t p : which) {
      for (const auto vectors :
           {&Swarm::positions, &Swarm::velocities, &Swarm::forces, &Swarm::drags}) {
        for (std::size_t k = 3 * p; k < 3 * p + 3 && !(this->*vectors).empty(); ++k)
          (part.*vectors).push_back((this->*vectors)[k]);
      }
      part.masses.push_back(masses[p]);
      part.friction.push_back(friction[p]);
      part.tags.push_back(tags[p]);
    }
    return part;
  }
};

/// At rest, uniform in a cube from the origin.
inline Swarm alike(std::size_t count, double length, double mass, double friction) {
  return {uniform(3 * count, 0, length, 5), Numbers(3 * count), Numbers(3 * count),
          Numbers(count, mass), Numbers(count, friction)};
}

/// All different, and in many images.
inline Swarm random_swarm(std::size_t count, double most_friction = 0.5) {
  Swarm swarm{uniform(3 * count, -20, 40, 1), uniform(3 * count, -0.05, 0.05, 2),
              uniform(3 * count, -1e-3, 1e-3, 3), uniform(count, 1, 5, 4),
              uniform(count, 0, most_friction, 5)};
  for (std::uint64_t p = 0; p < count; ++p) swarm.tags.push_back(p * 0x9E3779B97F4A7C15ULL);
  return swarm;
}

template <class Real>
Numbers velocity_at(const lb::Fluid<Real>& fluid, const Numbers& positions) {
  const auto found = vectors_view(Numbers(positions.size()));
  fluid.velocity_at(Exec(), found, vectors_view(positions));
  return numbers_in(found);
}

template <class Real>
auto blank_labels(const lb::Fluid<Real>& fluid) {
  const lb::Size n = fluid.block().extent;
  return Kokkos::View<std::uint8_t***, Kokkos::LayoutRight>("labels", n[0], n[1], n[2]);
}

template <class Real>
auto blank_vectors(const lb::Fluid<Real>& fluid) {
  const lb::Size n = fluid.block().extent;
  return Kokkos::View<Real****, Kokkos::LayoutRight>("vectors", n[0], n[1], n[2], 3);
}

/// Three bodies of scattered nodes, the same on any number of ranks. They keep clear of the plane
/// if there is an offset.
template <class Real>
void set_random_walls(lb::Fluid<Real>& fluid, bool are_moving = true, double solid_share = 0.25) {
  const lb::Size size = fluid.size();
  const auto gradient = static_cast<int>(fluid.parameters().gradient);
  Numbers labels = uniform(size[0] * size[1] * size[2], 0, 3 / solid_share, 7);
  for (Index k = 0; k < std::ssize(labels); ++k) {
    const Index row = lb::Size{k / size[2] / size[1], k / size[2] % size[1], k % size[2]}[gradient];
    const bool is_barred = fluid.state().offset != 0 && (row == 0 || row == size[gradient] - 1);
    labels[k] = labels[k] < 3 && !is_barred ? std::ceil(labels[k]) : 0;
  }
  const lb::Size n = fluid.block().extent;
  const double speed = are_moving ? 0.03125 : 0;
  fluid.set_walls(Exec(), to_view<int***>(cut(labels, size, fluid.block()), n[0], n[1], n[2]),
                  block_view(fluid, uniform(3 * labels.size(), -speed, speed, 8), 3));
}

/// Both parts of each body's force.
template <class Real>
Numbers wall_forces_of(const lb::Fluid<Real>& fluid) {
  Numbers all;
  for (const lb::WallForce& body : fluid.wall_forces(Exec())) {
    for (const auto& part : {body.from_fluid, body.from_particles})
      all.insert(all.end(), part.begin(), part.end());
  }
  return all;
}

}  // namespace lamina::test
