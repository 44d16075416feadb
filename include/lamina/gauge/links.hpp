#pragma once

#include <array>
#include <limits>

#include <lamina/core/detail/owned.hpp>
#include <lamina/gauge/detail/arrays.hpp>
#include <lamina/gauge/lattice.hpp>
#include <lamina/gauge/link_reader.hpp>
#include <lamina/gauge/site_order.hpp>

namespace lamina::gauge {
namespace detail {
template <class Real, class Space>
class LinkField;
}

/// 12 reals are the first two rows, and so hold SU(3) matrices only.
enum class Storage { reals18, reals12 };

/// The factors that the links in a caller's array carry. Import takes them out; export puts them
/// in.
struct Convention {
  /// MILC's: (−1)^t, (−1)^(t+x) and (−1)^(t+x+y) on the x, y and z links.
  bool staggered_phases = false;
  /// The time links of the last time slice are negated.
  bool antiperiodic_time = false;
  /// Spatial links are divided by this.
  double anisotropy = 1;
  /// Import reunitarises the links that lie within this distance of SU(3), so that they count as
  /// unitary. At most 1e-4.
  double tolerance = 0;
};

/// What import does to each link once the convention's factors are out.
enum class Projection { none, reunitarize };

/// Links within this distance_from_su3 count as unitary.
template <class Real>
inline constexpr double unitarity_bound = 32 *
                                          static_cast<double>(std::numeric_limits<Real>::epsilon());

/// The links of this rank's block, in Lamina's own layout. Unless noted, calls are collective.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
class Links {
  static_assert(detail::check_field_types<Real, Space>());

 public:
  /// Every link starts as the identity.
  Links(const Space& exec, const Lattice& lattice, Storage storage = Storage::reals18);

  const Lattice& lattice() const&;
  Lattice lattice() const&& { return lattice(); }
  Storage storage() const;
  /// Whether every link is in SU(3), within unitarity_bound.
  bool is_unitary() const;

  /// ξ, by which actions, path tables and the flow weigh their loops. Import sets it from the
  /// convention.
  double anisotropy() const;
  void set_anisotropy(double anisotropy);

  /// From a View [site][4][rows][3][2], or a flat one, with 3 or 2 rows and even sites first.
  /// Waits.
  template <class View>
  void import_milc(const Space& exec, const View& links, const Convention& convention = {},
                   Projection projection = Projection::none) {
    import_field(
        exec, detail::milc_field<Space, const Real, 5>("lamina::gauge::Links::import_milc", links),
        convention, projection);
  }

  /// The same with the sites in any order.
  template <class View>
  void import_milc(const Space& exec, const View& links, const SiteOrder<Space>& order,
                   const Convention& convention = {}, Projection projection = Projection::none) {
    import_field(
        exec, detail::milc_field<Space, const Real, 5>("lamina::gauge::Links::import_milc", links),
        convention, projection, &order);
  }

  /// From a View [site][rows][3][2], or a flat one, for each direction. Waits.
  template <class View>
  void import_qdp(const Space& exec, const std::array<View, 4>& links,
                  const Convention& convention = {}, Projection projection = Projection::none) {
    import_field(exec,
                 detail::qdp_field<Space, const Real, 4>("lamina::gauge::Links::import_qdp", links),
                 convention, projection);
  }

  /// From a View [n][4][rows][3][2] of n sites in the block's lexicographic order. Waits, and is
  /// not collective. After the last run, call finish_import.
  template <class View>
  void import_sites(const Space& exec, const View& links, Index first_site,
                    const Convention& convention = {}, Projection projection = Projection::none) {
    import_field(exec,
                 detail::run_field<Space, const Real>("lamina::gauge::Links::import_sites", links,
                                                      first_site),
                 convention, projection);
  }

  /// Finds out whether the links are unitary, and throws if 12 reals cannot hold them. Waits.
  void finish_import(const Space& exec);

  /// Into an array of the form that import_milc takes. Does not wait.
  template <class View>
  void export_milc(const Space& exec, const View& links, const Convention& convention = {}) const {
    export_field(exec,
                 detail::milc_field<Space, Real, 5>("lamina::gauge::Links::export_milc", links),
                 convention);
  }

  template <class View>
  void export_milc(const Space& exec, const View& links, const SiteOrder<Space>& order,
                   const Convention& convention = {}) const {
    export_field(exec,
                 detail::milc_field<Space, Real, 5>("lamina::gauge::Links::export_milc", links),
                 convention, &order);
  }

  /// Into arrays of the form that import_qdp takes. Does not wait.
  template <class View>
  void export_qdp(const Space& exec, const std::array<View, 4>& links,
                  const Convention& convention = {}) const {
    export_field(exec, detail::qdp_field<Space, Real, 4>("lamina::gauge::Links::export_qdp", links),
                 convention);
  }

  /// Not collective.
  template <class View>
  void export_sites(const Space& exec, const View& links, Index first_site,
                    const Convention& convention = {}) const {
    export_field(
        exec,
        detail::run_field<Space, Real>("lamina::gauge::Links::export_sites", links, first_site),
        convention);
  }

  /// For a kernel of your own on `exec`, which reads sites up to `reach` outside the block.
  LinkReader<Real, Space> reader(const Space& exec, int reach = 1) const;

  /// `other` has the same lattice, and either storage.
  void copy_from(const Space& exec, const Links& other);

  /// Replaces each link by the SU(3) matrix that Gram-Schmidt makes of its first two rows.
  /// If a link has none, the next call that waits for these links throws.
  void reunitarize(const Space& exec);

  /// The largest over all links. Waits.
  double distance_from_su3(const Space& exec) const;

 private:
  friend struct detail::Internals;
  using State = detail::Owned<detail::LinkField<Real, Space>>;

  explicit Links(State state);

  void import_field(const Space& exec, const detail::CallerField<const Real>& from,
                    const Convention& convention, Projection projection,
                    const SiteOrder<Space>* order = nullptr);
  void export_field(const Space& exec, const detail::CallerField<Real>& to,
                    const Convention& convention, const SiteOrder<Space>* order = nullptr) const;

  State state_;
};

}  // namespace lamina::gauge
