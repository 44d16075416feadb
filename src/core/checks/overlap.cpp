#include "core/checks/overlap.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>

#include <lamina/core/error.hpp>

namespace lamina::detail {
namespace {

/// The most steps that may be taken with each stride, the longest stride first.
using Moves = std::map<Index, Index, std::greater<>>;

/// Whether the moves from `move` on, which cover `reach` together, can add up to `distance`.
bool can_cover(Moves::const_iterator move, Moves::const_iterator end, Index distance, Index reach,
               int& tries_left) {
  if (move == end) return distance == 0;
  const auto [stride, most] = *move++;
  reach -= stride * most;
  for (Index steps = std::min(most, distance / stride);
       steps >= 0 && distance - steps * stride <= reach && tries_left-- > 0; --steps) {
    if (can_cover(move, end, distance - steps * stride, reach, tries_left)) return true;
  }
  return false;
}

/// Whether each stride steps over all that the shorter ones reach, as in every usual layout.
bool is_nested(const Footprint& array) {
  return std::ranges::all_of(array.axes, [&](const Footprint::Axis& axis) {
    Index reach = array.element_bytes;
    for (const Footprint::Axis& other : array.axes) {
      if (&other != &axis && other.stride <= axis.stride) reach += other.stride * other.steps;
    }
    return axis.steps == 0 || axis.stride >= reach;
  });
}

Index address_of(const Footprint& footprint) {
  return static_cast<Index>(reinterpret_cast<std::uintptr_t>(footprint.data));
}

}  // namespace

bool overlap(const Footprint& a, const Footprint& b) {
  // They meet if walking up from the first byte of a and down from the last of b covers this.
  const Index distance = address_of(b) + b.span - 1 - address_of(a);
  const Index reach = a.span + b.span - 2;
  if (a.span == 0 || b.span == 0 || distance < 0 || distance > reach) return false;

  Moves moves{{1, a.element_bytes + b.element_bytes - 2}};
  for (const Footprint* footprint : {&a, &b}) {
    for (const auto& [stride, steps] : footprint->axes) {
      if (stride > 0) moves[stride] += steps;
    }
  }
  int tries_left = 1000;
  return can_cover(moves.begin(), moves.end(), distance, reach, tries_left);
}

bool overlaps_itself(const Footprint& array) {
  if (array.span == 0 || is_nested(array)) return false;
  // Two elements differ along some axis, and stay as far apart if the lower moves to its start.
  for (int axis = 0; axis < Footprint::most_axes; ++axis) {
    const auto [stride, steps] = array.axes[axis];
    if (steps == 0) continue;
    Footprint first = array;
    first.axes[axis].steps = 0;
    first.span -= stride * steps;
    Footprint rest = array;
    rest.data = static_cast<const std::byte*>(array.data) + stride;
    rest.axes[axis].steps -= 1;
    rest.span -= stride;
    if (overlap(first, rest)) return true;
  }
  return false;
}

void require_apart(std::string_view function, std::initializer_list<Footprint> outputs,
                   std::initializer_list<Footprint> inputs) {
  for (const Footprint& output : outputs) {
    if (output.span == 0) continue;
    const auto check = [&](const Footprint& other) {
      require(!overlap(output, other), function, output.argument, output.data,
              "must not share memory with ", other.argument);
    };
    std::for_each(&output + 1, outputs.end(), check);
    std::ranges::for_each(inputs, check);
  }
}

void require_apart_or_in_place(std::string_view function, const Footprint& output,
                               const Footprint& input) {
  if (output.data == input.data && output.axes[0].stride == input.axes[0].stride) return;
  require_apart(function, {output}, {input});
}

}  // namespace lamina::detail
