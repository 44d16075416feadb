#pragma once

// A ForcePlan in the form that the kernel reads.

#include <cstdint>
#include <vector>

#include "gauge/force_plan.hpp"
#include "gauge/layout.hpp"

namespace lamina::gauge::detail {

/// Coordinates in a Box, with y, z and t multiplied by their strides in rows.
using Position = Kokkos::Array<std::uint32_t, 4>;

/// Two consecutive factors of a line, or the two end links of a pair.
struct alignas(16) TwoLinks {
  static constexpr std::uint32_t starts_line = 1U << 8;
  static constexpr std::uint32_t ends_line = 1U << 9;

  /// From the even site to where each link is stored, modulo the box.
  Kokkos::Array<Position, 2> offsets;
  /// The flags above, and in each of the lowest two nibbles a link's axis, plus 4 if it is adjoint.
  std::uint32_t code;

  KOKKOS_FORCEINLINE_FUNCTION int axis(int which) const {
    return static_cast<int>(code >> 4 * which & 3U);
  }
  KOKKOS_FORCEINLINE_FUNCTION bool is_adjoint(int which) const {
    return (code >> 4 * which & 4U) != 0;
  }
};

/// One pair. Its lines are links[first_links, end_links), and links[end_links] holds its ends.
struct alignas(16) Task {
  std::uint32_t first_links;
  std::uint32_t end_links;
  std::uint32_t first_line;
  /// Where the two ends are summed: the step, plus 8 for each earlier copy of the sums.
  Kokkos::Array<std::uint16_t, 2> sums;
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

Position strides_of(const Box& box);

/// The lines and ends of all pairs, in the plan's order, and one spare entry to read ahead into.
std::vector<TwoLinks> encode_links(const ForcePlan& plan, const Box& box);

/// Appends to `tasks` those that the links of `steps` need, with up to `copies` rounds in a phase.
Schedule schedule_tasks(std::vector<Task>& tasks, const ForcePlan& plan, unsigned steps,
                        int copies);

}  // namespace lamina::gauge::detail
