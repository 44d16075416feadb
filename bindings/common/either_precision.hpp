#pragma once

#include <utility>
#include <variant>

#include "common/array.hpp"

namespace lamina::bindings {

/// An object in either precision.
template <template <class...> class Class>
struct InEitherPrecision {
  template <class Real, class... Rest>
  explicit InEitherPrecision(Class<Real, Rest...> made) : object(std::move(made)) {}

  /// Calls work(object, Real{}).
  template <class Work>
  void visit(const Work& work) const {
    if (object.index() == 0) return work(std::get<0>(object), float{});
    work(std::get<1>(object), double{});
  }

  Type real() const { return object.index() == 0 ? Type::float32 : Type::float64; }

  mutable std::variant<Class<float, Exec>, Class<double, Exec>> object;
};

}  // namespace lamina::bindings
