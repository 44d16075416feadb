#pragma once

#include <utility>

#include <lamina/gauge/action.hpp>

namespace lamina::gauge::detail {

/// How long a Runge-Kutta step of an action's flow may be. Near a smooth field each plane wave
/// decays at a rate of its own, and the step must not make the fastest one grow instead.
class FlowStability {
 public:
  explicit FlowStability(Action action) : action_(std::move(action)) {}

  /// The fewest equal parts of `epsilon` that are each within 80% of the stable length.
  double parts_of(double epsilon, double anisotropy);
  /// 80% of the stable length.
  double longest_step(double anisotropy);

 private:
  Action action_;
  /// The last search, and the anisotropy that it was for.
  double fastest_rate_ = 0;
  double anisotropy_ = 0;
};

}  // namespace lamina::gauge::detail
