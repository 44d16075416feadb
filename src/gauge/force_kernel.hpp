#pragma once

// A team works on a tile of even sites. Its threads take the pairs of force_plan.hpp, and sum the
// forces on each site's eight links in scratch. Nothing but links is read from memory.

#include <lamina/gauge/force.hpp>

#include "gauge/access.hpp"
#include "gauge/force_program.hpp"
#include "gauge/force_tiles.hpp"

namespace lamina::gauge::detail {

template <class Real>
using Weights = Wide<Real, 2>;

template <class Real, class Space>
struct ForceArguments {
  Block block;
  LinkAccess<Real, Space> links;
  MomentumAccess<Real, Space> momenta;
  const TwoLinks* program;
  const Weights<Real>* weights;
  const Task* tasks;
  Schedule schedule;
  Tiles tiles;
  Position strides;
  Position periods;
  Real eb3;
  Part part;
};

/// One even site's sums in scratch. They are traceless, so 8 reals hold each.
template <class V, int Chunk>
struct ForceSums {
  using Piece = Wide<V, Chunk>;
  static constexpr int pieces = 8 / Chunk;

  Piece* first;
  int stride;

  KOKKOS_FORCEINLINE_FUNCTION void clear(int sum) const {
    LAMINA_UNROLL
    for (int i = 0; i < pieces; ++i) first[(sum * pieces + i) * stride] = Piece{};
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(int sum, Lane<V> sign, const AntiHermitian<V>& force) const {
    LAMINA_UNROLL
    for (int i = 0; i < pieces; ++i) {
      Piece piece = first[(sum * pieces + i) * stride];
      LAMINA_UNROLL
      for (int k = 0; k < Chunk; ++k) piece.element[k] += sign * force.reals[i * Chunk + k];
      first[(sum * pieces + i) * stride] = piece;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION AntiHermitian<V> total(int step, int copies) const {
    AntiHermitian<V> force{};
    for (int sum = step; sum < 8 * copies; sum += 8) {
      LAMINA_UNROLL
      for (int i = 0; i < pieces; ++i) {
        const Piece piece = first[(sum * pieces + i) * stride];
        LAMINA_UNROLL
        for (int k = 0; k < Chunk; ++k) force.reals[i * Chunk + k] += piece.element[k];
      }
    }
    force.reals[8] = -force.reals[6] - force.reals[7];
    return force;
  }
};

template <class Real, class Space, Scheme TheScheme>
struct ForceKernel : ForceArguments<Real, Space> {
  using V = Lanes<Real, Space>;
  using Sums = ForceSums<V, chunk_of<Real, Space>(8)>;
  static constexpr int rows = TheScheme == Scheme::non_unitary ? 3 : 2;
  static constexpr int weighted_sums = TheScheme == Scheme::action ? 1 : 2;
  using Link = Matrix<V, rows>;

  KOKKOS_FORCEINLINE_FUNCTION int scratch_pieces() const {
    return this->tiles.packs * this->schedule.copies * 8 * Sums::pieces;
  }

  KOKKOS_FUNCTION void operator()(const Team<Space>& team) const {
    const Schedule& schedule = this->schedule;
    const Site corner = this->tiles.corner(team.league_rank());
    if (!this->tiles.belongs_to(this->part, corner, this->block)) return;

    const int workers = this->tiles.workers;
    const int worker = this->tiles.worker_of(team.team_rank());
    const int pack = team.team_rank() - worker * this->tiles.packs;
    const Site site = this->tiles.even_site(corner, pack, width_v<V>, this->block);
    const unsigned steps = schedule.steps & steps_to_update(site, this->block);
    const Sums sums{team_scratch<typename Sums::Piece>(team, scratch_pieces()) + pack,
                    this->tiles.packs};

    Position position;
    LAMINA_UNROLL
    for (int axis = 0; axis < 4; ++axis)
      position[axis] = (site[axis] + this->links.box.halo[axis]) * this->strides[axis];

    for (int sum = worker; sum < 8 * schedule.copies; sum += workers) sums.clear(sum);
    for (int phase = 0; phase < schedule.phases; ++phase) {
      team.team_barrier();
      for (int i = schedule.first_task[phase] + worker; i < schedule.first_task[phase + 1];
           i += workers) {
        const Task task = this->tasks[i];
        if (((steps >> task.sums[0] % 8 | steps >> task.sums[1] % 8) & 1U) != 0)
          add_pair(sums, position, task);
      }
    }
    team.team_barrier();
    for (int step = worker; step < 8; step += workers) {
      if ((steps >> step & 1U) != 0) update_momentum(sums, site, step);
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION Link load(const Position& position, const TwoLinks& links,
                                        int which) const {
    Position at;
    LAMINA_UNROLL
    for (int axis = 0; axis < 4; ++axis) {
      // Below the period, the unsigned difference wraps round to a larger number.
      const std::uint32_t moved = position[axis] + links.offsets[which][axis];
      at[axis] = Kokkos::min(moved, moved - this->periods[axis]);
    }
    const Place place{at[1] + at[2] + at[3], at[0]};
    Link link;
    this->links.top.load(link.reals.data(), place, links.axis(which));
    if constexpr (rows == 3)
      this->links.bottom.load(link.reals.data() + 12, place, links.axis(which));
    return link;
  }

  template <int Rows>
  KOKKOS_FORCEINLINE_FUNCTION static Matrix<V, Rows> times(const Matrix<V, Rows>& left,
                                                           const Matrix<V>& link, bool is_adjoint) {
    if (is_adjoint) return left * adjoint(link);
    return left * link;
  }

  /// The force of the loops U_own · lines · U_other† on their first link. The links are as stored.
  KOKKOS_FORCEINLINE_FUNCTION static AntiHermitian<V> force_on_end(const Matrix<V>& own,
                                                                   bool own_is_adjoint,
                                                                   const Matrix<V>& lines,
                                                                   const Matrix<V>& other,
                                                                   bool other_is_adjoint) {
    const Matrix<V> rest = times(lines, other, !other_is_adjoint);
    if (!own_is_adjoint) return traceless_antihermitian(own * rest);
    // An action's sums stay at the even site, where both ends can share them, until the update.
    if constexpr (TheScheme == Scheme::action) {
      return traceless_antihermitian(adjoint(own) * rest);
    } else {
      return traceless_antihermitian(own * adjoint(rest));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_pair(const Sums& sums, const Position& position,
                                            const Task& task) const {
    Kokkos::Array<Matrix<V>, weighted_sums> lines{};
    Link line{};
    const Weights<Real>* weights = this->weights + task.first_line;
    TwoLinks next = this->program[task.first_links];
    for (std::uint32_t i = task.first_links; i < task.end_links; ++i) {
      const TwoLinks links = next;
      const Link first = load(position, links, 0);
      const Link second = load(position, links, 1);
      const Weights<Real> weight = *weights;
      next = this->program[i + 1];

      if ((links.code & TwoLinks::starts_line) == 0) {
        line = times(line, complete(first), links.is_adjoint(0));
      } else if (links.is_adjoint(0)) {
        line = top_rows<rows>(adjoint(complete(first)));
      } else {
        line = first;
      }
      line = times(line, complete(second), links.is_adjoint(1));

      if ((links.code & TwoLinks::ends_line) != 0) {
        const Matrix<V> whole = complete(line);
        LAMINA_UNROLL
        for (int end = 0; end < weighted_sums; ++end)
          add_scaled(lines[end], weight.element[end], whole);
        ++weights;
      }
    }

    const Matrix<V> first = complete(load(position, next, 0));
    const Matrix<V> second = complete(load(position, next, 1));
    const auto force =
        force_on_end(first, next.is_adjoint(0), lines[0], second, next.is_adjoint(1));
    sums.add(task.sums[0], 1, force);
    if constexpr (TheScheme == Scheme::action) {
      sums.add(task.sums[1], -1, force);
    } else {
      sums.add(
          task.sums[1], 1,
          force_on_end(second, next.is_adjoint(1), adjoint(lines[1]), first, next.is_adjoint(0)));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void update_momentum(const Sums& sums, const Site& even_site,
                                                   int step) const {
    const Block& block = this->block;
    const int mu = axis_of(step);
    Site site = is_backward(step) ? block.neighbour(even_site, step) : even_site;
    LaneRange lanes =
        lanes_within(step == opposite(0) && !block.has_halo[0] ? even_site : site, block.extent[0]);
    if (site[0] < 0) lanes.first = 1;
    if (site[1] < 0 || site[2] < 0 || site[3] < 0 ||
        lanes.first >= Kokkos::min(lanes.last, int{width_v<V>}))
      return;

    // A first lane in the halo is skipped; the row's end stands in for it, so that the rest follow.
    Site stored = site;
    if (site[0] < 0) stored[0] += this->momenta.box.extent[0];
    auto momentum = traceless(this->momenta.template load<V>(stored, mu));
    auto force = sums.total(step, this->schedule.copies);
    if (TheScheme == Scheme::action && is_backward(step)) {
      const Matrix<V> link = complete(this->links.template load_two_rows<V>(site, mu));
      force = traceless_antihermitian(link * adjoint(link * to_matrix(force)));
    }
    add_scaled(momentum, -this->eb3, force);
    this->momenta.store(stored, mu, momentum, lanes);
  }
};

}  // namespace lamina::gauge::detail
