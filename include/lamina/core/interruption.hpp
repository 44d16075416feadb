#pragma once

#include <functional>

namespace lamina {

/// While it lives, this thread's long calls run `check` between their steps: Fluid::step,
/// Flow::step, Hmc, and the reading and writing of files. To stop one, throw from `check`, on every
/// rank. A fluid has then made whole steps, a trajectory leaves the links as they were, and a file
/// is not replaced.
class InterruptionCheck {
 public:
  explicit InterruptionCheck(std::function<void()> check);
  InterruptionCheck(const InterruptionCheck&) = delete;
  InterruptionCheck& operator=(const InterruptionCheck&) = delete;
  ~InterruptionCheck();

  /// Runs the innermost check, if there is one.
  static void poll();

 private:
  std::function<void()> check_;
  InterruptionCheck* outer_;
};

}  // namespace lamina
