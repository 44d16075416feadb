#include <lamina/gauge/momenta.hpp>

#include <optional>

#include "gauge/access.hpp"
#include "gauge/export.hpp"
#include "gauge/instantiate.hpp"

namespace lamina::gauge {
namespace detail {

template <class T>
CallerLayout<T> momentum_layout(const Lattice& lattice, const CallerField<T>& field) {
  std::optional<CallerLayout<T>> layout;
  lattice.communicator().agree(
      [&] { layout = layout_of(field, "momenta", Block(lattice), {{10}}); });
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

/// Copies `count` reals, a multiple of the margin, or writes zeros if `from` is null.
template <class Real, class Space>
void fill_reals(const char* label, const Space& exec, Real* to, const Real* from, Index count) {
  constexpr int run = wide_bytes / sizeof(Real);
  for_each(
      label, exec, count / run, KOKKOS_LAMBDA(Index i) {
        store_wide(to + run * i,
                   from == nullptr ? Wide<Real, run>{} : load_wide<run>(from + run * i));
      });
}

}  // namespace detail

template <class Real, class Space>
Momenta<Real, Space>::Momenta(const Space& exec, const Lattice& lattice) : lattice_(lattice) {
  lattice.communicator().agree([&] {
    reals_ = std::make_unique<Reals>(detail::allocate<Real>(
        "lamina::gauge::momenta", exec, detail::MomentumAccess<Real, Space>::size(lattice)));
  });
  set_zero(exec);
}

template <class Real, class Space>
void Momenta<Real, Space>::set_zero(const Space& exec) {
  detail::fill_reals<Real>("lamina::gauge::zero_momenta", exec, data(), nullptr, reals_->size());
}

template <class Real, class Space>
void Momenta<Real, Space>::copy_from(const Space& exec, const Momenta& other) {
  lattice_.communicator().agree([&] {
    detail::require_lattice("lamina::gauge::Momenta::copy_from", "other", other.lattice_, lattice_);
  });
  detail::fill_reals<Real>("lamina::gauge::copy_momenta", exec, data(), other.data(),
                           reals_->size());
}

template <class Real, class Space>
void Momenta<Real, Space>::import_field(const Space& exec,
                                        const detail::CallerField<const Real>& from) {
  detail::import_momenta(exec, detail::MomentumAccess<Real, Space>(*this),
                         detail::momentum_layout(lattice_, from));
}

template <class Real, class Space>
void Momenta<Real, Space>::export_field(const Space& exec,
                                        const detail::CallerField<Real>& to) const {
  detail::export_elements(
      "lamina::gauge::export_momenta", exec, detail::momentum_layout(lattice_, to),
      detail::MomentumToExport<Real, Space>{detail::MomentumAccess<Real, Space>(*this)});
}

#define LAMINA_INSTANCE(Real, Space) template class Momenta<Real, Space>;
LAMINA_GAUGE_INSTANCES
#undef LAMINA_INSTANCE

}  // namespace lamina::gauge
