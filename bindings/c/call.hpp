// What every function of the C interface does around its C++ call.
#pragma once

#include <functional>
#include <memory>

#include <lamina/lamina.h>

#include "common/arguments.hpp"
#include "common/either_precision.hpp"
#include "common/runtime.hpp"

namespace lamina::bindings::c {

/// The base of all handles, for lamina_destroy.
struct Object {
  virtual ~Object() = default;
};

/// Keeps the message of the exception in flight, and gives its kind.
lamina_status report_exception() noexcept;

/// The arguments of a call that has no context.
template <class T>
T& required(const char* function, const char* name, T* pointer) {
  detail::require(pointer != nullptr, function, name, "null", "must be given");
  return *pointer;
}

template <class Work>
lamina_status guarded(const Work& work) noexcept {
  try {
    work();
    return LAMINA_OK;
  } catch (...) {
    return report_exception();
  }
}

class Call : public Arguments {
 public:
  Call(const char* function, lamina_context& context);

  const Communicator& ranks() const { return ranks_; }
  /// `grid` may be null.
  Distribution distribution(const int* grid, int axes) const {
    return {ranks_, grid == nullptr ? std::vector<int>{} : std::vector(grid, grid + axes)};
  }

  Array array(const lamina_array& given);

  template <class T>
  T& required(const char* name, T* pointer) {
    require(pointer != nullptr, name, "null", "must be given");
    return *pointer;
  }

  /// Where a new handle goes. It is null until the call has succeeded.
  template <class Handle>
  Handle*& emptied(const char* name, Handle** handle) {
    return required(name, handle) = nullptr;
  }

  /// Calls work(Real{}).
  template <class Work>
  void with_real(lamina_type real, const Work& work) {
    with_type<float, double>("real", array({nullptr, real, 0, {}, {}}), work);
  }

 private:
  const Communicator& ranks_;
  DeviceMemoryProbe device_memory_;
};

/// Whether the C++ call is collective, so that the other ranks wait to hear of a bad argument.
enum class Scope { own_rank, collective };

lamina_status run(const char* function, lamina_context* context, Scope scope,
                  void (*work)(const void*, Call&), const void* data) noexcept;

/// Runs work(call), and stages its arrays.
template <class Work>
lamina_status run(const char* function, lamina_context* context, const Work& work,
                  Scope scope = Scope::collective) noexcept {
  return run(
      function, context, scope,
      [](const void* data, Call& call) { (*static_cast<const Work*>(data))(call); }, &work);
}

}  // namespace lamina::bindings::c

struct lamina_context : lamina::bindings::c::Object {
  lamina::bindings::Exec exec;
  lamina::Communicator ranks;
  lamina::bindings::Staging staging;
};
