#pragma once

#include <memory>
#include <utility>

#include <lamina/core/error.hpp>

namespace lamina::detail {

/// The state behind a movable object. Using the object after a move throws.
template <class T>
class Owned {
 public:
  Owned() = default;
  Owned(std::unique_ptr<T> state) : state_(std::move(state)) {}

  T& operator*() const {
    require(state_ != nullptr, "lamina", "an object", "empty", "it has been moved from");
    return *state_;
  }
  T* operator->() const { return &**this; }

 private:
  std::unique_ptr<T> state_;
};

}  // namespace lamina::detail
