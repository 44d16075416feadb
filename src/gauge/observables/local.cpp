// The observables that look at one link at a time.

#include <lamina/gauge/exponential.hpp>
#include <lamina/gauge/observables.hpp>

#include "core/instantiate.hpp"
#include "gauge/fields/checks.hpp"
#include "gauge/fields/link_field.hpp"
#include "gauge/observables/local_sums.hpp"
#include "gauge/observables/site_sum.hpp"

namespace lamina::gauge {
namespace detail {

template <class Real, class Space>
struct LinkTraces {
  using V = Lanes<Real, Space>;
  LinkAccess<Real, Space> links;

  KOKKOS_FORCEINLINE_FUNCTION SiteTerms<V> operator()(const Site& site) const {
    SiteTerms<V> sums{};
    for (int mu = 0; mu < 4; ++mu) sums.add(0, real_trace(links.template load<V>(site, mu)));
    return sums;
  }
};

template <class Real, class Space>
struct KineticEnergies {
  using V = Lanes<Real, Space>;
  MomentumAccess<Real, Space> momenta;

  KOKKOS_FORCEINLINE_FUNCTION SiteTerms<V> operator()(const Site& site) const {
    SiteTerms<V> sums{};
    for (int mu = 0; mu < 4; ++mu) {
      const auto momentum = momenta.template load<V>(site, mu);
      sums.add(0, half_inner_product(momentum, momentum));
    }
    return sums;
  }
};

template <class Real, class Space>
double local_link_trace(const Space& exec, const LinkField<Real, Space>& links) {
  return sum_over_sites<Lanes<Real, Space>>("lamina::gauge::link_trace", exec, links.block,
                                            LinkTraces<Real, Space>{links.reader()})[0];
}

template <class Real, class Space>
double local_kinetic_energy(const Space& exec, const MomentumField<Real, Space>& momenta) {
  return sum_over_sites<Lanes<Real, Space>>("lamina::gauge::kinetic_energy", exec,
                                            Block(momenta.lattice),
                                            KineticEnergies<Real, Space>{momenta.access()})[0];
}

}  // namespace detail

template <class Real, class Space>
double link_trace(const Space& exec, const Links<Real, Space>& links) {
  constexpr const char* function = "lamina::gauge::link_trace";
  const auto sums = detail::observe(
      function, exec, links, [](auto& /*field*/, auto& /*shared*/) {},
      [&](auto& field) {
        return detail::SumPair{detail::local_link_trace(exec, field), 0};
      });
  return sums[0] / static_cast<double>(12 * links.lattice().volume());
}

template <class Real, class Space>
double kinetic_energy(const Space& exec, const Momenta<Real, Space>& momenta) {
  constexpr const char* function = "lamina::gauge::kinetic_energy";
  const Communicator& ranks = detail::ranks_of(momenta);
  detail::agree(ranks, function, [&] {
    detail::Internals::of(momenta).require_present();
    detail::Workspace<Space>::prepare(exec);
  });
  const double energy = ranks.sum(detail::local_kinetic_energy(exec, detail::field_of(momenta)));
  detail::require<ErrorKind::blow_up>(detail::is_finite(energy), function, "the sum", energy,
                                      "the momenta are not finite, or too large");
  return energy;
}

LAMINA_FUNCTION_OF_REALS(link_trace);
LAMINA_FUNCTION_OF_REALS(kinetic_energy);
LAMINA_FUNCTION_OF_REALS(detail::local_link_trace);
LAMINA_FUNCTION_OF_REALS(detail::local_kinetic_energy);

}  // namespace lamina::gauge
