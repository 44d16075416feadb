#include <lamina/gauge/dynamics.hpp>
#include <lamina/gauge/exponential.hpp>

#include "core/instantiate.hpp"
#include "core/random.hpp"
#include "gauge/dynamics/draws.hpp"
#include "gauge/dynamics/moves.hpp"
#include "gauge/dynamics/normal.hpp"
#include "gauge/fields/checks.hpp"
#include "gauge/geometry/sweeps.hpp"

namespace lamina::gauge {
namespace detail {

struct NormalSource {
  Block block;
  std::uint64_t seed;
  std::uint64_t step;
  std::uint32_t first_draw;

  /// 4 · Draws variates of variance ½ for the link in each lane.
  template <class V, int Draws>
  KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<V, 4 * Draws> variates(const Site& site, int mu) const {
    constexpr int width = width_v<V>;
    constexpr int calls = Draws * width;
    const auto number = static_cast<std::uint64_t>(block.global_number(site));
    std::uint64_t sites[calls];
    std::uint32_t draws[calls];
    for (int i = 0; i < calls; ++i) {
      sites[i] = number + 2 * (i % width);
      draws[i] = first_draw + Draws * mu + i / width;
    }
    const auto words = random_words(seed, step, sites, draws);
    Kokkos::Array<V, 4 * Draws> result;
    LAMINA_UNROLL
    for (int k = 0; k < 2 * Draws; ++k) {
      const int first = k % Draws * width;
      const auto pair = normal_pair<V>(&words[k / Draws][first], &words[2 + k / Draws][first]);
      result[k] = pair[0];
      result[2 * Draws + k] = pair[1];
    }
    return result;
  }
};

template <class Real, class Space>
struct DrawLink {
  using V = Lanes<Real, Space>;
  LinkAccess<Real, Space> links;
  NormalSource source;

  /// Gram-Schmidt turns two normal rows into a matrix of the Haar measure.
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& site, int mu) const {
    const Matrix<V, 2> normal{source.variates<V, 3>(site, mu)};
    links.store(site, mu, complete(polished(orthonormal_rows(normal))));
  }

  KOKKOS_FORCEINLINE_FUNCTION static Matrix<V, 2> orthonormal_rows(Matrix<V, 2> rows) {
    for (int lane = 0; lane < width_v<V>; ++lane) {
      Matrix<Real> link{};
      LAMINA_UNROLL
      for (int i = 0; i < 12; ++i) link.reals[i] = get_lane(rows.reals[i], lane);
      link = reunitarized(link);
      LAMINA_UNROLL
      for (int i = 0; i < 12; ++i) set_lane(rows.reals[i], lane, link.reals[i]);
    }
    return rows;
  }
};

template <class Real, class Space>
struct DrawMomentum {
  using V = Lanes<Real, Space>;
  MomentumAccess<Real, Space> momenta;
  NormalSource source;

  /// The diagonal is a unit normal along each of two orthonormal traceless vectors.
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& site, int mu) const {
    const auto n = source.variates<V, 2>(site, mu);
    const V eighth = n[7] * static_cast<Real>(Kokkos::numbers::inv_sqrt3);
    momenta.store(site, mu,
                  AntiHermitian<V>{{n[0], n[1], n[2], n[3], n[4], n[5], eighth + n[6],
                                    eighth - n[6], -2 * eighth}});
  }
};

template <class Real, class Space>
void draw_momenta(const Space& exec, MomentumField<Real, Space>& momenta, std::uint64_t seed,
                  std::uint64_t trajectory) {
  const Block block(momenta.lattice);
  for_each_link<Lanes<Real, Space>>(
      "lamina::gauge::refresh_momenta", exec, block,
      DrawMomentum<Real, Space>{momenta.access(), {block, seed, trajectory, momentum_draws}});
}

}  // namespace detail

template <class Real, class Space>
void hot_start(const Space& exec, Links<Real, Space>& links, std::uint64_t seed) {
  detail::agree_on_anisotropy("lamina::gauge::hot_start", links);
  auto& field = detail::field_of(links);
  detail::for_each_link<detail::Lanes<Real, Space>>(
      "lamina::gauge::hot_start", exec, field.block,
      detail::DrawLink<Real, Space>{field.access(),
                                    {field.block, seed, 0, detail::hot_start_draws}});
  field.mark_finished();
}

template <class Real, class Space>
void refresh_momenta(const Space& exec, Momenta<Real, Space>& momenta, std::uint64_t seed,
                     std::uint64_t trajectory) {
  detail::draw_momenta(exec, detail::field_of(momenta), seed, trajectory);
}

LAMINA_FUNCTION_OF_REALS(hot_start);
LAMINA_FUNCTION_OF_REALS(detail::draw_momenta);
LAMINA_FUNCTION_OF_REALS(refresh_momenta);

}  // namespace lamina::gauge
