#pragma once

// A ForcePlan in the form that the kernel reads.

#include <cstdint>
#include <vector>

#include "gauge/force/plan.hpp"
#include "gauge/geometry/navigation.hpp"

namespace lamina::gauge::detail {

/// Two consecutive factors of a line, or the two end links of a pair.
struct alignas(16) TwoLinks {
  static constexpr std::uint32_t first_is_adjoint = 1;
  static constexpr std::uint32_t second_is_adjoint = 2;
  static constexpr std::uint32_t starts_line = 4;
  static constexpr std::uint32_t ends_line = 8;

  /// From the even site to where each link is stored, modulo the box. y includes the direction.
  Kokkos::Array<Position, 2> offsets;
  std::uint32_t flags;
};

/// One pair. Its lines are links[first_links, end_links), and links[end_links] holds its ends.
struct alignas(16) Task {
  std::uint32_t first_links;
  std::uint32_t end_links;
  std::uint32_t first_line;
  /// A bit for each step whose link gets a force.
  std::uint16_t steps;
  /// Where the two ends are summed: the step, plus 8 for each earlier copy of the sums.
  Kokkos::Array<std::uint8_t, 2> sums;
};

/// Tasks of one phase write to different sums, so they can run side by side.
struct Schedule {
  static constexpr int most_phases = 8;
  int phases = 0;
  Kokkos::Array<int, most_phases + 1> first_task{};
  int copies = 1;
  /// The threads that one even site can keep busy.
  int workers = 1;
  /// A bit for each step whose link is updated.
  unsigned steps = 0;
};

/// The lines and ends of all pairs, in the plan's order, and one spare entry to read ahead into.
std::vector<TwoLinks> encode_links(const ForcePlan& plan, const PaddedBlock& padded);

/// Appends to `tasks` those that the links of `steps` need, with up to `copies` rounds in a phase.
/// With `by_planes`, the pair of two forward steps stands for all four of its plane.
Schedule schedule_tasks(std::vector<Task>& tasks, const ForcePlan& plan, unsigned steps, int copies,
                        bool by_planes);

}  // namespace lamina::gauge::detail
