#pragma once

// The two kinds of task: a pair of plan.hpp, and the four plaquettes of a plane.

#include <lamina/gauge/force.hpp>

#include "gauge/force/sweep.hpp"

namespace lamina::gauge::detail {

template <class V, int Rows>
KOKKOS_FORCEINLINE_FUNCTION Matrix<V, Rows> times(const Matrix<V, Rows>& left,
                                                  const Matrix<V>& link, bool is_adjoint) {
  if (is_adjoint) return left * adjoint(link);
  return left * link;
}

template <class V, int Rows>
KOKKOS_FORCEINLINE_FUNCTION Matrix<V, Rows> first_factor(const Matrix<V, Rows>& link,
                                                         bool is_adjoint) {
  if (is_adjoint) return top_rows<Rows>(adjoint(complete(link)));
  return link;
}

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
    Position at;
    LAMINA_UNROLL
    for (int axis = 0; axis < 4; ++axis) {
      at[axis] = Inputs::moved(position[axis], offsets[axis], inputs.periods[axis]);
    }
    const LinkAddress address{at[1] + at[2] + at[3], at[0]};
    Link link;
    inputs.links.top.load(link.reals.data(), address);
    if constexpr (rows == 3) inputs.links.bottom.load(link.reals.data() + 12, address);
    return link;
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

  KOKKOS_FORCEINLINE_FUNCTION static void add(const ForceSums<Real, Space>& sums,
                                              const Inputs& inputs, const Position& position,
                                              const Task& task) {
    const LinkAddress here{position[1] + position[2] + position[3], position[0]};
    const Axis mu = axis_at(inputs, position, task.sums[0] % 8);
    const Axis nu = axis_at(inputs, position, task.sums[1] % 8);
    const Real weight = inputs.weights[task.first_line].element[0];
    // The link of a step along `axis` from `from`, which has not moved along that axis.
    const auto link = [&inputs](const LinkAddress& from, const Axis& axis, bool is_back) {
      Matrix<V, 2> stored;
      inputs.links.top.load(stored.reals.data(),
                            (is_back ? shifted(from, axis, true) : from).of_direction(axis.index));
      return stored;
    };

    LAMINA_UNROLL
    for (int nu_back = 0; nu_back < 2; ++nu_back) {
      const Matrix<V> last = complete(link(here, nu, nu_back));
      LAMINA_UNROLL
      for (int mu_back = 0; mu_back < 2; ++mu_back) {
        auto loop = first_factor(link(here, mu, mu_back), mu_back);
        loop = times(loop, complete(link(shifted(here, mu, mu_back), nu, nu_back)), nu_back);
        loop = times(loop, complete(link(shifted(here, nu, nu_back), mu, mu_back)), !mu_back);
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

  /// What a step forward and a step back from the even site add to a LinkAddress.
  struct Axis {
    int index;
    LinkAddress forward;
    LinkAddress backward;
  };

  KOKKOS_FORCEINLINE_FUNCTION static Axis axis_at(const Inputs& inputs, const Position& position,
                                                  int index) {
    const std::uint32_t from = index < 2 ? (index == 0 ? position[0] : position[1])
                                         : (index == 2 ? position[2] : position[3]);
    const std::uint32_t stride = inputs.strides[index];
    const std::uint32_t period = inputs.periods[index];
    const std::uint32_t forward = Inputs::moved(from, stride, period) - from;
    const std::uint32_t backward = Inputs::moved(from, period - stride, period) - from;
    return index == 0 ? Axis{index, {0, forward}, {0, backward}}
                      : Axis{index, {forward, 0}, {backward, 0}};
  }

  KOKKOS_FORCEINLINE_FUNCTION static LinkAddress shifted(const LinkAddress& from, const Axis& axis,
                                                         bool is_back) {
    const LinkAddress step = is_back ? axis.backward : axis.forward;
    return {from.row + step.row, from.x + step.x};
  }
};

}  // namespace lamina::gauge::detail
