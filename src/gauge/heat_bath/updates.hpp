// What a heat bath and an overrelaxation make of one link, given the sum of its staples.
#pragma once

#include "gauge/geometry/sites.hpp"
#include "gauge/heat_bath/su2_draw.hpp"

namespace lamina::gauge::detail {

template <class V>
struct DrawAnew {
  Block block;
  Lane<V> third_of_beta;
  std::uint64_t seed;
  std::uint64_t sweep;

  KOKKOS_FORCEINLINE_FUNCTION Matrix<V> operator()(const Matrix<V>& link, const Matrix<V>& staples,
                                                   const Site& star, int step) const {
    LinkRandomness<V> random{seed, sweep, {}, step};
    for (int lane = 0; lane < width_v<V>; ++lane)
      random.sites[lane] = block.global_number({star[0] + 2 * lane, star[1], star[2], star[3]});
    return hit_subgroups(link, staples, [&](const Quaternion<V>& pull, int subgroup) {
      return random.draw(third_of_beta * square_root(pull.squared_norm()), subgroup) *
             direction_of(pull);
    });
  }
};

template <class V>
struct Reflect {
  KOKKOS_FORCEINLINE_FUNCTION Matrix<V> operator()(const Matrix<V>& link, const Matrix<V>& staples,
                                                   const Site& /*star*/, int /*step*/) const {
    return hit_subgroups(link, staples, [](const Quaternion<V>& pull, int /*subgroup*/) {
      const Quaternion<V> half_way = direction_of(pull);
      return half_way * half_way;
    });
  }
};

}  // namespace lamina::gauge::detail
