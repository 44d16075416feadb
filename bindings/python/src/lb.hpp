#pragma once

#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

#include "common/lb.hpp"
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

}  // namespace lamina::bindings::python
