// The observables that look at one link at a time.

#include <lamina/gauge/exponential.hpp>
#include <lamina/gauge/observables.hpp>

#include "gauge/checks.hpp"
#include "gauge/instantiate.hpp"
#include "gauge/link_field.hpp"
#include "gauge/observables/site_sum.hpp"

namespace lamina::gauge {
namespace detail {

template <class Real, class Space>
struct LinkTraces {
  using V = Lanes<Real, Space>;
  LinkAccess<Real, Space> links;

  KOKKOS_FORCEINLINE_FUNCTION TermPair<V> operator()(const Site& site) const {
    TermPair<V> sums{};
    for (int mu = 0; mu < 4; ++mu) sums.add(0, real_trace(links.template load<V>(site, mu)));
    return sums;
  }
};

template <class Real, class Space>
struct KineticEnergies {
  using V = Lanes<Real, Space>;
  MomentumAccess<Real, Space> momenta;

  KOKKOS_FORCEINLINE_FUNCTION TermPair<V> operator()(const Site& site) const {
    TermPair<V> sums{};
    for (int mu = 0; mu < 4; ++mu) {
      const auto momentum = momenta.template load<V>(site, mu);
      sums.add(0, half_inner_product(momentum, momentum));
    }
    return sums;
  }
};

}  // namespace detail

template <class Real, class Space>
double link_trace(const Space& exec, const Links<Real, Space>& links) {
  constexpr const char* function = "lamina::gauge::link_trace";
  detail::check_links(function, links);
  const auto sums = detail::sum_over_sites<detail::Lanes<Real, Space>>(
      function, exec, links.field().block, detail::LinkTraces<Real, Space>{links.field().reader()},
      links.lattice().communicator());
  return sums[0] / static_cast<double>(12 * links.lattice().volume());
}

template <class Real, class Space>
double kinetic_energy(const Space& exec, const Momenta<Real, Space>& momenta) {
  return detail::sum_over_sites<detail::Lanes<Real, Space>>(
      "lamina::gauge::kinetic_energy", exec, detail::Block(momenta.lattice()),
      detail::KineticEnergies<Real, Space>{detail::MomentumAccess<Real, Space>(momenta)},
      momenta.lattice().communicator())[0];
}

#define LAMINA_INSTANCE(Real, Space)                                   \
  template double link_trace(const Space&, const Links<Real, Space>&); \
  template double kinetic_energy(const Space&, const Momenta<Real, Space>&);
LAMINA_GAUGE_INSTANCES
#undef LAMINA_INSTANCE

}  // namespace lamina::gauge
