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
#include "gauge/fields/staples.hpp"
#include "gauge/geometry/tile_order.hpp"

namespace lamina::gauge::detail {

inline constexpr int star_colours = 4;
inline constexpr int star_halo_depth = 2;

/// `update(link, staples, star, step)` gives a link's new value.
template <class Real, class Space, class Update>
struct StarSweep {
  using V = Lanes<Real, Space>;
  static constexpr int stars = Tuning<Space>::team_packs;
  /// Two opposite links are independent, and each has three planes of staples.
  static constexpr int tasks = 6;
  static constexpr int scratch_count = tasks * Matrix<V>::size * stars;

  Block block;
  LinkAccess<Real, Space> links;
  Navigation navigation;
  /// Over the packs of a half row, every second y and z, and t.
  TileOrder order;
  int colour;
  /// Of the planes without time, and with it.
  Real spatial_weight, temporal_weight;
  Update update;

  KOKKOS_FUNCTION void operator()(const Team<Space>& team) const {
    const int workers = static_cast<unsigned>(team.team_size()) / stars;
    const int worker = static_cast<unsigned>(team.team_rank()) / stars;
    const int own = static_cast<unsigned>(team.team_rank()) % stars;
    V* const sums = team_scratch<V>(team, scratch_count) + own;
    Site star;
    const bool is_inside = locate(star, team.league_rank() * stars + own);
    const Position position = navigation.position_of(star);
    const LinkAddress centre = address_of(position);

    for (int mu = 0; mu < 4; ++mu) {
      const Axis along = navigation.axis_at(position, mu);
      for (int task = worker; is_inside && task < tasks; task += workers) {
        const int nu = (mu + 1 + task / 2) % 4;
        const Staples<V> staples = task % 2 == 0 ? Staples<V>{centre, along.ahead(centre), mu}
                                                 : Staples<V>{along.behind(centre), centre, mu};
        const Matrix<V> sum = staples.both(links, links, navigation.axis_at(position, nu));
        LAMINA_UNROLL
        for (int i = 0; i < sum.size; ++i) sums[(task * sum.size + i) * stars] = sum.reals[i];
      }
      if (workers > 1) team.team_barrier();
      for (int is_back = worker; is_inside && is_back < 2; is_back += workers) {
        const LinkAddress start = is_back != 0 ? along.behind(centre) : centre;
        const Matrix<V> link = complete(links.template rows<V>(start, mu));
        links.store(start.of_direction(mu),
                    update(link, total(sums, mu, is_back), star, is_back != 0 ? opposite(mu) : mu),
                    lanes_within(star, swept_extent(block, 0)));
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

  KOKKOS_FORCEINLINE_FUNCTION Matrix<V> total(const V* sums, int mu, int is_back) const {
    Matrix<V> sum{};
    LAMINA_UNROLL
    for (int plane = 0; plane < 3; ++plane) {
      const Real weight = mu == 3 || mu + 1 + plane == 3 ? temporal_weight : spatial_weight;
      LAMINA_UNROLL
      for (int i = 0; i < sum.size; ++i)
        sum.reals[i] += weight * sums[((2 * plane + is_back) * sum.size + i) * stars];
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
  const TileOrder order({ceil_div(swept_extent(block, 0), 2 * width_v<V>),
                         ceil_div(swept_extent(block, 1), 2), ceil_div(swept_extent(block, 2), 2),
                         swept_extent(block, 3)});
  const int workers = Tuning<Space>::is_device ? Sweep::tasks : 1;
  const TeamShape shape{ceil_div(order.size(), Sweep::stars), Sweep::stars * workers,
                        scratch_bytes<V>(Sweep::scratch_count)};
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
