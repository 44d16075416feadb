// Two steps in one pass over memory. A team takes four whole rows, and makes eight updates of them
// for one read and one write. The next pass shifts the tiles by two rows, so the diamonds
// interlock:
//
//     time
//    t + 5           3   3
//    t + 4       2   2   2   2              1, 2, 3: the level that brings a row to this time
//    t + 3  [3] [3]  1   1  [3] [3]
//    t + 2  [2] [2] [2] [2] [2] [2]         [ ]: two tiles of this pass, which meet at |
//    t + 1  [1] [1]         [1] [1]         bare: a tile of the next pass
//            i   i   o | o   i   i   -> z   i, o: the inner and outer rows of a tile
//
// The team marches along y. In iteration k it makes level 1 on plane k, level 2 on plane k - 1 and
// level 3 on plane k - 2, so each level finds its neighbours ready. A thread has one inner node and
// the outer one beside it.
//
// Scratch stands in for the inner nodes' slots: level 1 writes a word, level 2 at the link's other
// end reads it and writes its answer there, and level 3 reads that. It holds one plane, so what
// arrives for a later plane waits in registers. Links to walls stay in the slots in memory.
#pragma once

#include "core/launch.hpp"
#include "core/simd/prefetch.hpp"
#include "lb/parts/bounce_back.hpp"
#include "lb/parts/thermal_noise.hpp"
#include "lb/step/prefetcher.hpp"
#include "lb/step/tiling.hpp"
#include "lb/storage/access.hpp"

namespace lamina::lb::detail {

/// The direction with the opposite c_z.
KOKKOS_FORCEINLINE_FUNCTION constexpr int mirrored(int i) {
  if (lattice_velocity(i, 2) == 0) return i;
  return i <= 6 ? 11 - i : i + 4 * lattice_velocity(i, 2);
}

/// Three populations keep their x and z, and so their thread. The others go through scratch.
KOKKOS_FORCEINLINE_FUNCTION constexpr bool leaves_thread(int i) { return i > 2; }
inline constexpr int scratch_populations = directions - 3;

/// Turns the populations that one plane has sent into those that arrive in the plane before it.
template <class Real>
struct Delay {
  Populations<Real> old{};
  Populations<Real> older{};

  KOKKOS_FORCEINLINE_FUNCTION Real operator()(int i, Real latest) {
    if (lattice_velocity(i, 1) < 0) return latest;
    const Real arriving = lattice_velocity(i, 1) == 0 ? old[i] : older[i];
    older[i] = old[i];
    old[i] = latest;
    return arriving;
  }
};

template <class Real, class Space, Extra TheExtra>
struct Diamonds {
  static constexpr bool has_walls = TheExtra == Extra::walls;
  using Access = FluidAccess<Real, Real, Space>;
  using Node = typename Access::template Nodes<Real>;

  /// For levels 1 and 3, and for level 2.
  Access odd_levels, middle_level;
  /// That of level 2.
  ThermalNoise<Real> noise;
  Tiles tiles;
  /// The row's length, rounded up to whole warps.
  int row_threads;
  /// Not so in the last pass of an even number of steps.
  bool makes_level_3;

  /// What one thread knows and holds during a march.
  class Column {
   public:
    KOKKOS_FORCEINLINE_FUNCTION Column(const Diamonds& pass, const March& march, Real* scratch,
                                       int rank)
        : pass_(pass),
          march_(march),
          scratch_(scratch),
          side_(rank >= pass.row_threads ? 1 : 0),
          x_(rank - side_ * pass.row_threads),
          inner_z_(wrap(march.first_z + 1 + side_, size()[2])),
          outer_z_(wrap(march.first_z + 3 * side_, size()[2])) {}

    /// Asks for what load_for_level_1 or load_for_level_2 will take. With noise that costs more
    /// than it hides.
    KOKKOS_FORCEINLINE_FUNCTION void prefetch(int level, int y) const {
      constexpr int warp = Tuning<Space>::warp;
      constexpr SignTable c_z(lattice_velocity, 2);
      const int i = x_ % warp;
      if (TheExtra == Extra::noise || i >= directions || !march_.reaches(level, y)) return;
      const auto& streaming = (level == 2 ? pass_.middle_level : pass_.odd_levels).streaming;
      const int outward = 2 * side_ - 1;
      if (level == 1 || c_z[i] == -outward)
        prefetch_arrivals<warp>(streaming, i, x_ - i, y, inner_z_);
      if (level == 2 && c_z[i] != outward)
        prefetch_arrivals<warp>(streaming, i, x_ - i, y, outer_z_);
    }

    KOKKOS_FORCEINLINE_FUNCTION void load_for_level_1(int y) {
      for_level_1_ = {};
      inner_words_ = {};
      if (!is_active(1, y)) return;
      if constexpr (has_walls) inner_words_ = words_around(y, inner_z_);
      prefetch_force(y, inner_z_);
      const auto& streaming = pass_.odd_levels.streaming;
      for_level_1_ = streaming.load(lane(), slots_at(streaming, y, inner_z_));
    }

