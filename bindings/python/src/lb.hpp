#pragma once

#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

#include "common/lb.hpp"
#include "common/suspension.hpp"
#include "python/src/call.hpp"

namespace lamina::bindings::python {

using Triple = std::tuple<Index, Index, Index>;

inline lb::Axis axis_of(const char* name, const std::string& letter) {
  return static_cast<lb::Axis>(chosen(name, letter, {"x", "y", "z"}));
}
inline Triple triple_of(const lb::Size& size) { return {size[0], size[1], size[2]}; }

template <class Object>
std::pair<Triple, Triple> block_of(const Object& self) {
  const lb::Box block = self.get([](const auto& own) { return own.block(); });
  return {triple_of(block.origin), triple_of(block.extent)};
}

/// Repeats an array along the axes in front that it lacks.
inline Array broadcast(Array array, const std::vector<Index>& shape) {
  const int missing = static_cast<int>(shape.size()) - array.rank;
  if (missing <= 0 || !array.is_given()) return array;
  std::shift_right(array.extent.begin(), array.extent.end(), missing);
  std::shift_right(array.stride.begin(), array.stride.end(), missing);
  std::copy_n(shape.begin(), missing, array.extent.begin());
  std::fill_n(array.stride.begin(), missing, 0);
  array.rank += missing;
  return array;
}

using Fluid = Distributed<lb::Fluid>;

/// Calls work(fluid, exec).
template <class Work>
void on_own(const Fluid& self, const Work& work) {
  run("lamina.lb.Fluid",
      [&](const Exec& exec) { self.visit([&](auto& own, auto /*zero*/) { work(own, exec); }); });
}

void bind_walls(nb::module_& scope, nb::class_<Fluid>& fluid);
void bind_particles(nb::class_<Fluid>& fluid);

}  // namespace lamina::bindings::python
