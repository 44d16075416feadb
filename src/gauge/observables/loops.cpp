// Plaquettes, rectangles and the value of any action are weighted sums of loop traces.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

#include <lamina/gauge/observables.hpp>

#include "core/agreement.hpp"
#include "gauge/checks.hpp"
#include "gauge/instantiate.hpp"
#include "gauge/link_field.hpp"
#include "gauge/observables/site_sum.hpp"
#include "gauge/steps.hpp"

namespace lamina::gauge {
namespace detail {

/// As many loops as fit in a kernel's arguments, so that a call allocates nothing on the device.
struct LoopBatch {
  static constexpr int max_loops = 48;

  int loops = 0;
  Kokkos::Array<int, max_loops + 1> begin{};
  Kokkos::Array<SumPair, max_loops> weights{};
  Kokkos::Array<std::uint8_t, max_steps> steps{};

  bool try_to_add(const Steps& loop, const SumPair& weight) {
    const int end = begin[loops] + static_cast<int>(loop.size());
    if (loops == max_loops || end > max_steps) return false;
    std::ranges::copy(loop, steps.data() + begin[loops]);
    weights[loops] = weight;
    begin[++loops] = end;
    return true;
  }
};

/// Σ weight · (3 − Re Tr W): near a smooth field the terms are small, and so is their rounding.
/// A loop is walked from both ends to its middle. With unitary links two rows of each half suffice.
template <class Real, class Space, int Rows>
struct LoopDeficits {
  using V = Lanes<Real, Space>;
  Block block;
  LinkAccess<Real, Space> links;
  LoopBatch batch;

  KOKKOS_FORCEINLINE_FUNCTION TermPair<V> operator()(const Site& start) const {
    auto reader = links;
    if constexpr (Rows == 2) reader.bottom.data = nullptr;  // known here, it leaves no branch
    TermPair<V> sums{};
    for (int loop = 0; loop < batch.loops; ++loop) {
      int first = batch.begin[loop];
      int last = batch.begin[loop + 1] - 1;
      Site out = start;
      Site back = start;
      auto outward = top_rows<Rows>(reader.template walk<V>(block, out, batch.steps[first]));
      auto backward =
          top_rows<Rows>(reader.template walk<V>(block, back, opposite(batch.steps[last])));
      while (++first < --last) {
        const auto out_factor = reader.template walk<V>(block, out, batch.steps[first]);
        const auto back_factor = reader.template walk<V>(block, back, opposite(batch.steps[last]));
        outward = outward * out_factor;
        backward = backward * back_factor;
      }
      const V deficit = 3 - real_overlap(complete(outward), complete(backward));
      sums.add(0, deficit, batch.weights[loop][0]);
      sums.add(1, deficit, batch.weights[loop][1]);
    }
    return sums;
  }
};

/// The same sums for the plaquettes of unitary links, which share their loads and need only two
/// rows of each product.
template <class Real, class Space>
struct PlaquetteDeficits {
  using V = Lanes<Real, Space>;
  Block block;
  LinkAccess<Real, Space> links;
  /// At 4 μ + ν, for μ < ν.
  Kokkos::Array<SumPair, 12> weights{};

  bool try_to_add(const Steps& loop, const SumPair& weight) {
    // A closed loop that starts a, b, −a ends with −b.
    if (loop.size() != 4 || axis_of(loop[0]) == axis_of(loop[1]) || loop[2] != opposite(loop[0])) {
      return false;
    }
    const auto [mu, nu] = std::minmax({axis_of(loop[0]), axis_of(loop[1])});
    weights[4 * mu + nu] = plus(weights[4 * mu + nu], weight);
    return true;
  }

  KOKKOS_FORCEINLINE_FUNCTION TermPair<V> operator()(const Site& site) const {
    Kokkos::Array<Matrix<V, 2>, 4> own;
    LAMINA_UNROLL
    for (int mu = 0; mu < 4; ++mu) own[mu] = links.template load_two_rows<V>(site, mu);
    TermPair<V> sums{};
    LAMINA_UNROLL
    for (int plane = 0; plane < 12; ++plane) {
      const int mu = plane / 4;
      const int nu = plane % 4;
      if (mu >= nu) continue;
      const V deficit =
          3 - real_overlap(corner(own[mu], site, mu, nu), corner(own[nu], site, nu, mu));
      sums.add(0, deficit, weights[plane][0]);
      sums.add(1, deficit, weights[plane][1]);
    }
    return sums;
  }

