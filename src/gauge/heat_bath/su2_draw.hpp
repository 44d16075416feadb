// Draws x in SU(2) with the weight exp(α x₀), exactly, by rejection.
//
// For a large α, 1 − x₀ is proposed as the squared length of three normal variates over α. That is
// Kennedy and Pendleton's distribution, and their direction is that of x's other components. For a
// small α, four normal variates propose a uniform x. Over 40% of the proposals are accepted.
#pragma once

#include <lamina/gauge/su2_subgroups.hpp>
#include "core/random.hpp"
#include "gauge/dynamics/draws.hpp"
#include "gauge/dynamics/normal.hpp"

namespace lamina::gauge::detail {

/// For one proposal: four normal variates of variance ½, and a uniform one.
template <class V>
using Variates = Kokkos::Array<V, 5>;

/// The random numbers of one link in each lane.
template <class V>
struct LinkRandomness {
  using Real = Lane<V>;
  static constexpr int width = width_v<V>;

  std::uint64_t seed;
  std::uint64_t sweep;
  /// The link's even end, in the whole lattice, and its step from there.
  Kokkos::Array<std::uint64_t, width> sites;
  int step;

  /// From 128 bits: 32 for each radius, 20 for each angle and 24 for the uniform. Float holds as
  /// much as that tells, and the draw is in SU(2) to the links' precision whatever the variates.
  template <int Subgroups = 1>
  KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<Variates<V>, Subgroups> variates(int first_subgroup,
                                                                             int attempt) const {
    // A vector holds twice as many floats as doubles, and several subgroups can fill it.
    constexpr int floats = Subgroups > 1 && std::is_same_v<Real, double> ? 2 * width : width;
    constexpr int count = ceil_div(Subgroups * width, floats) * floats;
    std::uint64_t places[count];
    std::uint32_t numbers[count];
    LAMINA_UNROLL
    for (int i = 0; i < count; ++i) {
      places[i] = sites[i % width];
      numbers[i] = heat_bath_draws + 8 * (3 * attempt + first_subgroup + i / width) + step;
    }
    const auto words = random_words(seed, sweep, places, numbers);
    std::uint32_t angles[2][count];
    Real rests[count];
    for (int i = 0; i < count; ++i) {
      LAMINA_UNROLL
      for (int k = 0; k < 2; ++k)
        angles[k][i] = words[2 + k][i] << 13 | 1U << 12 | (words[2 + k][i] >> 19 & 1U);
      rests[i] = static_cast<Real>(
          static_cast<std::int32_t>((words[2][i] >> 20) << 12 | words[3][i] >> 20));
    }
    float normals[4][count];
    for (int i = 0; i < count; i += floats) {
      LAMINA_UNROLL
      for (int k = 0; k < 2; ++k) {
        const auto pair = normal_pair<Pack<float, floats>, true>(&words[k][i], angles[k] + i);
        store_pack(normals[k] + i, pair[0]);
        store_pack(normals[2 + k] + i, pair[1]);
      }
    }
    Kokkos::Array<Variates<V>, Subgroups> result{};
    LAMINA_UNROLL
    for (int s = 0; s < Subgroups; ++s) {
      LAMINA_UNROLL
      for (int k = 0; k < 4; ++k) {
        for (int lane = 0; lane < width; ++lane)
          set_lane(result[s][k], lane, normals[k][s * width + lane]);
      }
      result[s][4] = (load_pack<V>(rests + s * width) + Real{0.5}) * Real{0x1p-24};
    }
    return result;
  }
};

/// `inverse` is 1 / α, and variates_of(attempt) gives new Variates for each attempt.
template <class V, class VariatesOf>
KOKKOS_FORCEINLINE_FUNCTION Quaternion<V> draw_su2(const V& alpha, const V& inverse,
                                                   const VariatesOf& variates_of) {
  using Real = Lane<V>;
  constexpr Real weak = 0.9F;
  Quaternion<V> result{};
  auto is_pending = alpha >= 0;
  // The bound is never reached, but by an α that is not finite.
  for (int attempt = 0; attempt < 2048 && any_lane(is_pending); ++attempt) {
    const Variates<V> n = variates_of(attempt);
    const Quaternion<V> normal{{n[0], n[1], n[2], n[3]}};
    const V uniform = n[4];
    const V gap = (n[1] * n[1] + n[2] * n[2] + n[3] * n[3]) * inverse;
    auto is_accepted = 2 * uniform * uniform <= 2 - gap;
    const V square = (2 - gap) * inverse;
    Quaternion<V> proposal = scaled(square * inverse_root(square), normal);
    proposal.reals[0] = 1 - gap;
    if (any_lane(alpha < weak)) {
      const Quaternion<V> anywhere = direction_of(normal);
      is_accepted =
          alpha < weak ? series_log(uniform) <= alpha * (anywhere.reals[0] - 1) : is_accepted;
      proposal = select(alpha < weak, anywhere, proposal);
    }
    result = select(is_pending, proposal, result);
    is_pending = is_pending && !is_accepted;
  }
  return result;
}

}  // namespace lamina::gauge::detail
