#pragma once

#include <nanobind/stl/tuple.h>

#include "common/gauge.hpp"
#include "python/src/call.hpp"

namespace lamina::bindings::python {

using Links = Distributed<gauge::Links>;
using Momenta = Distributed<gauge::Momenta>;

inline std::tuple<int, int, int, int> tuple_of(const gauge::Extents& x) {
  return {x[0], x[1], x[2], x[3]};
}

template <class Field>
gauge::Lattice lattice_of(const Field& field) {
  return field.get([](const auto& own) { return own.lattice(); });
}

/// The C++ object, which must have the precision of the others in the call.
template <class Real, class Object>
auto& in_precision(const char* name, const Object& object) {
  if (object.real() != type_of<Real>())
    throw WrongType(std::string("lamina.gauge: ") + name +
                    " must have the dtype of the other arguments, " +
                    (std::is_same_v<Real, float> ? "float32" : "float64"));
  return std::get < std::is_same_v<Real, float> ? 0 : 1 > (object.object);
}

/// Calls work(object, exec, Real{}).
template <class Object, class Work>
void on_own(const Object& self, const Work& work) {
  run("lamina.gauge",
      [&](const Exec& exec) { self.visit([&](auto& own, auto zero) { work(own, exec, zero); }); });
}

/// What find(exec, field) returns.
template <class Value, class Field, class Find>
Value measure(const Field& field, const Find& find) {
  Value value{};
  on_own(field, [&](const auto& own, const Exec& exec, auto /*zero*/) { value = find(exec, own); });
  return value;
}

inline gauge::Storage storage_of(const std::string& name) {
  return static_cast<gauge::Storage>(chosen("storage", name, {"reals18", "reals12"}));
}
inline gauge::Projection projection_of(bool reunitarize) {
  return reunitarize ? gauge::Projection::reunitarize : gauge::Projection::none;
}

/// Constructs Class<Real>(exec, lattice, arguments...).
template <template <class...> class Class, class... Arguments>
void create_on(Distributed<Class>* self, const gauge::Lattice& lattice, const DType& dtype,
               const Arguments&... arguments) {
  with_real(precision_of(dtype), [&]<class Real>(Real /*zero*/) {
    run("lamina.gauge", [&](const Exec& exec) {
      new (self) Distributed<Class>(Class<Real, Exec>(exec, lattice, arguments...),
                                    lattice.communicator());
    });
  });
}

}  // namespace lamina::bindings::python
