#pragma once

#include <exception>
#include <memory>
#include <utility>

#include <lamina/core/communicator.hpp>
#include <lamina/core/error.hpp>

namespace lamina::detail {

/// The state behind a movable object. Using the object after a move throws. It keeps its ranks,
/// so that a collective call can still tell the others.
template <class T>
class Owned {
 public:
  explicit Owned(const Communicator& ranks) : ranks_(ranks) {}

  template <class... Arguments>
  void emplace(Arguments&&... arguments) {
    state_ = {new T(std::forward<Arguments>(arguments)...), [](T* state) { delete state; }};
  }

  /// Makes the next use throw `failure`, among the checks of a collective call.
  void fail_later(std::exception_ptr failure) { failure_ = std::move(failure); }

  const Communicator& ranks() const { return ranks_; }

  void require_present() const {
    if (failure_) std::rethrow_exception(failure_);
    require(state_ != nullptr, "lamina", "an object", "empty", "it has been moved from");
  }
  T& operator*() const {
    require_present();
    return *state_;
  }
  T* operator->() const { return &**this; }

 private:
  Communicator ranks_;
  /// With its own deleter, so that the owner can be moved and destroyed where T is unknown.
  std::unique_ptr<T, void (*)(T*)> state_{nullptr, nullptr};
  std::exception_ptr failure_;
};

/// The library's way to the state and the private constructors of a public class, which names it as
/// a friend.
struct Internals {
  template <class Object>
  static const auto& of(const Object& object) {
    return object.state_;
  }
  template <class Object>
  static auto& storage_of(const Object& object) {
    return *object.storage_;
  }
  template <class Object, class... Arguments>
  static Object make(Arguments&&... arguments) {
    return Object(std::forward<Arguments>(arguments)...);
  }
};

}  // namespace lamina::detail
