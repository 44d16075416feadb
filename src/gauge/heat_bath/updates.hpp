// What a heat bath and an overrelaxation make of one link, given the sum of its staples.
//
// For each subgroup, an update may have `early_count` values made beside the staples, where a GPU
// has more threads at work. prepare gives them, and early(subgroup, i) hands them back.
#pragma once

#include "gauge/geometry/sites.hpp"
#include "gauge/heat_bath/su2_draw.hpp"

namespace lamina::gauge::detail {

template <class V>
struct DrawAnew {
  /// The first attempt's variates; most draws need no other. Vector lanes rather make those of all
  /// subgroups at once.
  static constexpr int early_count = width_v<V> == 1 ? Variates<V>::size() : 0;

  Block block;
  Lane<V> third_of_beta;
  std::uint64_t seed;
  std::uint64_t sweep;
  Lane<V> three_over_beta = 1 / third_of_beta;

  template <class Keep>
  KOKKOS_FORCEINLINE_FUNCTION void prepare(const Site& star, int step, int subgroup,
                                           const Keep& keep) const {
    const Variates<V> variates = randomness(star, step).variates(subgroup, 0)[0];
    LAMINA_UNROLL
    for (int i = 0; i < early_count; ++i) keep(i, variates[i]);
  }

  template <class Early>
  KOKKOS_FORCEINLINE_FUNCTION Matrix<V> operator()(const Matrix<V>& link, const Matrix<V>& staples,
                                                   const Site& star, int step,
                                                   const Early& early) const {
    Kokkos::Array<Variates<V>, 3> first{};
    if constexpr (early_count == 0) first = randomness(star, step).template variates<3>(0, 0);
    return hit_subgroups(link, staples, [&](const Quaternion<V>& pull, int subgroup) {
      const auto variates_of = [&](int attempt) {
        if (attempt > 0) return randomness(star, step).variates(subgroup, attempt)[0];
        LAMINA_UNROLL
        for (int i = 0; i < early_count; ++i) first[subgroup][i] = early(subgroup, i);
        return first[subgroup];
      };
      const V norm = pull.squared_norm() + Lane<V>{1e-30F};
      const V inverse = inverse_root(norm);
      return draw_su2<V>(third_of_beta * norm * inverse, three_over_beta * inverse, variates_of) *
             direction_of(pull);
    });
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION LinkRandomness<V> randomness(const Site& star, int step) const {
    LinkRandomness<V> random{seed, sweep, {}, step};
    for (int lane = 0; lane < width_v<V>; ++lane)
      random.sites[lane] = block.global_number({star[0] + 2 * lane, star[1], star[2], star[3]});
    return random;
  }
};

template <class V>
struct Reflect {
  static constexpr int early_count = 0;

  template <class Early>
  KOKKOS_FORCEINLINE_FUNCTION Matrix<V> operator()(const Matrix<V>& link, const Matrix<V>& staples,
                                                   const Site& /*star*/, int /*step*/,
                                                   const Early& /*early*/) const {
    return hit_subgroups(link, staples, [](const Quaternion<V>& pull, int /*subgroup*/) {
      const Quaternion<V> half_way = direction_of(pull);
      return half_way * half_way;
    });
  }
};

}  // namespace lamina::gauge::detail
