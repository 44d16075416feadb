#include "common/reduce.hpp"

#include <complex>

#include <nanobind/stl/complex.h>
#include <nanobind/stl/variant.h>

#include "python/src/call.hpp"

namespace lamina::bindings::python {

namespace {

using Number = std::variant<std::int64_t, std::uint64_t, double, std::complex<double>>;

template <class T>
Number number_of(const T& total) {
  if constexpr (is_complex_v<T>) {
    return std::complex<double>(total.real(), total.imag());
  } else {
    return total;
  }
}

/// In one row, and in a type that has kernels.
Array flat_numbers(Call& call, const ArrayLike& x) {
  Array array = call.input(x);
  if (array.type == Type::int16)
    return flat_numbers(
        call, python_helper("_arrays", "converted")(x, dtype_of(Type::int32), "lamina", "x"));
  return array.rank == 1 || !array.is_given()
             ? array
             : call.input(python_helper("_arrays", "flattened")(x));
}

Number sum_of(const ArrayLike& x, const Comm& comm) {
  const Communicator ranks = communicator_of(comm);
  Call call("lamina.sum", ranks);
  const Array terms = flat_numbers(call, x);
  Number total;
  call.run([&](Arguments& a) {
    with_number(a, terms, [&]<class T>(T /*zero*/) {
      total = number_of(sum(a.exec(), a.in<T, 1>("x", terms), ranks));
    });
  });
  return total;
}

Number dot_of(const ArrayLike& x, const ArrayLike& y, const Comm& comm) {
  const Communicator ranks = communicator_of(comm);
  Call call("lamina.dot", ranks);
  Array left = call.input(x);
  Array right = call.input(y);
  if (left.is_given() && right.is_given() &&
      (left.type != right.type || left.type == Type::int16)) {
    const nb::object both =
        python_helper("_arrays", "promoted")(x, y, dtype_of(left.type), dtype_of(right.type));
    left = call.input(both[0]);
    right = call.input(both[1]);
  }
  Number total;
  call.run([&](Arguments& a) {
    with_number(a, left, [&]<class T>(T /*zero*/) {
      total = number_of(dot(a.exec(), a.in<T, 1>("x", left), a.in<T, 1>("y", right), ranks));
    });
  });
  return total;
}

AnyArray sum_columns_of(const ArrayLike& x, std::optional<Index> columns, const AnyArray& out,
                        const Comm& comm) {
  const Communicator ranks = communicator_of(comm);
  Call call("lamina.sum_columns", ranks);
  const Array table = call.input(x);
  const Index count = columns.value_or(table.extent[1]);
  detail::require(count >= 0 && count <= table.extent[1], "lamina.sum_columns", "columns", count,
                  "must be from 0 to x.shape[1]");
  const char kind = facts_of(table.type).name[0];
  const Result totals = call.result(
      "out", out,
      kind == 'f' ? Type::float64
                  : (kind == 'c' ? Type::complex128 : (kind == 'i' ? Type::int64 : Type::uint64)),
      {count});
  call.run([&](Arguments& a) {
    with_number(a, table, [&]<class T>(T /*zero*/) {
      sum_columns(a.exec(), a.out<sum_t<T>, 1>("out", totals.array), a.in<T, 2>("x", table), ranks);
    });
  });
  return call.give(totals);
}

void scale_in_place(const AnyArray& x, const Number& factor) {
  Call call("lamina.scale");
  const Array numbers = call.target("x", x);
  call.run([&](Arguments& a) {
    with_number(a, numbers, [&]<class T>(T /*zero*/) {
      std::visit(
          [&]<class Factor>(Factor by) {
            if constexpr (std::is_integral_v<Factor> ||
                          (std::is_floating_point_v<Factor> && !std::is_integral_v<T>)) {
              scale(a.exec(), a.out<T, 1>("x", numbers, true), by);
            } else if constexpr (is_complex_v<T>) {
              scale(a.exec(), a.out<T, 1>("x", numbers, true), Kokkos::complex<double>(by));
            } else {
              throw WrongType("lamina.scale: x cannot hold its product with this kind of factor");
            }
          },
          factor);
    });
  });
}

AnyArray encoded(const ArrayLike& x, const AnyArray& out) {
  Call call("lamina.to_fixed_point");
  Array reals = call.input(x);
  if (reals.type != Type::float32) reals = call.input("x", x, Type::float64);
  const Result fixed = call.result("out", out, Type::int64, {reals.extent[0]});
  call.run([&](Arguments& a) { encode_fixed_point(a, fixed.array, reals); });
  return call.give(fixed);
}

AnyArray decoded(const ArrayLike& fixed, const DType& dtype, const AnyArray& out) {
  Call call("lamina.from_fixed_point");
  const Array bits = call.input(fixed);
  const Result reals = call.result("out", out, precision_of(dtype), {bits.extent[0]});
  call.run([&](Arguments& a) { decode_fixed_point(a, reals.array, bits); });
  return call.give(reals);
}

}  // namespace

void bind_reduce(nb::module_& scope) {
  scope.def("sum", sum_of, "x"_a, nb::kw_only(), "comm"_a = nb::none(),
            "The sum of all elements, in 64 bits, with the same bits on every run and backend.");
  scope.def("dot", dot_of, "x"_a, "y"_a, nb::kw_only(), "comm"_a = nb::none(),
            "The sum of conj(x) * y over two vectors, as numpy.vdot.");
  scope.def("sum_columns", sum_columns_of, "x"_a, "columns"_a = nb::none(), nb::kw_only(),
            "out"_a = nb::none(), "comm"_a = nb::none(),
            "The sums down the first `columns` columns of a table, or down all.");
  scope.def("scale", scale_in_place, "x"_a, "factor"_a, "Multiply a vector by a number, in place.");
  scope.def("to_fixed_point", encoded, "x"_a, nb::kw_only(), "out"_a = nb::none(),
            "Round x * 2**32 to int64. Raises ValueError if an element does not fit.");
  scope.def("from_fixed_point", decoded, "fixed"_a, "dtype"_a = "float64", nb::kw_only(),
            "out"_a = nb::none(), "The reals that to_fixed_point has encoded.");
}

}  // namespace lamina::bindings::python
