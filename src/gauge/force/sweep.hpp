#pragma once

// A team takes some neighbouring even sites. Its threads share out the tasks of each site, sum the
// forces on the site's eight links in scratch, and then update those links' momenta. In the same
// pass they can move the links.

#include "gauge/fields/access.hpp"
#include "gauge/fields/fault_flag.hpp"
#include "gauge/force/program.hpp"
#include "gauge/force/regions.hpp"

#include <lamina/gauge/exponential.hpp>

namespace lamina::gauge::detail {

template <class Real>
using Weights = Wide<Real, 2>;

/// What the tasks read.
template <class Real, class Space>
struct ForceInputs {
  LinkAccess<Real, Space> links;
  Navigation navigation;
  const TwoLinks* program;
  const Weights<Real>* weights;
};

/// One even site's sums in scratch. They are traceless, so 8 reals hold each.
template <class Real, class Space>
struct ForceSums {
  using V = Lanes<Real, Space>;
  static constexpr int chunk = chunk_of<Real, Space>(8);
  static constexpr int pieces = 8 / chunk;
  static constexpr int stride = Tuning<Space>::team_packs;
  using Piece = Wide<V, chunk>;

  Piece* first;

  KOKKOS_FORCEINLINE_FUNCTION static int team_pieces(int copies) {
    return copies * 8 * pieces * stride;
  }

