#pragma once

#include <functional>

namespace lamina::test {

/// How often `call` makes a collective call of MPI.
int count_collectives(const std::function<void()>& call);

}  // namespace lamina::test
