#pragma once

#include <array>

#include <lamina/core/index.hpp>

namespace lamina::lb {

enum class Axis { x, y, z };

/// Nodes along x, y and z.
using Size = std::array<Index, 3>;

struct Box {
  Size origin{};
  Size extent{};
};

}  // namespace lamina::lb
