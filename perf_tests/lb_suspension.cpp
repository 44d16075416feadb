// The calls for particles and walls.
#include <lamina/reduce.hpp>

#include "lb_inputs.hpp"

namespace lamina::bench::lb_inputs {

namespace {

using Vectors = Kokkos::View<float* [3]>;

/// Uniform in a box from the origin.
Vectors random_vectors(Index count, double x, double y, double z, int seed) {
  Vectors vectors("vectors", count);
  Kokkos::parallel_for(
      "fill", Kokkos::RangePolicy<Kokkos::IndexType<Index>>(0, count), KOKKOS_LAMBDA(Index i) {
        vectors(i, 0) = static_cast<float>(x * uniform(seed, 3 * i));
        vectors(i, 1) = static_cast<float>(y * uniform(seed, 3 * i + 1));
        vectors(i, 2) = static_cast<float>(z * uniform(seed, 3 * i + 2));
      });
  return vectors;
}

Kokkos::View<Index*> numbered_tags(Index count) {
  Kokkos::View<Index*> tags("tags", count);
  const Index first = world().rank() * count;
  Kokkos::parallel_for(
      "fill", Kokkos::RangePolicy<Kokkos::IndexType<Index>>(0, count),
      KOKKOS_LAMBDA(Index i) { tags(i) = first + i; });
  return tags;
}

Vectors points_in(const lb::Size& size, Index count) {
  return random_vectors(count, static_cast<double>(size[0]), static_cast<double>(size[1]),
                        static_cast<double>(size[2]), 1 + world().rank());
}

void add_coupled_step(Index length, Index full_count) {
  add("lb/step_particles/f32" + size_name(cube(length)) + "/N:" + std::to_string(full_count), [=] {
    const auto fluid = random_fluid<float>(cube(length), {.kT = 1e-5});
    const Index count = sized(full_count, 20);
    const Vectors positions = points_in(fluid->size(), count);
    const Vectors velocities = random_vectors(count, 0.01, 0.01, 0.01, 100);
    const Vectors forces = random_vectors(count, 1e-4, 1e-4, 1e-4, 101);
    const Vectors drags("drags", count);
    const auto tags = numbered_tags(count);
    const auto call = [=] {
      fluid->coupled_step(Exec(), drags,
                          {.positions = positions,
                           .velocities = velocities,
                           .forces = forces,
                           .masses = 1,
                           .friction = 0.1,
                           .tags = tags});
    };
    // The fluid gains what the particles lose.
    const double before = fluid->totals(Exec()).momentum[2];
    call();
    const double lost = world().sum(sum(Exec(), Kokkos::subview(drags, Kokkos::ALL, 2)));
    check(before + lb_force * nodes_in(fluid->size()) - fluid->totals(Exec()).momentum[2], lost,
          0.01 * std::abs(lost) + 1e-10 * nodes_in(fluid->size()));
    const double nodes = nodes_in(fluid->block().extent);
    return Workload{call, nodes * 38 * sizeof(float), nodes};
  });
}

void add_velocity_at(Index length, Index full_count) {
  add("lb/velocity_at/f32" + size_name(cube(length)) + "/N:" + std::to_string(full_count), [=] {
    const auto fluid = random_fluid<float>(cube(length), {});
    fluid->initialize_steady_shear(Exec());
    const Index count = sized(full_count, 20);
    const Vectors positions = points_in(fluid->size(), count);
    const Vectors velocities("velocities", count);
    const auto call = [=] { fluid->velocity_at(Exec(), velocities, positions); };
    call();
    const auto mean = [&](const Vectors& of, int axis) {
      return sum(Exec(), Kokkos::subview(of, Kokkos::ALL, axis)) / static_cast<double>(count);
    };
    check(mean(velocities, 0),
          lb_shear_velocity * (mean(positions, 1) / static_cast<double>(fluid->size()[1]) - 0.5),
          1e-6);
    return Workload{call, static_cast<double>(count) * 8 * 19 * sizeof(float),
                    static_cast<double>(count)};
  });
}

void add_wall_calls(Index length) {
  add("lb/wall_forces/f32" + size_name(cube(length)), [=] {
    const auto fluid = random_fluid<float>(cube(length), {.has_walls = true});
    const double before = fluid->totals(Exec()).momentum[2];
    fluid->step(Exec());
    double taken = 0;
    for (const lb::WallForce& body : fluid->wall_forces(Exec())) taken += body.from_fluid[2];
    const lb::Totals after = fluid->totals(Exec());
    check(before + lb_force * static_cast<double>(after.fluid_nodes) - after.momentum[2], taken,
          1e-3 * std::abs(taken) + 1e-6);
    const double nodes = nodes_in(fluid->block().extent);
    return Workload{[=] { fluid->wall_forces(Exec()); }, 2 * nodes, nodes};
  });
  add("lb/set_walls/f32" + size_name(cube(length)), [=] {
    const auto fluid = random_fluid<float>(cube(length), {.has_walls = true});
    const lb::Size n = fluid->block().extent;
    const Kokkos::View<std::uint8_t***> labels("labels", n[0], n[1], n[2]);
    fluid->walls(Exec(), labels);
    const auto fluid_nodes = static_cast<double>(fluid->totals(Exec()).fluid_nodes);
    fluid->clear_walls(Exec());
    const auto call = [=] { fluid->set_walls(Exec(), labels); };
    call();
    check(static_cast<double>(fluid->totals(Exec()).fluid_nodes), fluid_nodes, 0);
    return Workload{call, 3 * nodes_in(n), nodes_in(n)};
  });
}

const Suite suspension_suite([] {
  add_coupled_step(64, 10000);
  for (const Index count : {1, 10000, 100000, 1000000}) add_coupled_step(large_length, count);
  add_velocity_at(large_length, 100000);
  add_wall_calls(large_length);
});

}  // namespace

}  // namespace lamina::bench::lb_inputs
