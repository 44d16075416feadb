#include <cmath>

#include <lamina/gauge/dynamics.hpp>
#include <lamina/gauge/exponential.hpp>

#include "core/agreement.hpp"
#include "gauge/checks.hpp"
#include "gauge/dynamics/link_sweep.hpp"
#include "gauge/instantiate.hpp"
#include "gauge/link_field.hpp"

namespace lamina::gauge {
namespace detail {

template <class Real, class Space>
struct RotateLink {
  using V = Lanes<Real, Space>;
  LinkAccess<Real, Space> to;
  LinkAccess<Real, Space> from;
  MomentumAccess<Real, Space> momenta;
  Real epsilon;
  bool is_unitary;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& site, int mu) const {
    const auto momentum = momenta.template load<V>(site, mu);
    const auto link = from.template load<V>(site, mu);
    const Matrix<V, 2> rotation = exponential(scaled(epsilon, traceless(momentum)));
    to.store(site, mu,
             is_unitary ? complete(polished(rotation * link)) : complete(rotation) * link);
  }
};

}  // namespace detail

template <class Real, class Space>
void update_links(const Space& exec, Links<Real, Space>& links, const Momenta<Real, Space>& momenta,
                  double epsilon) {
  constexpr const char* function = "lamina::gauge::update_links";
  detail::check_links(function, links, links.lattice(), [&] {
    detail::require_lattice(function, "momenta", momenta.lattice(), links.lattice());
    detail::require(std::isfinite(static_cast<Real>(epsilon)), function, "epsilon", epsilon,
                    "must be finite");
  });
  require_same(links.lattice().communicator(), function, detail::Setting{"epsilon", epsilon});
  const auto& field = links.field();
  static const std::string label = function;
  detail::for_each_link<detail::Lanes<Real, Space>>(
      label, exec, field.block,
      detail::RotateLink<Real, Space>{field.access(), field.reader(),
                                      detail::MomentumAccess<Real, Space>(momenta),
                                      static_cast<Real>(epsilon), field.is_unitary});
}

#define LAMINA_INSTANCE(Real, Space)                                                         \
  template void update_links(const Space&, Links<Real, Space>&, const Momenta<Real, Space>&, \
                             double);
LAMINA_GAUGE_INSTANCES
#undef LAMINA_INSTANCE

}  // namespace lamina::gauge
