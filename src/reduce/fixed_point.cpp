#include <lamina/reduce/fixed_point.hpp>

#include <lamina/core/error.hpp>

#include "core/checks/arrays.hpp"
#include "core/checks/overlap.hpp"
#include "core/instantiate.hpp"
#include "reduce/ordered_sum.hpp"

namespace lamina::detail {
namespace {

template <class Real>
struct Misfit {
  KOKKOS_FUNCTION Index operator()(Index i) const {
    FixedPoint unused{};
    return to_fixed_point(unused, x(i)) ? 0 : 1;
  }
  Strided<const Real, 1> x;
};

template <class Real>
struct ElementAt {
  KOKKOS_FUNCTION double operator()(Index /*term*/) const { return x(index); }
  Strided<const Real, 1> x;
  Index index;
};

template <class Real>
struct Encode {
  KOKKOS_FUNCTION void operator()(Index i) const {
    static_cast<void>(to_fixed_point(fixed(i), x(i)));
  }
  Strided<FixedPoint, 1> fixed;
  Strided<const Real, 1> x;
};

template <class Real>
struct Decode {
  KOKKOS_FUNCTION void operator()(Index i) const { x(i) = from_fixed_point<Real>(fixed(i)); }
  Strided<Real, 1> x;
  Strided<const FixedPoint, 1> fixed;
};

template <class Space, class Real>
void refuse_misfits(const std::string& label, const Space& exec, const Strided<const Real, 1>& x) {
  const auto has_misfit_below = [&](Index end) {
    return ordered_sum(label, exec, end, Misfit<Real>{x}) > 0;
  };
  if (!has_misfit_below(x.extent[0])) return;
  Index first = 0;
  for (Index end = x.extent[0]; end - first > 1;) {
    const Index middle = first + (end - first) / 2;
    (has_misfit_below(middle) ? end : first) = middle;
  }
  fail("lamina::to_fixed_point", "x(" + std::to_string(first) + ")",
       ordered_sum(label, exec, 1, ElementAt<Real>{x, first}), "must be below 2^31 in magnitude");
}

template <class Fixed, class X>
void check_arrays(std::string_view function, const Fixed& fixed, const X& x) {
  require(fixed.extent[0] == x.extent[0], function, "fixed.extent(0)", fixed.extent[0],
          "must equal x.extent(0) = ", x.extent[0]);
  check_array(function, "fixed", fixed);
  check_array(function, "x", x);
}

}  // namespace

template <class Real, class Space>
void encode_fixed_point(const Space& exec, Strided<FixedPoint, 1> fixed, Strided<const Real, 1> x) {
  static const std::string label = "lamina::reduce::to_fixed_point";
  check_arrays("lamina::to_fixed_point", fixed, x);
  require_apart_or_in_place("lamina::to_fixed_point", {"fixed", fixed}, {"x", x});
  refuse_misfits(label, exec, x);
  for_each(label, exec, x.extent[0], Encode<Real>{fixed, x});
}

template <class Real, class Space>
void decode_fixed_point(const Space& exec, Strided<Real, 1> x, Strided<const FixedPoint, 1> fixed) {
  static const std::string label = "lamina::reduce::from_fixed_point";
  check_arrays("lamina::from_fixed_point", fixed, x);
  require_apart_or_in_place("lamina::from_fixed_point", {"x", x}, {"fixed", fixed});
  for_each(label, exec, x.extent[0], Decode<Real>{x, fixed});
}

LAMINA_FUNCTION_OF_REALS(encode_fixed_point);
LAMINA_FUNCTION_OF_REALS(decode_fixed_point);

}  // namespace lamina::detail
