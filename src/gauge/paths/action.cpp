#include <lamina/gauge/action.hpp>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "gauge/paths/steps.hpp"

namespace lamina::gauge {
namespace {

Steps starting_at(Steps loop, std::size_t first) {
  std::rotate(loop.begin(), loop.begin() + static_cast<std::ptrdiff_t>(first), loop.end());
  return loop;
}

/// The same for every starting point and both orientations of a loop.
Steps canonical(const Steps& loop) {
  Steps least = loop;
  for (const Steps& oriented : {loop, reversed(loop)}) {
    for (std::size_t i = 0; i < loop.size(); ++i) least = std::min(least, starting_at(oriented, i));
  }
  return least;
}

Action renormalised_action(double rectangle) {
  return improved_action(1 - 8 * rectangle, rectangle);
}

Action one_loop_action(const char* function, double u0, double rectangle_slope,
                       double twisted_slope) {
  detail::require(u0 > 0 && std::isfinite(u0), function, "u0", u0, "must be positive");
  const double logarithm = std::log(u0);
  return improved_action(1, -(1 - rectangle_slope * logarithm) / (20 * u0 * u0),
                         twisted_slope * logarithm / (u0 * u0));
}

}  // namespace

Action::Action(std::vector<Loop> loops) : loops_(std::move(loops)) {
  for (std::size_t i = 0; i < loops_.size(); ++i) {
    detail::require_walk("lamina::gauge::Action", "loops[" + std::to_string(i) + "]",
                         loops_[i].steps, loops_[i].coefficient, {});
  }
}

PathTable Action::path_table() const {
  std::array<std::vector<Path>, 4> paths;
  for (const Loop& loop : loops_) {
    for (const Steps& oriented : {loop.steps, reversed(loop.steps)}) {
      for (std::size_t i = 0; i < oriented.size(); ++i) {
        if (is_backward(oriented[i])) continue;
        const Steps steps = starting_at(oriented, i);
        paths[oriented[i]].push_back({Steps(steps.begin() + 1, steps.end()), loop.coefficient});
      }
    }
  }
  return PathTable(std::move(paths));
}

std::vector<Loop> all_orientations(const Loop& loop) {
  detail::require_walk("lamina::gauge::all_orientations", "loop", loop.steps, loop.coefficient, {});
  std::set<Steps> images;
  std::array<int, 4> axes{0, 1, 2, 3};
  do {
    for (unsigned flips = 0; flips < 16; ++flips) {
      Steps image = loop.steps;
      for (int& step : image) {
        const int axis = axis_of(step);
        step = is_backward(step) != ((flips >> axis & 1U) != 0) ? opposite(axes[axis]) : axes[axis];
      }
      images.insert(std::move(image));
    }
  } while (std::next_permutation(axes.begin(), axes.end()));

  std::set<Steps> distinct;
  for (const Steps& image : images) distinct.insert(canonical(image));
  std::vector<Loop> loops;
  loops.reserve(distinct.size());
  for (const Steps& steps : distinct) loops.push_back({steps, loop.coefficient});
  return loops;
}

Action improved_action(double plaquette, double rectangle, double twisted) {
  std::vector<Loop> loops;
  for (const Loop& shape : {Loop{{0, 1, 7, 6}, plaquette}, Loop{{0, 0, 1, 7, 7, 6}, rectangle},
                            Loop{{0, 1, 2, 7, 6, 5}, twisted}}) {
    detail::require(std::isfinite(shape.coefficient), "lamina::gauge::improved_action",
                    "coefficient", shape.coefficient, "must be finite");
    if (shape.coefficient == 0) continue;
    const auto images = all_orientations(shape);
    loops.insert(loops.end(), images.begin(), images.end());
  }
  return Action(std::move(loops));
}

Action wilson() { return renormalised_action(0); }
Action tree_symanzik() { return renormalised_action(-1.0 / 12); }
Action iwasaki() { return renormalised_action(-0.331); }
Action dbw2() { return renormalised_action(-1.4067); }

Action tadpole_symanzik(double u0) {
  return one_loop_action("lamina::gauge::tadpole_symanzik", u0, 0, 0);
}

Action one_loop_symanzik(double u0) {
  return one_loop_action("lamina::gauge::one_loop_symanzik", u0, 0.6264, 0.04335);
}

Action one_loop_symanzik_hisq(double u0, int flavours) {
  constexpr const char* function = "lamina::gauge::one_loop_symanzik_hisq";
  detail::require(flavours >= 0, function, "flavours", flavours, "must not be negative");
  return one_loop_action(function, u0, 0.6264 - 1.1746 * flavours, 0.0433 - 0.0156 * flavours);
}

}  // namespace lamina::gauge
