#pragma once

#include <algorithm>
#include <type_traits>
#include <vector>

#include <lamina/core/communicator.hpp>
#include <lamina/reduce/detail/sums.hpp>

// The order of addition depends on the length alone, so a result has the same bits on every
// backend and for any thread count, alignment or stride. A call that returns its result waits for
// `exec`; one that writes a View does not, unless it is given several ranks to sum over.
namespace lamina {

/// The type in which elements of type T are summed: double, complex double, 64 bits or FixedPoint.
template <class T>
using sum_t = typename detail::Element<std::remove_cv_t<T>>::Sum;

/// Σ x_i, as a sum_t, for a rank-1 View. Waits for `exec`.
template <class Space, class X>
[[nodiscard]] auto sum(const Space& exec, const X& x, const Communicator& communicator = {}) {
  using T = detail::element_t<X>;
  sum_t<T> total{};
  detail::SumsOf<Space, X>::sum(exec, detail::to_host(&total), detail::summands<Space, T, 1>(x),
                                communicator);
  return total;
}

/// Overwrites the rank-0 View `result`.
template <class Space, class Result, class X>
requires(!std::is_same_v<X, Communicator>) void sum(const Space& exec, const Result& result,
                                                    const X& x,
                                                    const Communicator& communicator = {}) {
  using T = detail::element_t<X>;
  detail::SumsOf<Space, X>::sum(exec, detail::to_view<Space, T, 0>(result),
                                detail::summands<Space, T, 1>(x), communicator);
}

/// Σ conj(x_i) y_i.
template <class Space, class X, class Y>
[[nodiscard]] auto dot(const Space& exec, const X& x, const Y& y,
                       const Communicator& communicator = {}) {
  sum_t<detail::element_t<X>> total{};
  detail::dot_into(exec, detail::to_host(&total), x, y, communicator);
  return total;
}

/// Overwrites the rank-0 View `result`.
template <class Space, class Result, class X, class Y>
requires(!std::is_same_v<Y, Communicator>) void dot(const Space& exec, const Result& result,
                                                    const X& x, const Y& y,
                                                    const Communicator& communicator = {}) {
  detail::dot_into(exec, detail::to_view<Space, detail::element_t<X>, 0>(result), x, y,
                   communicator);
}

/// Σ_i x(i, c) for each of the first `columns` columns. The others are never read.
template <class Space, class X>
[[nodiscard]] auto sum_columns(const Space& exec, const X& x, Index columns,
                               const Communicator& communicator = {}) {
  using T = detail::element_t<X>;
  const auto array = detail::summands<Space, T, 2>(x);
  // A count out of range is refused by the call below, and must not be allocated first.
  std::vector<sum_t<T>> totals(std::clamp<Index>(columns, 0, array.extent[1]));
  detail::SumsOf<Space, X>::sum_columns(exec, detail::to_host(totals.data(), columns), array,
                                        communicator);
  return totals;
}

/// Overwrites the rank-1 View `result` with the sums of the first result.extent(0) columns.
template <class Space, class Result, class X>
requires(!std::is_integral_v<X>) void sum_columns(const Space& exec, const Result& result,
                                                  const X& x,
                                                  const Communicator& communicator = {}) {
  using T = detail::element_t<X>;
  detail::SumsOf<Space, X>::sum_columns(exec, detail::to_view<Space, T, 1>(result),
                                        detail::summands<Space, T, 2>(x), communicator);
}

}  // namespace lamina