    /// What arrives at the outer node; but what comes from the inner row is not in memory, and its
    /// place is taken by its mirror image, which arrives at the inner node.
    KOKKOS_FORCEINLINE_FUNCTION void load_for_level_2(int y) {
      for_level_2_ = {};
      outer_words_ = {};
      if (!is_active(2, y)) return;
      if constexpr (has_walls) outer_words_ = words_around(y, outer_z_);
      prefetch_force(y, outer_z_);
      const auto& streaming = pass_.middle_level.streaming;
      const auto inner = slots_at(streaming, y, inner_z_);
      const auto outer = slots_at(streaming, y, outer_z_);
      LAMINA_UNROLL
      for (int i = 0; i < directions; ++i) {
        const bool is_outward = lattice_velocity(i, 2) == 2 * side_ - 1;
        for_level_2_[i] = *(is_outward ? &streaming.arrival(inner, mirrored(i), x_)
                                       : &streaming.arrival(outer, i, x_));
      }
    }

    KOKKOS_FORCEINLINE_FUNCTION void level_1(int y) {
      inner_links_ = {inner_words_.links(), inner_links_[0], inner_links_[1]};
      kept_ = {};
      if (!is_active(1, y)) return;
      const Node node = update(1, for_level_1_, y, inner_z_, inner_links_[0]);
      if constexpr (has_walls) store_wall_links(pass_.odd_levels, node, inner_links_[0]);
      LAMINA_UNROLL
      for (int i = 0; i < directions; ++i) word(i, side_, x_) = node.f[i];
    }

    KOKKOS_FORCEINLINE_FUNCTION void level_2(int y) {
      if (x_ >= size()[0]) return;
      side_ == 0 ? level_2<-1>(y) : level_2<1>(y);
    }

    KOKKOS_FORCEINLINE_FUNCTION void level_3(int y) {
      if (x_ >= size()[0]) return;
      Populations<Real> f;
      LAMINA_UNROLL
      for (int i = 0; i < directions; ++i) f[i] = to_level_3_(i, word(opposite(i), side_, x_));
      if (y < march_.begin || inner_links_[2] == is_solid_node) return;
      const auto& streaming = pass_.odd_levels.streaming;
      if (pass_.makes_level_3 && march_.reaches(3, y)) {
        const Node node = update(3, f, y, inner_z_, inner_links_[2]);
        LAMINA_UNROLL
        for (int i = 0; i < directions; ++i)
          streaming.arrival(node.slots, i, lane().x) = node.f[opposite(i)];
        return;
      }
      // A single step will finish this node, from its slots.
      const auto slots = slots_at(streaming, y, inner_z_);
      LAMINA_UNROLL
      for (int i = 0; i < directions; ++i) {
        if (i == 0 || (inner_links_[2] & link_of(i)) == 0) streaming.arrival(slots, i, x_) = f[i];
      }
    }

   private:
    /// `Outward` is the c_z that leads from the inner row to the outer.
    template <int Outward>
    KOKKOS_FORCEINLINE_FUNCTION void level_2(int y) {
      exchange<Outward, true>(y, outer_z_, outer_words_.links());
      exchange<Outward, false>(y, inner_z_, inner_links_[1]);
    }

    /// Level 2 of one node, which sends each population back the way that its opposite came.
    template <int Outward, bool IsOuter>
    KOKKOS_FORCEINLINE_FUNCTION void exchange(int y, int z, Links links) {
      const auto is_from_scratch = [](int i) {
        return IsOuter ? lattice_velocity(i, 2) == Outward : lattice_velocity(i, 2) != -Outward;
      };
      int x = opaque(x_);
      const auto source = [&](int i) -> Real& {
        const bool is_from_other_side = !IsOuter && lattice_velocity(i, 2) == Outward;
        return word(i, (Outward > 0) == is_from_other_side ? 0 : 1,
                    wrap(x - lattice_velocity(i, 0), size()[0]));
      };
      // As in for_level_2_, the two nodes share one array, by mirror images.
      Populations<Real> f;
      LAMINA_UNROLL
      for (int i = 0; i < directions; ++i)
        f[i] = is_from_scratch(i) ? to_level_2_(IsOuter ? mirrored(i) : i, source(i))
                                  : for_level_2_[IsOuter ? i : mirrored(i)];
      if (!march_.reaches(2, y) || links == is_solid_node) {
        // What level 1 has sent goes on unchanged, to the slots.
        LAMINA_UNROLL
        for (int i = 0; i < directions; ++i) {
          if (is_from_scratch(i)) source(i) = f[i];
        }
        return;
      }
      const Node node = update(2, f, y, z, links);
      x = opaque(x);
      if constexpr (has_walls) store_wall_links(pass_.middle_level, node, links);
      LAMINA_UNROLL
      for (int i = 0; i < directions; ++i) {
        (is_from_scratch(i) ? source(i)
                            : pass_.middle_level.streaming.arrival(node.slots, i, lane().x)) =
            node.f[opposite(i)];
      }
    }

