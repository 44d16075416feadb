#pragma once

// The two kinds of task: a pair of plan.hpp, and the four plaquettes of a plane.

#include <lamina/gauge/force.hpp>

#include "gauge/fields/staples.hpp"
#include "gauge/force/sweep.hpp"

namespace lamina::gauge::detail {

/// Lines of unitary links are unitary, so two of their rows are multiplied and the third rebuilt.
template <class Real, class Space, Scheme TheScheme>
class PairWork {
  using V = Lanes<Real, Space>;
  using Inputs = ForceInputs<Real, Space>;
  static constexpr int rows = TheScheme == Scheme::non_unitary ? 3 : 2;
  using Link = Matrix<V, rows>;

 public:
  /// In an action one product gives the force on both ends.
  static constexpr bool sums_at_even_site = TheScheme == Scheme::action;
  static constexpr int registers = pair_registers<Real>(TheScheme);
  static constexpr int group_bits = 0;

  KOKKOS_FORCEINLINE_FUNCTION static void add(const ForceSums<Real, Space>& sums,
                                              const Inputs& inputs, const Position& position,
                                              const Task& task) {
    constexpr int weighted_sums = sums_at_even_site ? 1 : 2;
    Kokkos::Array<Matrix<V>, weighted_sums> lines{};
    Link line{};
    const Weights<Real>* weights = inputs.weights + task.first_line;
    TwoLinks links = inputs.program[task.first_links];
    for (std::uint32_t i = task.first_links; i < task.end_links; ++i) {
      const Link first = load(inputs, position, links.offsets[0]);
      const Link second = load(inputs, position, links.offsets[1]);
      const std::uint32_t flags = links.flags;
      const Weights<Real> weight = *weights;
      links = inputs.program[i + 1];

      const bool first_is_adjoint = (flags & TwoLinks::first_is_adjoint) != 0;
      line = (flags & TwoLinks::starts_line) != 0 ? first_factor(first, first_is_adjoint)
                                                  : times(line, complete(first), first_is_adjoint);
      line = times(line, complete(second), (flags & TwoLinks::second_is_adjoint) != 0);
      if ((flags & TwoLinks::ends_line) != 0) {
        const Matrix<V> whole = complete(line);
        LAMINA_UNROLL
        for (int end = 0; end < weighted_sums; ++end) {
          add_scaled(lines[end], weight.element[end], whole);
        }
        ++weights;
      }
    }

    const End first{complete(load(inputs, position, links.offsets[0])),
                    (links.flags & TwoLinks::first_is_adjoint) != 0};
    const End second{complete(load(inputs, position, links.offsets[1])),
                     (links.flags & TwoLinks::second_is_adjoint) != 0};
    const auto force = force_on_end(first, lines[0], second);
    sums.add(task.sums[0], 1, force);
    if constexpr (sums_at_even_site) {
      sums.add(task.sums[1], -1, force);
    } else {
      sums.add(task.sums[1], 1, force_on_end(second, adjoint(lines[1]), first));
    }
  }

 private:
  struct End {
    Matrix<V> link;
    bool is_adjoint;
  };

  KOKKOS_FORCEINLINE_FUNCTION static Link load(const Inputs& inputs, const Position& position,
                                               const Position& offsets) {
    return inputs.links.template rows<V, rows>(inputs.navigation.address_at(position, offsets));
  }

  /// The force of the loops U_own · lines · U_other† on their first link.
  KOKKOS_FORCEINLINE_FUNCTION static AntiHermitian<V> force_on_end(const End& own,
                                                                   const Matrix<V>& lines,
                                                                   const End& other) {
    const Matrix<V> rest = times(lines, other.link, !other.is_adjoint);
    if (!own.is_adjoint) return traceless_antihermitian(own.link * rest);
    return traceless_antihermitian(sums_at_even_site ? adjoint(own.link) * rest
                                                     : own.link * adjoint(rest));
  }
};

/// For actions of plaquettes alone, whose pairs are too short to repay reading a program.
template <class Real, class Space>
class PlaneWork {
  using V = Lanes<Real, Space>;
  using Inputs = ForceInputs<Real, Space>;

 public:
  static constexpr bool sums_at_even_site = true;
  static constexpr int registers = plane_registers<Real>;
  /// Its tasks are short, so a GPU gains when two rows of sites share their links in one team.
  static constexpr int group_bits = Tuning<Space>::is_device ? 1 : 0;

  KOKKOS_FORCEINLINE_FUNCTION static void add(const ForceSums<Real, Space>& sums,
                                              const Inputs& inputs, const Position& position,
                                              const Task& task) {
    const LinkAddress here = address_of(position);
    const Axis mu = inputs.navigation.axis_at(position, task.sums[0] % 8);
    const Axis nu = inputs.navigation.axis_at(position, task.sums[1] % 8);
    const Real weight = inputs.weights[task.first_line].element[0];
    // The link of a step along `axis` from `from`, which has not moved along that axis.
    const auto link = [&inputs](const LinkAddress& from, const Axis& axis, bool is_back) {
      return inputs.links.template rows<V>(is_back ? axis.behind(from) : from, axis.index);
    };

    LAMINA_UNROLL
    for (int nu_back = 0; nu_back < 2; ++nu_back) {
      const Matrix<V> last = complete(link(here, nu, nu_back));
      LAMINA_UNROLL
      for (int mu_back = 0; mu_back < 2; ++mu_back) {
        auto loop = first_factor(link(here, mu, mu_back), mu_back);
        loop = times(loop, complete(link(mu.moved(here, mu_back), nu, nu_back)), nu_back);
        loop = times(loop, complete(link(nu.moved(here, nu_back), mu, mu_back)), !mu_back);
        const auto force = traceless_antihermitian(complete(times(loop, last, !nu_back)));
        sums.add(sum_of_step(task.sums[0], mu_back), weight, force);
        sums.add(sum_of_step(task.sums[1], nu_back), -weight, force);
      }
    }
  }

 private:
  /// From the sum of a forward step to that of the opposite one, 7 - step, in the same copy.
  KOKKOS_FORCEINLINE_FUNCTION static int sum_of_step(int forward_sum, bool is_back) {
    constexpr int step_bits = 0b111;
    return is_back ? forward_sum ^ step_bits : forward_sum;
  }
};

}  // namespace lamina::gauge::detail
