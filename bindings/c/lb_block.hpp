#pragma once

#include <algorithm>

#include "c/call.hpp"

namespace lamina::bindings::c {

template <class Handle>
lamina_status block_of(const char* function, const Handle* handle, lamina_block* block) {
  return guarded([&] {
    lamina_block& out = required(function, "block", block);
    required(function, "the object", handle).visit([&](const auto& own, auto /*zero*/) {
      std::ranges::copy(own.block().origin, out.origin);
      std::ranges::copy(own.block().extent, out.extent);
    });
  });
}

}  // namespace lamina::bindings::c
