#include <lamina/gauge/momenta.hpp>

#include <optional>

#include "core/instantiate.hpp"
#include "gauge/fields/checks.hpp"
#include "gauge/import_export/export.hpp"

namespace lamina::gauge {
namespace detail {

/// positions() gives those of a SiteOrder, or null.
template <class Momenta, class T, class Positions>
CallerLayout<T> momentum_layout(const Momenta& momenta, const CallerField<T>& field,
                                const Positions& positions) {
  std::optional<CallerLayout<T>> layout;
  agree(ranks_of(momenta), field.function, [&] {
    layout = layout_of(field, "momenta", Block(momenta.lattice()), {{10}});
    layout->positions = positions();
  });
  return *layout;
}

template <class Real, class Space>
void import_momenta(const Space& exec, const MomentumAccess<Real, Space>& to,
                    const CallerLayout<const Real>& from) {
  for_each(
      "lamina::gauge::import_momenta", exec, from.links(), KOKKOS_LAMBDA(Index i) {
        const auto link = from.link(i);
        AntiHermitian<Real> momentum;
        for (int k = 0; k < 9; ++k) {
          momentum.reals[k] = link.entries.data[k * link.entries.stride[0]];
        }
        to.store(link.site, link.mu, momentum);
      });
}

template <class Real, class Space>
struct MomentumToExport {
  MomentumAccess<Real, Space> momenta;

  KOKKOS_FORCEINLINE_FUNCTION AntiHermitian<Real> operator()(const Block& /*block*/,
                                                             const Site& site, int mu) const {
    return momenta.load(site, mu);
  }
};

}  // namespace detail

template <class Real, class Space>
Momenta<Real, Space>::Momenta(const Space& exec, const Lattice& lattice)
    : state_(lattice.communicator()) {
  detail::agree(state_.ranks(), "lamina::gauge::Momenta", [&] { state_.emplace(exec, lattice); });
}

template <class Real, class Space>
const Lattice& Momenta<Real, Space>::lattice() const& {
  return state_->lattice;
}

template <class Real, class Space>
void Momenta<Real, Space>::set_zero(const Space& exec) {
  state_->set_zero(exec);
}

template <class Real, class Space>
void Momenta<Real, Space>::copy_from(const Space& exec, const Momenta& other) {
  constexpr const char* function = "lamina::gauge::Momenta::copy_from";
  detail::agree(state_.ranks(), function,
                [&] { detail::require_lattice(function, "other", other.lattice(), lattice()); });
  state_->copy_from(exec, *other.state_);
}

template <class Real, class Space>
void Momenta<Real, Space>::import_field(const Space& exec,
                                        const detail::CallerField<const Real>& from,
                                        const SiteOrder<Space>* order) {
  const auto layout = detail::momentum_layout(
      *this, from, [&] { return order ? order->positions(from.function, lattice()) : nullptr; });
  detail::import_momenta(exec, state_->access(), layout);
}

template <class Real, class Space>
void Momenta<Real, Space>::export_field(const Space& exec, const detail::CallerField<Real>& to,
                                        const SiteOrder<Space>* order) const {
  const auto layout = detail::momentum_layout(
      *this, to, [&] { return order ? order->positions(to.function, lattice()) : nullptr; });
  detail::export_elements("lamina::gauge::export_momenta", exec, layout,
                          detail::MomentumToExport<Real, Space>{state_->access()});
}

LAMINA_CLASS_OF_REALS(Momenta);

}  // namespace lamina::gauge
