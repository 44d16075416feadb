// The reductions' arguments from arrays.
#pragma once

#include <lamina/reduce.hpp>

#include "common/arguments.hpp"

namespace lamina::bindings {

template <class Work>
void with_number(Arguments& call, const Array& x, const Work& work) {
  call.with_type<float, double, Kokkos::complex<float>, Kokkos::complex<double>, std::int32_t,
                 std::int64_t, std::uint32_t, std::uint64_t>("x", x, work);
}

template <class Fixed, class Numbers>
auto as_fixed_point(const Numbers& numbers) {
  return View<Fixed, 1>(reinterpret_cast<Fixed*>(numbers.data()), numbers.layout());
}

inline Array as_unsigned(Array array) {
  if (array.type == Type::int64) array.type = Type::uint64;
  return array;
}

inline void encode_fixed_point(Arguments& call, const Array& fixed, const Array& x) {
  const auto bits = call.out<std::uint64_t, 1>("fixed", as_unsigned(fixed));
  call.with_type<float, double>("x", x, [&]<class T>(T /*zero*/) {
    to_fixed_point(call.exec(), as_fixed_point<FixedPoint>(bits), call.in<T, 1>("x", x));
  });
}

inline void decode_fixed_point(Arguments& call, const Array& x, const Array& fixed) {
  const auto bits = call.in<std::uint64_t, 1>("fixed", as_unsigned(fixed));
  call.with_type<float, double>("x", x, [&]<class T>(T /*zero*/) {
    from_fixed_point(call.exec(), call.out<T, 1>("x", x), as_fixed_point<const FixedPoint>(bits));
  });
}

}  // namespace lamina::bindings
