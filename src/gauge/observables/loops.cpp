// Plaquettes, rectangles and the value of any action are weighted sums of loop traces.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

#include <lamina/gauge/observables.hpp>

#include "core/instantiate.hpp"
#include "core/ranks/agreement.hpp"
#include "gauge/fields/checks.hpp"
#include "gauge/fields/link_field.hpp"
#include "gauge/observables/local_sums.hpp"
#include "gauge/observables/site_sum.hpp"
#include "gauge/observables/standard_loops.hpp"
#include "gauge/paths/steps.hpp"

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

  KOKKOS_FORCEINLINE_FUNCTION SiteTerms<V> operator()(const Site& start) const {
    auto reader = links;
    if constexpr (Rows == 2) reader.bottom.data = nullptr;  // known here, it leaves no branch
    SiteTerms<V> sums{};
    for (int loop = 0; loop < batch.loops; ++loop) {
      int first = batch.begin[loop];
      int last = batch.begin[loop + 1] - 1;
      Site out = start;
      Site back = start;
      auto outward = top_rows<Rows>(reader.template take_step<V>(block, out, batch.steps[first]));
      auto backward =
          top_rows<Rows>(reader.template take_step<V>(block, back, opposite(batch.steps[last])));
      while (++first < --last) {
        const auto out_factor = reader.template take_step<V>(block, out, batch.steps[first]);
        const auto back_factor =
            reader.template take_step<V>(block, back, opposite(batch.steps[last]));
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

inline int halo_depth_of(std::span<const Loop> loops) {
  int depth = 1;
  for (const Loop& loop : loops) depth = std::max(depth, std::ranges::max(reach_of(loop.steps)));
  return depth;
}

template <class Real, class Space>
void prepare_loop_sums(const Space& exec, LinkField<Real, Space>& links,
                       std::span<const Loop> loops) {
  links.prepare_halo(exec, halo_depth_of(loops));
  Workspace<Space>::prepare(exec);
}

/// Σ_sites Σ_loops weigh(loop) · (1 − Re Tr W / 3) on this rank, for a pair of weights.
template <class Real, class Space, class Weigh>
SumPair loop_deficits(const char* label, const Space& exec, LinkField<Real, Space>& field,
                      std::span<const Loop> loops, const Weigh& weigh) {
  const auto reader = field.reader_with_halo(exec, halo_depth_of(loops));
  SumPair total{};
  const auto add = [&](const auto& term) {
    total = plus(total, sum_over_sites<Lanes<Real, Space>>(label, exec, field.block, term));
  };
  PlaquetteDeficits<Real, Space> squares{reader};
  RectangleDeficits<Real, Space> rectangles{reader};
  TwistedDeficits<Real, Space> twisted{reader};
  LoopBatch others;
  const auto add_others = [&] {
    if (field.is_unitary()) {
      add(LoopDeficits<Real, Space, 2>{field.block, reader, others});
    } else {
      add(LoopDeficits<Real, Space, 3>{field.block, reader, others});
    }
    others = {};
  };
  for (const Loop& loop : loops) {
    const auto takes = [&](auto& kernel) { return kernel.try_to_add(loop.steps, weigh(loop)); };
    if (field.is_unitary() && (takes(squares) || takes(rectangles) || takes(twisted))) continue;
    if (!loop.steps.empty() && !others.try_to_add(loop.steps, weigh(loop))) {
      add_others();
      others.try_to_add(loop.steps, weigh(loop));
    }
  }
  rectangles.squares = squares.weights;
  if (rectangles.weights.is_used) {
    add(rectangles);
  } else if (squares.weights.is_used) {
    add(squares);
  }
  if (twisted.weights.is_used) add(twisted);
  if (others.loops > 0) add_others();
  return {total[0] / 3, total[1] / 3};
}

template <class Real, class Space>
double local_action(const Space& exec, LinkField<Real, Space>& links, const Action& action) {
  const auto weigh = [&](const Loop& loop) {
    return SumPair{loop.coefficient *
                       std::pow(links.anisotropy, anisotropy_power(loop.steps, Weighing::action)),
                   0};
  };
  return loop_deficits("lamina::gauge::action_value", exec, links, action.loops(), weigh)[0];
}

template <class Real, class Space>
SumPair local_plaquette_deficits(const Space& exec, LinkField<Real, Space>& links) {
  static const Action planes = wilson();
  return loop_deficits(
      "lamina::gauge::plaquettes", exec, links, planes.loops(), [](const Loop& loop) {
        return std::ranges::all_of(loop.steps, is_spatial) ? SumPair{1, 0} : SumPair{0, 1};
      });
}

}  // namespace detail

template <class Real, class Space>
Plaquettes plaquettes(const Space& exec, const Links<Real, Space>& links) {
  const auto sums = detail::observe(
      "lamina::gauge::plaquettes", exec, links,
      [&](auto& field, auto& /*shared*/) { detail::prepare_loop_sums(exec, field); },
      [&](auto& field) { return detail::local_plaquette_deficits(exec, field); });
  const auto count = static_cast<double>(3 * links.lattice().volume());
  return {1 - sums[0] / count, 1 - sums[1] / count};
}

template <class Real, class Space>
double rectangle(const Space& exec, const Links<Real, Space>& links) {
  constexpr const char* function = "lamina::gauge::rectangle";
  static const Action rectangles = improved_action(0, 1);
  const auto unweighed = [](const Loop& /*loop*/) { return detail::SumPair{1, 0}; };
  const auto sums = detail::observe(
      function, exec, links,
      [&](auto& field, auto& /*shared*/) {
        detail::prepare_loop_sums(exec, field, rectangles.loops());
      },
      [&](auto& field) {
        return detail::loop_deficits(function, exec, field, rectangles.loops(), unweighed);
      });
  return 1 - sums[0] / static_cast<double>(12 * links.lattice().volume());
}

template <class Real, class Space>
double action_value(const Space& exec, const Links<Real, Space>& links, const Action& action,
                    double beta) {
  constexpr const char* function = "lamina::gauge::action_value";
  const auto check = [&](auto& field, detail::SharedArguments& shared) {
    detail::require(std::isfinite(beta), function, "beta", beta, "must be finite");
    detail::prepare_loop_sums(exec, field, action.loops());
    shared.add_digest("action", [&](detail::Digest& digest) {
      for (const Loop& loop : action.loops()) digest.add(loop.steps).add(loop.coefficient);
    });
    shared.add("beta", beta);
  };
  return beta * detail::observe(function, exec, links, check, [&](auto& field) {
           return detail::SumPair{detail::local_action(exec, field, action), 0};
         })[0];
}

LAMINA_FUNCTION_OF_REALS(plaquettes);
LAMINA_FUNCTION_OF_REALS(rectangle);
LAMINA_FUNCTION_OF_REALS(action_value);
LAMINA_FUNCTION_OF_REALS(detail::prepare_loop_sums);
LAMINA_FUNCTION_OF_REALS(detail::local_action);
LAMINA_FUNCTION_OF_REALS(detail::local_plaquette_deficits);

}  // namespace lamina::gauge
