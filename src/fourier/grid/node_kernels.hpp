// The passes over all nodes before and after spreading.
#pragma once

#include <string>

#include "fourier/grid/spread.hpp"

namespace lamina::fourier::detail {

using SumPair = Wide<std::uint64_t, 2>;

struct ClearSums {
  static constexpr const char* label = "lamina::fourier::clear_grid";

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index first, Index end) const {
    for (Index node = first; node < end; node += 2) store_wide(sums.lower + node, SumPair{});
    if (census == nullptr || !census->is_crowded) return;
    for (Index node = first; node < end; node += 2) store_wide(sums.upper + node, SumPair{});
  }

  NodeSums sums;
  const Census* census;
};

template <class Real>
struct RoundSums {
  static constexpr const char* label = "lamina::fourier::round_grid";

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index first, Index end) const {
    if (sizeof(Real) == 8 && census->is_crowded) {
      for (Index node = first; node < end; ++node) {
        // How the sum is divided depends on the chunks, so the carry moves up before any rounding.
        const auto upper = static_cast<std::int64_t>(sums.upper[node] + (sums.lower[node] >> 32));
        const auto rounded = static_cast<Real>(0x1p32 * static_cast<double>(upper) +
                                               static_cast<std::uint32_t>(sums.lower[node]));
        memcpy(nodes + node, &rounded, sizeof(Real));
      }
      return;
    }
    for (Index node = first; node < end; node += 2) {
      const SumPair pair = load_wide<2>(sums.lower + node);
      store_wide(nodes + node,
                 Wide<Real, 2>{{static_cast<Real>(static_cast<std::int64_t>(pair.element[0])),
                                static_cast<Real>(static_cast<std::int64_t>(pair.element[1]))}});
    }
  }

  Real* nodes;
  NodeSums sums;
  const Census* census;
};

template <class Body, int Length>
struct InRuns {
  KOKKOS_FUNCTION void operator()(Index run) const {
    body(run * Length, Length == 2 ? run * Length + 2 : Kokkos::min(count, run * Length + Length));
  }

  Body body;
  Index count;
};

/// Calls body(first, end) for runs of whole pairs that cover `count` nodes.
template <class Space, class Body>
void for_each_pair(const Space& exec, Index count, const Body& body) {
  static const std::string label = Body::label;
  constexpr int length = Backend<Space>::is_device ? 2 : 4096;
  for_each(label, exec, ceil_div(count, length), InRuns<Body, length>{body, count});
}

}  // namespace lamina::fourier::detail
