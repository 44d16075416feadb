#pragma once

#include <optional>
#include <utility>

#include <lamina/fourier/plan.hpp>

namespace lamina::fourier::detail {

/// For tests and benchmarks: the plans that this thread makes while it lives take this method,
/// wherever it can serve.
struct ForcedMethod {
  explicit ForcedMethod(std::optional<Method> method) : outer(std::exchange(current, method)) {}
  ForcedMethod(const ForcedMethod&) = delete;
  ForcedMethod& operator=(const ForcedMethod&) = delete;
  ~ForcedMethod() { current = outer; }

  static inline thread_local std::optional<Method> current;
  std::optional<Method> outer;
};

/// What the choice of a method depends on, besides the modes and the number of particles.
struct PlanOptions {
  /// Whether the plan may use this method, where it can.
  bool allows(Method method) const { return !forced || *forced == method; }

  int ranks = 1;
  bool is_for_one_call = false;
  std::optional<Method> forced = ForcedMethod::current;
};

}  // namespace lamina::fourier::detail
