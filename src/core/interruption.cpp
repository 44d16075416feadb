#include <lamina/core/interruption.hpp>

#include <utility>

namespace lamina {

namespace {
thread_local InterruptionCheck* innermost = nullptr;
}

InterruptionCheck::InterruptionCheck(std::function<void()> check)
    : check_(std::move(check)), outer_(std::exchange(innermost, this)) {}

InterruptionCheck::~InterruptionCheck() { innermost = outer_; }

void InterruptionCheck::poll() {
  if (innermost != nullptr) innermost->check_();
}

}  // namespace lamina
