#include <array>
#include <optional>

#include <lamina/gauge/observables.hpp>

#include "core/instantiate.hpp"
#include "core/ranks/agreement.hpp"
#include "core/ranks/exchange.hpp"
#include "gauge/fields/checks.hpp"
#include "gauge/fields/link_field.hpp"
#include "gauge/observables/site_sum.hpp"

namespace lamina::gauge {
namespace detail {

/// The lines that cross this rank's block along an axis, one from each site of its first slice.
template <class Real, class Space>
struct PolyakovLines {
  Block slice;
  LinkAccess<Real, Space> links;
  int axis;
  int length;
  /// Each line's product over the blocks that follow, where known.
  const Matrix<double>* rest;

  KOKKOS_FORCEINLINE_FUNCTION Matrix<double> product(Index line) const {
    const Site first = slice.site(line);
    Matrix<double> result = identity<double>();
    for (int i = 0; i < length; ++i) {
      Site site;
      LAMINA_UNROLL
      for (int k = 0; k < 4; ++k) site[k] = k == axis ? i : first[k];
      const Matrix<Real> link = links.load(site, axis);
      Matrix<double> factor;
      LAMINA_UNROLL
      for (int k = 0; k < 18; ++k) factor.reals[k] = link.reals[k];
      result = result * factor;
    }
    return rest == nullptr ? result : result * rest[line];
  }

  KOKKOS_FORCEINLINE_FUNCTION SumPair operator()(Index line) const {
    const Matrix<double> m = product(line);
    return {real_trace(m), m.im(0, 0) + m.im(1, 1) + m.im(2, 2)};
  }
};

template <class Real, class Space>
struct StoreLines {
  Matrix<double>* products;
  PolyakovLines<Real, Space> lines;

  KOKKOS_FUNCTION void operator()(Index line) const { products[line] = lines.product(line); }
};

inline Index line_bytes(const Block& block, int axis) {
  return block.volume() / block.extent[axis] * static_cast<Index>(sizeof(Matrix<double>));
}

/// The products travel down the axis, each rank putting its own part in front.
template <class Real, class Space>
SumPair traces_across_ranks(const char* label, const Space& exec, PolyakovLines<Real, Space> lines,
                            const Decomposition<4>& ranks, Exchange<Space>& exchange) {
  const Index bytes = line_bytes(lines.slice, lines.axis);
  const int position = ranks.position()[lines.axis];
  if (position + 1 < ranks.grid()[lines.axis]) {
    exchange.start(exec, {}, std::array{Transfer{ranks.neighbour(lines.axis, 1), 0, 0, bytes}});
    exchange.finish();
    lines.rest = exchange.template receive_buffer<Matrix<double>>();
  }
  if (position == 0) return ordered_sum(label, exec, lines.slice.volume(), lines);
  for_each(label, exec, lines.slice.volume(),
           StoreLines<Real, Space>{exchange.template send_buffer<Matrix<double>>(), lines});
  exchange.start(exec, std::array{Transfer{ranks.neighbour(lines.axis, -1), 0, 0, bytes}}, {});
  exchange.finish();
  return {};
}

}  // namespace detail

template <class Real, class Space>
Kokkos::complex<double> polyakov_loop(const Space& exec, const Links<Real, Space>& links,
                                      int axis) {
  constexpr const char* function = "lamina::gauge::polyakov_loop";
  std::optional<detail::Exchange<Space>> exchange;
  const auto check = [&](auto& field, detail::SharedArguments& shared) {
    detail::require(axis >= 0 && axis < 4, function, "axis", axis, "must be 0, 1, 2 or 3");
    shared.add("axis", axis);
    if (field.lattice.decomposition().grid()[axis] == 1) return;
    const Index bytes = detail::line_bytes(field.block, axis);
    exchange.emplace(function, exec, field.lattice.communicator(), bytes, bytes);
  };
  const auto sums = detail::observe(function, exec, links, check, [&](auto& field) {
    detail::PolyakovLines<Real, Space> lines{field.block, field.reader(), axis,
                                             field.block.extent[axis], nullptr};
    lines.slice.extent[axis] = 1;
    return exchange ? detail::traces_across_ranks(function, exec, lines,
                                                  field.lattice.decomposition(), *exchange)
                    : detail::ordered_sum(function, exec, lines.slice.volume(), lines);
  });
  const Lattice& lattice = links.lattice();
  const double count = 3 * static_cast<double>(lattice.volume()) / lattice.extents()[axis];
  return {sums[0] / count, sums[1] / count};
}

LAMINA_FUNCTION_OF_REALS(polyakov_loop);

}  // namespace lamina::gauge
