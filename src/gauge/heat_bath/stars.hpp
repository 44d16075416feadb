// Updates every link in place, in four passes over memory.
//
// A star is the eight links at an even site, and each link is in one star. Its staples consist of
// its own links and of those of the stars at x ± a ± b. Give the steps along x, y, z and t the
// colours 0, 1, 2 and 3, and a site the XOR of the steps that lead to it: then those stars all have
// another colour than its own. A pass updates the stars of one colour, each of them axis by axis.
//
// A star on a block's face has links on both ranks. Both update all of it, with the same result.
#pragma once

#include "gauge/fields/link_field.hpp"
#include "gauge/geometry/slab_order.hpp"
#include "gauge/heat_bath/star_staples.hpp"

namespace lamina::gauge::detail {

inline constexpr int star_colours = 4;
inline constexpr int star_halo_depth = 2;
/// A pass reads and writes fewer links a slice than other sweeps, so its slabs can be deeper.
inline constexpr int star_slab_depth = 16;

/// `Update` is one of updates.hpp.
template <class Real, class Space, class Update>
struct StarSweep {
  using V = Lanes<Real, Space>;
  using StarStaples =
      std::conditional_t<Tuning<Space>::is_device, FreshStaples<V, LinkAccess<Real, Space>>,
                         SharedCorners<V, LinkAccess<Real, Space>>>;
  static constexpr int stars = Tuning<Space>::team_packs;
  /// Two opposite links are independent, and each has three planes of staples.
  static constexpr int tasks = 6;
  /// A task leaves its staples in scratch, and then the update's early values, in wide words.
  static constexpr int task_values = ceil_div(Matrix<V>::size + Update::early_count, 4) * 4;
  static constexpr int chunk = chunk_of<Real, Space>(task_values);
  using Word = Wide<V, chunk>;
  static constexpr int scratch_count = tasks * task_values / chunk * stars;

  Block block;
  LinkAccess<Real, Space> links;
  Navigation navigation;
  /// Over the packs of a half row, every second y and z, and t.
  SlabOrder order;
  int colour;
  /// Of the planes without time, and with it.
  Real spatial_weight, temporal_weight;
  Update update;

  KOKKOS_FUNCTION void operator()(const Team<Space>& team) const {
    const int workers = static_cast<unsigned>(team.team_size()) / stars;
    const int worker = static_cast<unsigned>(team.team_rank()) / stars;
    const int own = static_cast<unsigned>(team.team_rank()) % stars;
    Word* const scratch = team_scratch<Word>(team, scratch_count) + own;
    Site star;
    const bool is_inside = locate(star, team.league_rank() * stars + own);
    // A GPU's idle threads stay for the barriers.
    if (!Tuning<Space>::is_device && !is_inside) return;
    const Position position = navigation.position_of(star);
    const LinkAddress centre = address_of(position);
    StarStaples staples(links, navigation, position);

    for (int mu = 0; mu < 4; ++mu) {
      const Axis along = navigation.axis_at(position, mu);
      for (int task = worker; is_inside && task < tasks; task += workers) {
        const int nu = (mu + 1 + task / 2) % 4;
        const Matrix<V> sum = staples.of(along, task % 2 != 0, navigation.axis_at(position, nu));
        Kokkos::Array<V, task_values> values{};
        LAMINA_UNROLL
        for (int i = 0; i < sum.size; ++i) values[i] = sum.reals[i];
        if constexpr (Update::early_count > 0) {
          update.prepare(star, task % 2 != 0 ? opposite(mu) : mu, task / 2,
                         [&](int i, const V& value) { values[sum.size + i] = value; });
        }
        LAMINA_UNROLL
        for (int i = 0; i < task_values; i += chunk) {
          Word word;
          LAMINA_UNROLL
          for (int k = 0; k < chunk; ++k) word.element[k] = values[i + k];
          word_of(scratch, task, i) = word;
        }
      }
      if (workers > 1) team.team_barrier();
      for (int is_back = worker; is_inside && is_back < 2; is_back += workers) {
        const LinkAddress start = is_back != 0 ? along.behind(centre) : centre;
        const Matrix<V> link = complete(links.template rows<V>(start, mu));
        const auto early = [&](int subgroup, int i) {
          const unsigned at = Matrix<V>::size + i;
          return word_of(scratch, 2 * subgroup + is_back, at).element[at % chunk];
        };
        const Matrix<V> updated = update(link, total(scratch, mu, is_back), star,
                                         is_back != 0 ? opposite(mu) : mu, early);
        links.store(start.of_direction(mu), updated, lanes_within(star, swept_extent(block, 0)));
        staples.replace(mu, is_back != 0, updated);
      }
      if (workers > 1 && mu < 3) team.team_barrier();
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION bool locate(Site& star, int number) const {
    bool is_inside = order.locate(star, number);
    const int t = star[3] + block.origin[3];
    star[1] = 2 * star[1] + ((colour ^ t ^ block.origin[1]) & 1);
    star[2] = 2 * star[2] + ((colour >> 1 ^ t ^ block.origin[2]) & 1);
    star[0] *= 2 * width_v<V>;
    star[0] += block.parity(star);
    LAMINA_UNROLL
    for (int axis = 0; axis < 3; ++axis) is_inside &= star[axis] < swept_extent(block, axis);
    return is_inside;
  }

  KOKKOS_FORCEINLINE_FUNCTION static Word& word_of(Word* scratch, int task, unsigned value) {
    return scratch[(task * (task_values / chunk) + value / chunk) * stars];
  }

  KOKKOS_FORCEINLINE_FUNCTION Matrix<V> total(Word* scratch, int mu, int is_back) const {
    Matrix<V> sum{};
    LAMINA_UNROLL
    for (int plane = 0; plane < 3; ++plane) {
      const Real weight = mu == 3 || mu + 1 + plane == 3 ? temporal_weight : spatial_weight;
      LAMINA_UNROLL
      for (int i = 0; i < sum.size; i += chunk) {
        const Word word = word_of(scratch, 2 * plane + is_back, i);
        LAMINA_UNROLL
        for (int k = 0; k < chunk && i + k < sum.size; ++k)
          sum.reals[i + k] += weight * word.element[k];
      }
    }
    return sum;
  }
};

/// The links are unitary, and their halo is prepared.
template <class Real, class Space, class Update>
void sweep_stars(const std::string& label, const Space& exec, LinkField<Real, Space>& field,
                 const Update& update) {
  using Sweep = StarSweep<Real, Space, Update>;
  using V = typename Sweep::V;
  const Block& block = field.block;
  const SlabOrder order(
      {ceil_div(swept_extent(block, 0), 2 * width_v<V>), ceil_div(swept_extent(block, 1), 2),
       ceil_div(swept_extent(block, 2), 2), swept_extent(block, 3)},
      star_slab_depth);
  const int workers = Tuning<Space>::is_device ? Sweep::tasks : 1;
  const TeamShape shape{ceil_div(order.size(), Sweep::stars), Sweep::stars * workers,
                        scratch_bytes<typename Sweep::Word>(Sweep::scratch_count)};
  const auto links = field.access();
  for (int colour = 0; colour < star_colours; ++colour) {
    field.reader_with_halo(exec, star_halo_depth);
    const Sweep sweep{block,
                      links,
                      Navigation(links.padded),
                      order,
                      colour,
                      static_cast<Real>(1 / field.anisotropy),
                      static_cast<Real>(field.anisotropy),
                      update};
    for_each_team<Tuning<Space>::threads_with(star_registers<Real>), 1, Cache::large>(label, exec,
                                                                                      shape, sweep);
  }
}

}  // namespace lamina::gauge::detail