  /// U_a(x) U_b(x + a).
  KOKKOS_FORCEINLINE_FUNCTION Matrix<V> corner(const Matrix<V, 2>& first, const Site& site, int a,
                                               int b) const {
    return complete(first * complete(links.template load_two_rows<V>(block.neighbour(site, a), b)));
  }
};

/// How far from its first site a loop reads links.
inline int reach_of(const Loop& loop) {
  Displacement position{};
  int reach = 1;
  for (const int step : loop.steps) {
    advance(position, step);
    reach = std::max(reach, std::abs(position[axis_of(step)]));
  }
  return reach;
}

inline int spatial_links_of(const Loop& loop) {
  return static_cast<int>(
      std::ranges::count_if(loop.steps, [](int step) { return axis_of(step) != 3; }));
}

/// Σ_sites Σ_loops weigh(loop) · (1 − Re Tr W / 3), for a pair of weights.
template <class Real, class Space, class Weigh>
SumPair loop_deficits(const char* label, const Space& exec, const Links<Real, Space>& links,
                      std::span<const Loop> loops, const Weigh& weigh) {
  int reach = 1;
  for (const Loop& loop : loops) reach = std::max(reach, reach_of(loop));
  check_links(label, links);
  auto& field = links.field();
  const auto reader = field.reader_with_halo(exec, reach);
  SumPair total{};
  const auto add = [&](const auto& term) {
    total = plus(total, sum_over_sites<Lanes<Real, Space>>(label, exec, field.block, term,
                                                           links.lattice().communicator()));
  };
  PlaquetteDeficits<Real, Space> squares{field.block, reader};
  bool has_squares = false;
  LoopBatch others;
  const auto add_others = [&] {
    if (field.is_unitary) {
      add(LoopDeficits<Real, Space, 2>{field.block, reader, others});
    } else {
      add(LoopDeficits<Real, Space, 3>{field.block, reader, others});
    }
    others = {};
  };
  for (const Loop& loop : loops) {
    if (field.is_unitary && squares.try_to_add(loop.steps, weigh(loop))) {
      has_squares = true;
    } else if (!loop.steps.empty() && !others.try_to_add(loop.steps, weigh(loop))) {
      add_others();
      others.try_to_add(loop.steps, weigh(loop));
    }
  }
  if (has_squares) add(squares);
  if (others.loops > 0) add_others();
  return {total[0] / 3, total[1] / 3};
}

}  // namespace detail

template <class Real, class Space>
Plaquettes plaquettes(const Space& exec, const Links<Real, Space>& links) {
  static const Action planes = wilson();
  const auto sums = detail::loop_deficits(
      "lamina::gauge::plaquettes", exec, links, planes.loops(), [](const Loop& loop) {
        return detail::spatial_links_of(loop) == 4 ? detail::SumPair{1, 0} : detail::SumPair{0, 1};
      });
  const auto count = static_cast<double>(3 * links.lattice().volume());
  return {1 - sums[0] / count, 1 - sums[1] / count};
}

template <class Real, class Space>
double rectangle(const Space& exec, const Links<Real, Space>& links) {
  static const Action rectangles = improved_action(0, 1);
  const auto sums = detail::loop_deficits("lamina::gauge::rectangle", exec, links,
                                          rectangles.loops(), [](const Loop& /*loop*/) {
                                            return detail::SumPair{1, 0};
                                          });
  return 1 - sums[0] / static_cast<double>(12 * links.lattice().volume());
}

template <class Real, class Space>
double action_value(const Space& exec, const Links<Real, Space>& links, const Action& action,
                    double beta) {
  constexpr const char* function = "lamina::gauge::action_value";
  const Communicator& ranks = links.lattice().communicator();
  ranks.agree(
      [&] { detail::require(std::isfinite(beta), function, "beta", beta, "must be finite"); });
  detail::Digest loops;
  for (const Loop& loop : action.loops()) loops.add(loop.steps).add(loop.coefficient);
  require_same(ranks, function, detail::Setting{"action", loops}, detail::Setting{"beta", beta});
  const auto weigh = [&](const Loop& loop) {
    const double factor = std::pow(links.anisotropy(), -detail::spatial_links_of(loop));
    return detail::SumPair{loop.coefficient * factor, 0};
  };
  double of_unit_links = 0;
  for (const Loop& loop : action.loops()) of_unit_links += loop.coefficient - weigh(loop)[0];
  return beta * (detail::loop_deficits(function, exec, links, action.loops(), weigh)[0] +
                 of_unit_links * static_cast<double>(links.lattice().volume()));
}

#define LAMINA_INSTANCE(Real, Space)                                       \
  template Plaquettes plaquettes(const Space&, const Links<Real, Space>&); \
  template double rectangle(const Space&, const Links<Real, Space>&);      \
  template double action_value(const Space&, const Links<Real, Space>&, const Action&, double);
LAMINA_GAUGE_INSTANCES
#undef LAMINA_INSTANCE

}  // namespace lamina::gauge