    KOKKOS_FORCEINLINE_FUNCTION Node update(int level, const Populations<Real>& f, int y, int z,
                                            Links links) const {
      const Access& access = level == 2 ? pass_.middle_level : pass_.odd_levels;
      Node node{slots_at(access.streaming, y, z), f, access.forcing.uniform, {}};
      if constexpr (TheExtra == Extra::force_field)
        node.force = access.forcing.at(lane(), node.slots.row[0], 0U);
      if (has_walls && links != 0) {
        BounceBack<Real>::take_back(access, lane(), node, {links});
        BounceBack<Real>::add_wall_motion(access, lane(), node, {links});
      }
      access.collide(lane(), node, Parts<>());
      // The noise's other hook is for the shear plane, which no diamond touches.
      if constexpr (TheExtra == Extra::noise)
        pass_.noise.later(level - 2).after_collision(lane(), node);
      node.slots = slots_at(access.streaming, y, z);
      return node;
    }

    /// There are no registers to load it early.
    KOKKOS_FORCEINLINE_FUNCTION void prefetch_force(int y, int z) const {
      const Access& access = pass_.odd_levels;
      LAMINA_UNROLL
      for (int a = 0; a < 3 && TheExtra == Extra::force_field; ++a)
        prefetch_shared_cache(access.forcing.field[a] + (access.streaming.row(y, z) + x_));
    }

    KOKKOS_FORCEINLINE_FUNCTION void store_wall_links(const Access& access, const Node& node,
                                                      Links links) const {
      if (links == 0) return;
      LAMINA_UNROLL
      for (int i = 1; i < directions; ++i) {
        if ((links & link_of(i)) != 0)
          access.streaming.arrival(node.slots, i, lane().x) = node.f[opposite(i)];
      }
    }

    KOKKOS_FORCEINLINE_FUNCTION Real& word(int i, int side, int x) {
      // By warp, so that the distances between a thread's words are known at compile time.
      constexpr unsigned warp = Tuning<Space>::warp;
      const unsigned first = (x / warp * 2 + side) * (scratch_populations * warp) + x % warp;
      return leaves_thread(i) ? scratch_[first + (i - 3) * warp] : kept_[i];
    }
    /// Worked out at each use, so that they take no registers in between.
    template <class Streaming>
    KOKKOS_FORCEINLINE_FUNCTION auto slots_at(const Streaming& streaming, int y, int z) const {
      return streaming.slots(lane(), opaque(y), opaque(z));
    }
    KOKKOS_FORCEINLINE_FUNCTION WordsAround words_around(int y, int z) const {
      return pass_.odd_levels.walls.words_around(pass_.odd_levels.walls.index(x_, y, z));
    }
    KOKKOS_FORCEINLINE_FUNCTION bool is_active(int level, int y) const {
      return x_ < size()[0] && march_.reaches(level, y);
    }
    KOKKOS_FORCEINLINE_FUNCTION ScalarLanes<Real, 1> lane() const {
      return one_node<Real>(opaque(x_));
    }
    KOKKOS_FORCEINLINE_FUNCTION const Point& size() const {
      return pass_.odd_levels.streaming.size;
    }

    const Diamonds& pass_;
    March march_;
    Real* scratch_;
    int side_, x_, inner_z_, outer_z_;
    Populations<Real> for_level_1_{}, for_level_2_{};
    Vector<Real> kept_{};
    Delay<Real> to_level_2_, to_level_3_;
    WordsAround inner_words_{}, outer_words_{};
    /// By level.
    Vector<Links> inner_links_{};
  };

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team<Space>& team) const {
    Real* const scratch = team_scratch<Real>(team, scratch_populations * 2 * row_threads);
    const int stop = tiles.share_start(team.league_rank() + 1);
    for (int start = tiles.share_start(team.league_rank()); start < stop;) {
      const March march = tiles.march(start, stop);
      start += march.end - march.begin;
      Column column(*this, march, scratch, team.team_rank());
      // A multiprocessor has few threads to hide a load behind, so each starts a level early,
      // and its prefetch one more.
      column.load_for_level_1(march.begin);
      for (int k = march.begin; k < march.end + 2; ++k) {
        column.prefetch(2, k - 1);
        column.level_1(k);
        column.load_for_level_2(k - 1);
        team.team_barrier();
        column.prefetch(1, k + 1);
        column.level_2(k - 1);
        column.load_for_level_1(k + 1);
        team.team_barrier();
        column.level_3(k - 2);
      }
    }
  }
};

}  // namespace lamina::lb::detail
