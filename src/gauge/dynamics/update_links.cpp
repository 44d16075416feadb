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
  Real epsilon;
  bool is_unitary;
  FaultMark fault;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& site, int mu) const {
    const auto momentum = momenta.template load<V>(site, mu);
    const auto link = from.template load<V>(site, mu);

    const Matrix<V, 2> rotation = exponential(scaled(epsilon, traceless(momentum)));
    fault.raise_unless_finite(rotation.reals[0], lanes_within(site, to.block_width));
    to.store(site, mu,
             is_unitary ? complete(polished(rotation * link)) : complete(rotation) * link);
  }
};

template <class Real, class Space>
void rotate_links(const Space& exec, LinkField<Real, Space>& to, const LinkField<Real, Space>& from,
                  const MomentumField<Real, Space>& momenta, double epsilon,
                  const FaultMark& fault) {
  static const std::string label = "lamina::gauge::update_links";
  for_each_link<Lanes<Real, Space>>(label, exec, to.block,
                                    RotateLink<Real, Space>{.to = to.access(),
                                                            .from = from.reader(),
                                                            .momenta = momenta.access(),
                                                            .epsilon = static_cast<Real>(epsilon),
                                                            .is_unitary = from.is_unitary(),
                                                            .fault = fault});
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
  auto& field = detail::field_of(links);
  detail::rotate_links(exec, field, field, detail::field_of(momenta), epsilon, field.fault());
}

LAMINA_FUNCTION_OF_REALS(detail::rotate_links);
LAMINA_FUNCTION_OF_REALS(update_links);

}  // namespace lamina::gauge
