#include "gauge/force/program.hpp"

#include <algorithm>

#include "gauge/paths/steps.hpp"

namespace lamina::gauge::detail {
namespace {

/// Records the factor of `step` as link `which`, and takes the step.
void encode_step(TwoLinks& links, int which, const PaddedBlock& padded, Displacement& position,
                 int step) {
  const Displacement start = position;
  advance(position, step);
  const Displacement& stored = is_backward(step) ? position : start;
  const Position strides = Navigation(padded).strides;
  for (int axis = 0; axis < 4; ++axis) {
    links.offsets[which][axis] = modulo(stored[axis], padded.extent[axis]) * strides[axis];
  }
  links.offsets[which][1] += axis_of(step);
  if (is_backward(step)) {
    links.flags |= which == 0 ? TwoLinks::first_is_adjoint : TwoLinks::second_is_adjoint;
  }
}

void encode_line(std::vector<TwoLinks>& all, const PaddedBlock& padded, int first_end,
                 const Steps& steps) {
  Displacement position{};
  advance(position, first_end);
  for (std::size_t i = 0; i < steps.size(); i += 2) {
    TwoLinks links{};
    links.flags =
        (i == 0 ? TwoLinks::starts_line : 0) | (i + 2 == steps.size() ? TwoLinks::ends_line : 0);
    for (int which = 0; which < 2; ++which) {
      encode_step(links, which, padded, position, steps[i + which]);
    }
    all.push_back(links);
  }
}

std::vector<Task> task_of_each_pair(const ForcePlan& plan, bool by_planes) {
  std::vector<Task> tasks;
  std::uint32_t links = 0;
  std::uint32_t lines = 0;
  for (const PlannedPair& pair : plan.pairs) {
    Task task{
        .first_links = links, .end_links = links, .first_line = lines, .steps = 0, .sums = {}};
    for (const PlannedLine& line : pair.lines) task.end_links += line.steps.size() / 2;
    for (const int end : pair.ends) task.steps |= 1U << end | (by_planes ? 1U << opposite(end) : 0);
    if (by_planes && is_backward(pair.ends[1])) task.steps = 0;
    links = task.end_links + 1;
    lines += pair.lines.size();
    tasks.push_back(task);
  }
  return tasks;
}

/// Indices of the pairs that `steps` need, in rounds. Pairs of one round have no end in common.
std::vector<std::vector<int>> rounds_of(const ForcePlan& plan, const std::vector<Task>& pair_tasks,
                                        unsigned steps) {
  std::vector<std::vector<int>> rounds;
  // Pairs with equal a XOR c are disjoint. The four quadrants of a plane, which share their links,
  // have two of these values, so those come one after the other.
  constexpr int x = 0, y = 1, z = 2, t = 3;
  for (const int difference : {x ^ y, x ^ opposite(y), x ^ z, x ^ opposite(z), x ^ t,
                               x ^ opposite(t), x ^ opposite(x), 0}) {
    std::vector<int> round;
    for (int i = 0; i < std::ssize(plan.pairs); ++i) {
      const auto [a, c] = plan.pairs[i].ends;
      if ((a ^ c) == difference && (steps & pair_tasks[i].steps) != 0) round.push_back(i);
    }
    if (!round.empty()) rounds.push_back(round);
  }
  return rounds;
}

}  // namespace

std::vector<TwoLinks> encode_links(const ForcePlan& plan, const PaddedBlock& padded) {
  std::vector<TwoLinks> all;
  for (const PlannedPair& pair : plan.pairs) {
    for (const PlannedLine& line : pair.lines) encode_line(all, padded, pair.ends[0], line.steps);
    TwoLinks ends{};
    for (int which = 0; which < 2; ++which) {
      Displacement position{};
      encode_step(ends, which, padded, position, pair.ends[which]);
    }
    all.push_back(ends);
  }
  all.emplace_back();
  return all;
}

Schedule schedule_tasks(std::vector<Task>& tasks, const ForcePlan& plan, unsigned steps, int copies,
                        bool by_planes) {
  const auto pair_tasks = task_of_each_pair(plan, by_planes);
  const auto rounds = rounds_of(plan, pair_tasks, steps);
  Schedule schedule;
  schedule.steps = steps;
  schedule.copies = std::clamp(static_cast<int>(rounds.size()), 1, copies);
  schedule.first_task[0] = static_cast<int>(tasks.size());
  for (int round = 0; round < std::ssize(rounds); ++round) {
    for (const int pair : rounds[round]) {
      Task task = pair_tasks[pair];
      for (int which = 0; which < 2; ++which) {
        task.sums[which] = round % schedule.copies * 8 + plan.pairs[pair].ends[which];
      }
      tasks.push_back(task);
    }
    const int phase = round / schedule.copies;
    schedule.phases = phase + 1;
    schedule.first_task[phase + 1] = static_cast<int>(tasks.size());
    const int width = schedule.first_task[phase + 1] - schedule.first_task[phase];
    schedule.workers = std::max(schedule.workers, std::min(width, 4 * schedule.copies));
  }
  return schedule;
}

}  // namespace lamina::gauge::detail
