#pragma once

#include "c/call.hpp"
#include "common/suspension.hpp"

struct lamina_fluid : lamina::bindings::c::Object,
                      lamina::bindings::InEitherPrecision<lamina::lb::Fluid> {
  using InEitherPrecision::InEitherPrecision;
};

namespace lamina::bindings::c {

/// Calls work(call, the C++ fluid).
template <class Work>
lamina_status on_fluid(const char* function, lamina_context* context, const lamina_fluid* fluid,
                       const Work& work) {
  return run(function, context, [&](Call& call) {
    call.required("fluid", fluid).visit([&](auto& own, auto /*zero*/) { work(call, own); });
  });
}

}  // namespace lamina::bindings::c
