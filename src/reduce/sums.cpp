#include <lamina/reduce/detail/sums.hpp>

#include <lamina/core/error.hpp>

#include "core/checks/arrays.hpp"
#include "core/checks/overlap.hpp"
#include "core/instantiate.hpp"
#include "core/ranks/agreement.hpp"
#include "reduce/terms.hpp"
#include "reduce/totals.hpp"

namespace lamina::detail {
namespace {

template <bool IsDot, class Space, class T>
void sum_vectors(const std::string& label, const Space& exec, const Destination& result,
                 const Strided<const T, 1>& x, const Strided<const T, 1>& y,
                 const Communicator& communicator) {
  if (is_dense<Space>(x.data, x.stride[0]) && is_dense<Space>(y.data, y.stride[0])) {
    deliver_sum(label, exec, result, communicator, x.extent[0],
                VectorTerms<Space, T, IsDot, true>{x, y});
  } else {
    deliver_sum(label, exec, result, communicator, x.extent[0],
                VectorTerms<Space, T, IsDot, false>{x, y});
  }
}

/// Calls check(totals) with the destination as an array of its own element type.
template <class T, class Check>
void with_totals(const Destination& result, const Check& check) {
  const auto as_array = [&]<class Total>(Total* totals) {
    check(Strided<Total, 1>{totals, {result.count}, {result.stride}});
  };
  using Sum = accumulator_t<T>;
  if (result.is_narrow) return as_array(static_cast<narrow_t<Sum>*>(result.data));
  as_array(static_cast<Sum*>(result.data));
}

template <class T>
void check_result(const char* function, const Destination& result) {
  with_totals<T>(result, [&](const auto& totals) { check_array(function, "result", totals); });
}

/// On several ranks the workspace is made with the checks, as one rank may lack the memory alone.
template <class Space, class Check>
void agree_on_sum(const Space& exec, const Communicator& ranks, const char* function,
                  const Check& check) {
  agree(ranks, function, [&](SharedArguments& shared) {
    check(shared);
    if (ranks.size() > 1) Workspace<Space>::prepare(exec);
  });
}

}  // namespace

template <class T, class Space>
void Sums<T, Space>::sum(const Space& exec, const Destination& result, const Vector& x,
                         const Communicator& communicator) {
  static const std::string label = "lamina::reduce::sum";
  agree_on_sum(exec, communicator, "lamina::sum", [&](SharedArguments& /*shared*/) {
    check_result<T>("lamina::sum", result);
    check_array("lamina::sum", "x", x);
  });
  sum_vectors<false>(label, exec, result, x, x, communicator);
}

template <class T, class Space>
void Sums<T, Space>::dot(const Space& exec, const Destination& result, const Vector& x,
                         const Vector& y, const Communicator& communicator) {
  static const std::string label = "lamina::reduce::dot";
  agree_on_sum(exec, communicator, "lamina::dot", [&](SharedArguments& /*shared*/) {
    require(y.extent[0] == x.extent[0], "lamina::dot", "y.extent(0)", y.extent[0],
            "must equal x.extent(0) = ", x.extent[0]);
    check_result<T>("lamina::dot", result);
    check_array("lamina::dot", "x", x);
    check_array("lamina::dot", "y", y);
  });
  sum_vectors<true>(label, exec, result, x, y, communicator);
}

template <class T, class Space>
void Sums<T, Space>::sum_columns(const Space& exec, const Destination& result,
                                 const Strided<const T, 2>& x, const Communicator& communicator) {
  static const std::string label = "lamina::reduce::sum_columns";
  const char* count_name = result.is_view ? "result.extent(0)" : "columns";
  constexpr const char* function = "lamina::sum_columns";
  agree_on_sum(exec, communicator, function, [&](SharedArguments& shared) {
    require(result.count >= 0 && result.count <= x.extent[1], function, count_name, result.count,
            "must be between 0 and x.extent(1) = ", x.extent[1]);
    check_result<T>(function, result);
    check_array(function, "x", x);
    // Totals of the first columns are stored while later ones are still being read.
    const Strided<const T, 2> columns{x.data, {x.extent[0], result.count}, x.stride};
    with_totals<T>(result, [&](const auto& totals) {
      require_apart(function, {{"result", totals}}, {{"x", columns}});
    });
    shared.add(count_name, result.count);
  });
  deliver_totals<accumulator_t<T>>(
      label, exec, result, communicator,
      [&](const auto& workspace, const auto& store, Index first) {
        const Index count = store.to.count;
        const Strided<const T, 2> part{
            x.data + first * x.stride[1], {x.extent[0], count}, x.stride};
        const auto launch = [&](const auto& terms) {
          launch_ordered_sums(label, exec, workspace, ceil_div(count, terms.group), x.extent[0],
                              terms, store);
        };
        if constexpr (!is_complex_v<T>) {
          // Molecular dynamics sums the six components of a virial at every step.
          constexpr int virial = 6;
          if (count == virial && is_dense<Space>(part.data, x.stride[1]) &&
              is_dense<Space>(part.data + x.stride[0], x.stride[1])) {
            return launch(ColumnTerms<Space, T, virial>{part});
          }
        }
        launch(ColumnTerms<Space, T>{part});
      });
}

LAMINA_CLASS(Sums, float);
LAMINA_CLASS(Sums, double);
LAMINA_CLASS(Sums, Kokkos::complex<float>);
LAMINA_CLASS(Sums, Kokkos::complex<double>);
LAMINA_CLASS(Sums, std::int32_t);
LAMINA_CLASS(Sums, std::uint32_t);
LAMINA_CLASS(Sums, std::uint64_t);

}  // namespace lamina::detail
