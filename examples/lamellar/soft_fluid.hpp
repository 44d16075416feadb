// The host code of the example: soft spheres of two species under Brownian dynamics, in units of
// their diameter, kT and their diffusion constant. Every rank knows all positions and moves a
// share of the particles.
#pragma once

#include <Kokkos_Core.hpp>
#include <Kokkos_Random.hpp>
#include <cstdint>
#include <span>
#include <utility>

#include <lamina/core.hpp>

namespace example {

class SoftFluid {
 public:
  using Rows = Kokkos::View<float* [3], Kokkos::LayoutRight>;
  static constexpr int density = 3;
  static constexpr float time_step = 0.005F;

  SoftFluid(int box_size, std::uint64_t seed, const lamina::Communicator& world)
      : size(box_size),
        count(density * size * size * size),
        own(share(world.rank(), world.size())),
        positions("positions", count),
        types("types", count),
        forces("forces", own.second - own.first),
        heads_("heads", size, size, size),
        links_("links", count),
        random_((seed << 20) + world.rank() + 1) {
    scatter();
    share_positions(world);
  }

  void scatter() const {
    Kokkos::parallel_for(
        "scatter", count, KOKKOS_CLASS_LAMBDA(int j) {
          types(j) = j % 2;
          auto random = random_.get_state();
          for (int i = 0; i < 3; ++i) positions(j, i) = random.frand() * size;
          random_.free_state(random);
        });
  }

  /// Overwrites the forces. Unlike pairs repel a little more, too little to demix on their own.
  void repel() const {
    Kokkos::deep_copy(Kokkos::DefaultExecutionSpace(), heads_, -1);
    Kokkos::parallel_for(
        "sort_into_cells", count, KOKKOS_CLASS_LAMBDA(int j) {
          links_(j) = Kokkos::atomic_exchange(&heads_(cell(j, 0), cell(j, 1), cell(j, 2)), j);
        });
    Kokkos::parallel_for(
        "repel", Kokkos::RangePolicy<>(own.first, own.second), KOKKOS_CLASS_LAMBDA(int j) {
          float force[3] = {};
          for (int near = 0; near < 27; ++near) {
            int other = heads_(cell(j, 0, near % 3 - 1), cell(j, 1, near / 3 % 3 - 1),
                               cell(j, 2, near / 9 - 1));
            for (; other >= 0; other = links_(other)) add_pair_force(force, j, other);
          }
          for (int i = 0; i < 3; ++i) forces(j - own.first, i) = force[i];
        });
  }

  void move(const lamina::Communicator& world) const {
    Kokkos::parallel_for(
        "move", Kokkos::RangePolicy<>(own.first, own.second), KOKKOS_CLASS_LAMBDA(int j) {
          auto random = random_.get_state();
          for (int i = 0; i < 3; ++i) {
            const float kick = Kokkos::sqrt(2 * time_step) * static_cast<float>(random.normal());
            const float x = positions(j, i) + time_step * forces(j - own.first, i) + kick;
            positions(j, i) = x - size * Kokkos::floor(x / size);
          }
          random_.free_state(random);
        });
    share_positions(world);
  }

  int size;
  int count;
  std::pair<int, int> own;
  Rows positions;
  Kokkos::View<int*> types;
  Rows forces;  ///< of this rank's particles

 private:
  std::pair<int, int> share(lamina::Index rank, int ranks) const {
    return {static_cast<int>(count * rank / ranks), static_cast<int>(count * (rank + 1) / ranks)};
  }

  void share_positions(const lamina::Communicator& world) const {
    if (world.size() == 1) return;
    const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), positions);
    for (int rank = 0; rank < world.size(); ++rank) {
      const auto [begin, end] = share(rank, world.size());
      world.broadcast(
          std::as_writable_bytes(std::span(host.data() + 3 * begin, host.data() + 3 * end)), rank);
    }
    Kokkos::deep_copy(positions, host);
  }

  KOKKOS_FUNCTION int cell(int j, int axis, int shift = 0) const {
    return (static_cast<int>(positions(j, axis)) + shift + size) % size;
  }

  KOKKOS_FUNCTION void add_pair_force(float (&force)[3], int j, int other) const {
    float apart[3];
    float squared = 0;
    for (int i = 0; i < 3; ++i) {
      apart[i] = positions(j, i) - positions(other, i);
      apart[i] -= size * Kokkos::nearbyint(apart[i] / size);
      squared += apart[i] * apart[i];
    }
    if (squared >= 1 || squared == 0) return;
    const float repulsion = types(j) == types(other) ? 25 : 29;
    for (int i = 0; i < 3; ++i) force[i] += repulsion * (1 / Kokkos::sqrt(squared) - 1) * apart[i];
  }

  Kokkos::View<int***> heads_;
  Kokkos::View<int*> links_;
  Kokkos::Random_XorShift64_Pool<> random_;
};

}  // namespace example