  KOKKOS_FORCEINLINE_FUNCTION void clear(int sum) const {
    LAMINA_UNROLL
    for (int i = 0; i < pieces; ++i) piece(sum, i) = Piece{};
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(int sum, Real factor, const AntiHermitian<V>& force) const {
    LAMINA_UNROLL
    for (int i = 0; i < pieces; ++i) {
      Piece part = piece(sum, i);
      LAMINA_UNROLL
      for (int k = 0; k < chunk; ++k) part.element[k] += factor * force.reals[i * chunk + k];
      piece(sum, i) = part;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION AntiHermitian<V> get(int sum) const {
    AntiHermitian<V> force;
    LAMINA_UNROLL
    for (int i = 0; i < pieces; ++i) {
      const Piece part = piece(sum, i);
      LAMINA_UNROLL
      for (int k = 0; k < chunk; ++k) force.reals[i * chunk + k] = part.element[k];
    }
    force.reals[8] = -force.reals[6] - force.reals[7];
    return force;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION Piece& piece(int sum, int i) const {
    return first[(sum * pieces + i) * stride];
  }
};

/// U′ = exp(ε (P − eb3 · force)) U, into another field. Only for an action's force on unitary
/// links.
template <class Real, class Space>
struct LinkMove {
  /// Its pointers are null if the links stay.
  LinkAccess<Real, Space> to{};
  Real eb3 = 0;
  Real spatial_epsilon = 0;
  Real temporal_epsilon = 0;
  FaultMark fault{};
};

template <class Real, class Space>
struct ForceArguments {
  ForceInputs<Real, Space> inputs;
  MomentumAccess<Real, Space> momenta;
  Block block;
  Region region;
  const Task* tasks;
  Schedule schedule;
  Real eb3;
  bool reads_momenta;
  bool writes_momenta;
  LinkMove<Real, Space> move;
  /// A team takes 2^group_bits groups of packs, each with its own workers and sums.
  int group_bits = 0;
};

/// `Work::add` does one task, in about `Work::registers` registers.
/// If `Work::sums_at_even_site`, the force on a link that ends at the
/// site is summed as that of loops starting there, and moved to the link's start only once.
template <class Real, class Space, class Work>
struct ForceSweep : ForceArguments<Real, Space> {
  using V = Lanes<Real, Space>;
  using Sums = ForceSums<Real, Space>;

  KOKKOS_FUNCTION void operator()(const Team<Space>& team) const {
    const Schedule& schedule = this->schedule;
    const int part = static_cast<unsigned>(team.team_rank()) / Sums::stride;
    const int pack = static_cast<unsigned>(team.team_rank()) % Sums::stride;
    const int worker = part >> this->group_bits;
    const int group = part - (worker << this->group_bits);
    const int pieces = Sums::team_pieces(schedule.copies);
    const Sums sums{team_scratch<typename Sums::Piece>(team, pieces << this->group_bits) +
                    group * pieces + pack};

    Site site;
    const bool is_inside = this->region.locate(
        site, ((team.league_rank() << this->group_bits) + group) * Sums::stride + pack, width_v<V>,
        this->block);
    const unsigned steps = is_inside ? schedule.steps & steps_to_update(site, this->block) : 0;
    const Position position = this->inputs.navigation.position_of(site);

    for (int sum = worker; sum < 8 * schedule.copies; sum += schedule.workers) sums.clear(sum);
    for (int phase = 0; phase < schedule.phases; ++phase) {
      synchronise(team);
      for (int i = schedule.first_task[phase] + worker; i < schedule.first_task[phase + 1];
           i += schedule.workers) {
        const Task task = this->tasks[i];
        if ((steps & task.steps) != 0) Work::add(sums, this->inputs, position, task);
      }
    }
    synchronise(team);
    for (int step = worker; step < 8; step += schedule.workers) {
      if ((steps >> step & 1U) != 0) finish_link(sums, site, step);
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void synchronise(const Team<Space>& team) const {
    if (this->schedule.workers > 1) team.team_barrier();
  }

  KOKKOS_FORCEINLINE_FUNCTION void finish_link(const Sums& sums, Site site, int step) const {
    const Block& block = this->block;
    const int mu = axis_of(step);
    LaneRange lanes = lanes_within(site, block.extent[0]);
    if (is_backward(step)) site = block.neighbour(site, step);
    if (block.has_halo[0]) lanes = {site[0] < 0 ? 1 : 0, lanes_within(site, block.extent[0]).last};
    if (site[1] < 0 || site[2] < 0 || site[3] < 0 || lanes.first >= lanes.last ||
        lanes.first >= width_v<V>)
      return;

    // The row's end stands in for a first lane in the halo, so that the other lanes follow it.
    Site stored = site;
    if (site[0] < 0) stored[0] += this->momenta.padded.extent[0];
    AntiHermitian<V> momentum{};
    if (this->reads_momenta) momentum = traceless(this->momenta.template load<V>(stored, mu));
    auto force = sums.get(step);
    for (int copy = 1; copy < this->schedule.copies; ++copy) {
      add_scaled(force, Real{1}, sums.get(8 * copy + step));
    }
    if constexpr (Work::sums_at_even_site) {
      const auto& links = this->inputs.links;
      const auto& move = this->move;
      const bool moves = move.to.top.data != nullptr;
      Matrix<V> link{};
      if (moves || is_backward(step))
        link = complete(links.template rows<V>(links.padded.address(site), mu));
      if (is_backward(step)) force = transported(link, force);
      if (moves) {
        auto generator = momentum;
        add_scaled(generator, -move.eb3, force);
        const auto rotation =
            exponential(scaled(mu == 3 ? move.temporal_epsilon : move.spatial_epsilon, generator));
        move.fault.raise_unless_finite(rotation.reals[0], lanes);
        move.to.store(move.to.padded.address(site, mu), complete(polished(rotation * link)), lanes);
      }
    }
    add_scaled(momentum, -this->eb3, force);
    if (this->writes_momenta) this->momenta.store(stored, mu, momentum, lanes);
  }

  /// U · G† · U†. It is anti-Hermitian and traceless, so its last row need not be multiplied out.
  KOKKOS_FORCEINLINE_FUNCTION static AntiHermitian<V> transported(const Matrix<V>& link,
                                                                  const AntiHermitian<V>& force) {
    const auto m = top_rows<2>(link) * adjoint(to_matrix(force)) * adjoint(link);
    return {{m.re(0, 1), m.im(0, 1), m.re(0, 2), m.im(0, 2), m.re(1, 2), m.im(1, 2), m.im(0, 0),
             m.im(1, 1), -m.im(0, 0) - m.im(1, 1)}};
  }
};

}  // namespace lamina::gauge::detail
