#pragma once

#include <lamina/core/error.hpp>

// The module's own `detail` would otherwise hide the library's.
namespace lamina::gauge::detail {
using namespace lamina::detail;
}
