// The kernels on a caller's fields, from arrays.
#pragma once

#include <lamina/lb.hpp>

#include "common/arguments.hpp"
#include "common/either_precision.hpp"

namespace lamina::bindings {

inline void collide(Arguments& call, const Array& pdfs, const Array& force,
                    const lb::Collision& collision) {
  call.with_type<float, double>("pdfs", pdfs, [&]<class Real>(Real /*zero*/) {
    const auto view = call.out<Real, 4>("pdfs", pdfs, true);
    if (!force.is_given()) return lb::collide(call.exec(), view, collision);
    lb::collide(call.exec(), view, call.in<Real, 4>("force", force), collision);
  });
}

/// `exchange` is null for a field that holds the whole grid.
inline void fill_ghosts(Arguments& call, const InEitherPrecision<lb::GhostExchange>* exchange,
                        const Array& field, const lb::Images& beyond, bool is_velocity) {
  const char* name = is_velocity ? "velocity" : "field";
  if (exchange != nullptr) {
    return exchange->visit([&]<class Real>(lb::GhostExchange<Real>& own, Real /*zero*/) {
      const auto view = call.out<Real, 4>(name, field, true);
      if (is_velocity) return own.fill_velocity_ghosts(call.exec(), view, beyond);
      own.fill_ghosts(call.exec(), view, beyond);
    });
  }
  call.with_type<float, double>(name, field, [&]<class Real>(Real /*zero*/) {
    const auto view = call.out<Real, 4>(name, field, true);
    if (is_velocity) return lb::fill_velocity_ghosts(call.exec(), view, beyond);
    lb::fill_ghosts(call.exec(), view, beyond);
  });
}

}  // namespace lamina::bindings
