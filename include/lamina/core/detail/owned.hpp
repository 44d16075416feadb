#pragma once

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
    state_ = std::make_unique<T>(std::forward<Arguments>(arguments)...);
  }

  const Communicator& ranks() const { return ranks_; }

  void require_present() const {
    require(state_ != nullptr, "lamina", "an object", "empty", "it has been moved from");
  }
  T& operator*() const {
    require_present();
    return *state_;
  }
  T* operator->() const { return &**this; }

 private:
  Communicator ranks_;
  std::unique_ptr<T> state_;
};

/// The library's way to the Owned state of a public class, which names it as a friend.
struct Internals {
  template <class Object>
  static const auto& of(const Object& object) {
    return object.state_;
  }
  template <class Object, class State>
  static Object make(State state) {
    return Object(std::move(state));
  }
};

}  // namespace lamina::detail
