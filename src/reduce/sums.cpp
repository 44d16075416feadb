#include <lamina/reduce/detail/sums.hpp>

#include <lamina/core/error.hpp>

#include "core/agreement.hpp"
#include "core/allocated.hpp"
#include "core/overlap.hpp"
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

/// Totals of the first columns are stored while later ones are still being read.
template <class T>
void require_apart_from_columns(const Destination& result, const Strided<const T, 2>& x) {
  const Strided<const T, 2> columns{x.data, {x.extent[0], result.count}, x.stride};
  const auto check = [&]<class Total>(Total* totals) {
    require_apart("lamina::sum_columns",
                  {{"result", Strided<Total, 1>{totals, {result.count}, {result.stride}}}},
                  {{"x", columns}});
  };
  using Sum = accumulator_t<T>;
  if (result.is_narrow) return check(static_cast<narrow_t<Sum>*>(result.data));
  check(static_cast<Sum*>(result.data));
}

}  // namespace

template <class Space, class T>
void Sums<Space, T>::sum(const Space& exec, const Destination& result, const Vector& x,
                         const Communicator& communicator) {
  static const std::string label = "lamina::reduce::sum";
  communicator.agree([&] {
    require_allocated("lamina::sum", "result", result.data);
    require_allocated("lamina::sum", "x", x);
  });
  sum_vectors<false>(label, exec, result, x, x, communicator);
}

template <class Space, class T>
void Sums<Space, T>::dot(const Space& exec, const Destination& result, const Vector& x,
                         const Vector& y, const Communicator& communicator) {
  static const std::string label = "lamina::reduce::dot";
  communicator.agree([&] {
    require(y.extent[0] == x.extent[0], "lamina::dot", "y.extent(0)", y.extent[0],
            "must equal x.extent(0) = ", x.extent[0]);
    require_allocated("lamina::dot", "result", result.data);
    require_allocated("lamina::dot", "x", x);
    require_allocated("lamina::dot", "y", y);
  });
  sum_vectors<true>(label, exec, result, x, y, communicator);
}

template <class Space, class T>
void Sums<Space, T>::sum_columns(const Space& exec, const Destination& result,
                                 const Strided<const T, 2>& x, const Communicator& communicator) {
  static const std::string label = "lamina::reduce::sum_columns";
  const char* count_name = result.is_view ? "result.extent(0)" : "columns";
  communicator.agree([&] {
    require(result.count >= 0 && result.count <= x.extent[1], "lamina::sum_columns", count_name,
            result.count, "must be between 0 and x.extent(1) = ", x.extent[1]);
    if (result.count > 0) require_allocated("lamina::sum_columns", "result", result.data);
    require_allocated("lamina::sum_columns", "x", x);
    if (result.is_view) require_apart_from_columns(result, x);
  });
  require_same(communicator, "lamina::sum_columns", Setting{count_name, result.count});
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

#define LAMINA_INSTANTIATE(Space)                       \
  template struct Sums<Space, float>;                   \
  template struct Sums<Space, double>;                  \
  template struct Sums<Space, Kokkos::complex<float>>;  \
  template struct Sums<Space, Kokkos::complex<double>>; \
  template struct Sums<Space, std::int32_t>;            \
  template struct Sums<Space, std::uint32_t>;           \
  template struct Sums<Space, std::uint64_t>;
LAMINA_FOR_EACH_SPACE(LAMINA_INSTANTIATE)
#undef LAMINA_INSTANTIATE

}  // namespace lamina::detail
