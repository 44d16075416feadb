#include <lamina/gauge/dynamics.hpp>
#include <lamina/gauge/exponential.hpp>

#include "core/instantiate.hpp"
#include "gauge/dynamics/moves.hpp"
#include "gauge/fields/checks.hpp"
#include "gauge/geometry/sweeps.hpp"

namespace lamina::gauge {
namespace detail {

template <class Real, class Space>
struct RotateLink {
  using V = Lanes<Real, Space>;
  LinkAccess<Real, Space> to;
  LinkAccess<Real, Space> from;
  MomentumAccess<Real, Space> momenta;
  Real spatial_epsilon;
  Real temporal_epsilon;
  bool is_unitary;
  FaultMark fault;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& site, int mu) const {
    const auto momentum = momenta.template load<V>(site, mu);
    const auto link = from.template load<V>(site, mu);
    const Real epsilon = mu == 3 ? temporal_epsilon : spatial_epsilon;
    const Matrix<V, 2> rotation = exponential(scaled(epsilon, traceless(momentum)));
    // A momentum that is not finite spoils every entry.
    bool is_sound = true;
    for (int lane = 0; lane < width_v<V>; ++lane)
      is_sound &= is_finite(get_lane(rotation.reals[0], lane));
    if (!is_sound) fault.raise();
    to.store(site, mu,
             is_unitary ? complete(polished(rotation * link)) : complete(rotation) * link);
  }
};

template <class Real, class Space>
void rotate_links(const Space& exec, LinkField<Real, Space>& links,
                  const MomentumField<Real, Space>& momenta, double spatial_epsilon,
                  double temporal_epsilon) {
  static const std::string label = "lamina::gauge::update_links";
  for_each_link<Lanes<Real, Space>>(
      label, exec, links.block,
      RotateLink<Real, Space>{.to = links.access(),
                              .from = links.reader(),
                              .momenta = momenta.access(),
                              .spatial_epsilon = static_cast<Real>(spatial_epsilon),
                              .temporal_epsilon = static_cast<Real>(temporal_epsilon),
                              .is_unitary = links.is_unitary(),
                              .fault = links.fault()});
}

}  // namespace detail

template <class Real, class Space>
void update_links(const Space& exec, Links<Real, Space>& links, const Momenta<Real, Space>& momenta,
                  double epsilon) {
  constexpr const char* function = "lamina::gauge::update_links";
  detail::agree(detail::ranks_of(links), function, [&](detail::SharedArguments& shared) {
    detail::require_lattice(function, "momenta", momenta.lattice(),
                            detail::usable_links(function, links).lattice);
    detail::require(detail::fits_in<Real>(epsilon), function, "epsilon", epsilon, "must be finite");
    shared.add("epsilon", epsilon);
  });
  detail::rotate_links(exec, detail::field_of(links), detail::field_of(momenta), epsilon, epsilon);
}

LAMINA_FUNCTION_OF_REALS(detail::rotate_links);
LAMINA_FUNCTION_OF_REALS(update_links);

}  // namespace lamina::gauge
