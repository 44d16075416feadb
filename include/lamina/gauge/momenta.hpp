#pragma once

#include <array>

#include <lamina/core/detail/owned.hpp>
#include <lamina/gauge/detail/arrays.hpp>
#include <lamina/gauge/lattice.hpp>
#include <lamina/gauge/site_order.hpp>

namespace lamina::gauge {
namespace detail {
template <class Real, class Space>
class MomentumField;
}

/// An anti-Hermitian matrix for each link of this rank's block, in Lamina's own layout.
/// No call waits. On several ranks, all but set_zero are collective.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
class Momenta {
  static_assert(detail::check_field_types<Real, Space>());

 public:
  /// Every momentum starts as zero.
  Momenta(const Space& exec, const Lattice& lattice);

  const Lattice& lattice() const&;
  Lattice lattice() const&& { return lattice(); }

  /// From a View [site][4][10], or a flat one, with even sites first. The tenth real is ignored.
  template <class View>
  void import_milc(const Space& exec, const View& momenta) {
    import_field(exec, detail::milc_field<Space, const Real, 3>(
                           "lamina::gauge::Momenta::import_milc", momenta));
  }

  /// The same with the sites in any order.
  template <class View>
  void import_milc(const Space& exec, const View& momenta, const SiteOrder<Space>& order) {
    import_field(
        exec,
        detail::milc_field<Space, const Real, 3>("lamina::gauge::Momenta::import_milc", momenta),
        &order);
  }

  /// From a View [site][10], or a flat one, for each direction.
  template <class View>
  void import_qdp(const Space& exec, const std::array<View, 4>& momenta) {
    import_field(exec, detail::qdp_field<Space, const Real, 2>("lamina::gauge::Momenta::import_qdp",
                                                               momenta));
  }

  /// The tenth real is set to 0.
  template <class View>
  void export_milc(const Space& exec, const View& momenta) const {
    export_field(
        exec, detail::milc_field<Space, Real, 3>("lamina::gauge::Momenta::export_milc", momenta));
  }

  template <class View>
  void export_milc(const Space& exec, const View& momenta, const SiteOrder<Space>& order) const {
    export_field(exec,
                 detail::milc_field<Space, Real, 3>("lamina::gauge::Momenta::export_milc", momenta),
                 &order);
  }

  template <class View>
  void export_qdp(const Space& exec, const std::array<View, 4>& momenta) const {
    export_field(exec,
                 detail::qdp_field<Space, Real, 2>("lamina::gauge::Momenta::export_qdp", momenta));
  }

  void set_zero(const Space& exec);
  void copy_from(const Space& exec, const Momenta& other);

 private:
  friend struct detail::Internals;

  void import_field(const Space& exec, const detail::CallerField<const Real>& from,
                    const SiteOrder<Space>* order = nullptr);
  void export_field(const Space& exec, const detail::CallerField<Real>& to,
                    const SiteOrder<Space>* order = nullptr) const;

  detail::Owned<detail::MomentumField<Real, Space>> state_;
};

}  // namespace lamina::gauge
