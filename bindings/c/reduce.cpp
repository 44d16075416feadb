#include <cstring>

#include "c/call.hpp"
#include "common/reduce.hpp"

using namespace lamina;
using namespace lamina::bindings;
using namespace lamina::bindings::c;

namespace {

/// Calls work(R{}) with the type of a result for numbers of type T.
template <class T, class Work>
void with_result(Call& call, const Array& result, const Work& work, const char* name = "result") {
  if constexpr (is_complex_v<T>) {
    call.with_type<Kokkos::complex<float>, Kokkos::complex<double>>(name, result, work);
  } else if constexpr (std::is_floating_point_v<T>) {
    call.with_type<float, double>(name, result, work);
  } else {
    call.with_type<std::int32_t, std::int64_t, std::uint32_t, std::uint64_t>(name, result, work);
  }
}

bool is_host_number(const Array& array) {
  return !array.is_on_device && array.rank == 0 && array.data != nullptr;
}

/// reduce(result) writes a View, and reduce() returns the total, which reaches the host sooner.
template <class T, class Reduce>
void deliver(Call& call, const Array& result, const Reduce& reduce) {
  with_result<T>(call, result, [&]<class R>(R /*zero*/) {
    if (!is_host_number(result)) return reduce(call.out<R, 0>("result", result));
    const auto total = static_cast<R>(reduce());
    std::memcpy(result.data, &total, sizeof(total));
  });
}

}  // namespace

lamina_status lamina_sum(lamina_context* context, lamina_array result, lamina_array x) {
  return run(__func__, context, [&](Call& call) {
    const Array terms = call.array(x);
    with_number(call, terms, [&]<class T>(T /*zero*/) {
      const auto view = call.in<T, 1>("x", terms);
      deliver<T>(call, call.array(result), [&](const auto&... total) {
        return sum(call.exec(), total..., view, call.ranks());
      });
    });
  });
}

lamina_status lamina_dot(lamina_context* context, lamina_array result, lamina_array x,
                         lamina_array y) {
  return run(__func__, context, [&](Call& call) {
    const Array left = call.array(x);
    with_number(call, left, [&]<class T>(T /*zero*/) {
      const auto a = call.in<T, 1>("x", left);
      const auto b = call.in<T, 1>("y", call.array(y));
      deliver<T>(call, call.array(result), [&](const auto&... total) {
        return dot(call.exec(), total..., a, b, call.ranks());
      });
    });
  });
}

lamina_status lamina_sum_columns(lamina_context* context, lamina_array result, lamina_array x) {
  return run(__func__, context, [&](Call& call) {
    const Array table = call.array(x);
    const Array totals = call.array(result);
    with_number(call, table, [&]<class T>(T /*zero*/) {
      with_result<T>(call, totals, [&]<class R>(R /*zero*/) {
        sum_columns(call.exec(), call.out<R, 1>("result", totals), call.in<T, 2>("x", table),
                    call.ranks());
      });
    });
  });
}

lamina_status lamina_scale(lamina_context* context, lamina_array x, lamina_array factor) {
  const auto work = [&](Call& call) {
    const Array numbers = call.array(x);
    const Array given = call.array(factor);
    call.require(is_host_number(given), "factor", "an array", "must be one number in host memory");
    with_number(call, numbers, [&]<class T>(T /*zero*/) {
      const auto by = [&]<class Factor>(Factor value) {
        std::memcpy(static_cast<void*>(&value), given.data, sizeof(value));
        scale(call.exec(), call.out<T, 1>("x", numbers, true), value);
      };
      if constexpr (is_complex_v<T>) {
        call.with_type<float, double, Kokkos::complex<float>, Kokkos::complex<double>>("factor",
                                                                                       given, by);
      } else {
        with_result<T>(call, given, by, "factor");
      }
    });
  };
  return run(__func__, context, work, Scope::own_rank);
}

lamina_status lamina_to_fixed_point(lamina_context* context, lamina_array fixed, lamina_array x) {
  const auto work = [&](Call& call) { encode_fixed_point(call, call.array(fixed), call.array(x)); };
  return run(__func__, context, work, Scope::own_rank);
}

lamina_status lamina_from_fixed_point(lamina_context* context, lamina_array x, lamina_array fixed) {
  const auto work = [&](Call& call) { decode_fixed_point(call, call.array(x), call.array(fixed)); };
  return run(__func__, context, work, Scope::own_rank);
}
