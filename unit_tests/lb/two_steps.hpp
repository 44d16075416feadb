// Compares two steps a pass with single steps, on a fluid that is drawn at random.
#pragma once

#include <random>

#include "lb/step/schedule.hpp"
#include "lb/suspension.hpp"

namespace lamina::test {

inline constexpr bool has_diamonds = detail::Backend<Exec>::is_device;

/// Returns whether this rank made two steps a pass. `grid` is for the flow, the gradient and the
/// third axis.
template <class Real>
bool expect_the_bits_of_single_steps(unsigned seed, const Communicator& ranks = {},
                                     const std::array<int, 3>& grid = {1, 1, 1}) {
  std::mt19937 engine(seed);
  const auto between = [&](int low, int high) {
    return low + static_cast<int>(engine() % (high - low + 1));
  };
  const auto [flow, gradient] = orientations()[between(0, 5)];
  const std::array axis{static_cast<int>(flow), static_cast<int>(gradient),
                        3 - static_cast<int>(flow) - static_cast<int>(gradient)};
  const int longest = sizeof(Real) == sizeof(float) ? 256 : 160;
  const std::array lengths{seed % 8 == 0 ? between(longest - 3, longest) : between(9, 70),
                           grid[1] * between(3, 14), grid[2] * between(4, 13)};
  lb::Size size{};
  Distribution distribution(ranks, {0, 0, 0});
  for (int a = 0; a < 3; ++a) {
    size[axis[a]] = lengths[a];
    distribution.grid[axis[a]] = grid[a];
    if (a > 0 && between(0, 3) == 0) distribution.loopback_axes.push_back(axis[a]);
  }
  const int protocol = between(0, 2);
  enum Extra : std::uint8_t { none, resting_walls, moving_walls, force_field, noise, all };
  const int extra = between(none, all);
  const lb::Parameters parameters{
      .viscosity = 0.02 * between(1, 20),
      .shear = std::array{lb::no_shear(), lb::linear(-0.21), lb::oscillatory(0.9, 0.3)}[protocol],
      .offset = protocol == 0 ? 0 : 0.37 * between(1, 200),
      .flow = flow,
      .gradient = gradient,
      .force = {1e-4 * between(0, 2), -3e-5, 7e-5},
      .kT = extra == noise || extra == all ? 1e-5 : 0};

  const int teams = between(1, 7);
  const std::array counts{between(3, 9), between(1, 4)};
  SCOPED_TRACE(
      ::testing::PrintToString(std::tuple(seed, size, axis, protocol, extra, teams, counts)));

  lb::Fluid<Real> paired(Exec(), size, parameters, distribution);
  lb::Fluid<Real> single(Exec(), size, parameters, distribution);
  auto& storage = detail::Internals::storage_of(paired);
  lb::detail::plan_two_steps(Exec(), storage, teams);
  for (auto* fluid : {&paired, &single}) {
    randomize(*fluid);
    if (extra != force_field && extra != all) fluid->clear_force_field();
    if (extra == resting_walls || extra == moving_walls || extra == all)
      set_random_walls(*fluid, extra == moving_walls, 0.15);
  }
  for (const int count : counts) {
    paired.step(Exec(), count);
    for (int step = 0; step < count; ++step) single.step(Exec());
    EXPECT_EQ(largest_difference(deviations_of(paired), deviations_of(single)), 0);
    EXPECT_EQ(largest_difference(velocity_of(paired), velocity_of(single)), 0);
    EXPECT_EQ(paired.state().offset, single.state().offset);
  }
  return storage.two_steps != nullptr;
}

}  // namespace lamina::test
