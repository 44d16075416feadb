#pragma once
#include <cstdlib>
#include "lb/sweep.hpp"
namespace lamina::lb::detail {
inline int knob(const char* name, int otherwise) {
  const char* v = std::getenv(name);
  return v ? std::atoi(v) : otherwise;
}
}  // namespace lamina::lb::detail
