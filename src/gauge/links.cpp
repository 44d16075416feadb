#include <lamina/gauge/links.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <utility>

#include "core/agreement.hpp"
#include "gauge/export.hpp"
#include "gauge/instantiate.hpp"
#include "gauge/link_field.hpp"
#include "gauge/link_kernels.hpp"

namespace lamina::gauge {
namespace {

template <class Real>
void require_anisotropy(const char* function, double anisotropy) {
  detail::require(anisotropy > 0 && std::isnormal(static_cast<Real>(anisotropy)), function,
                  "anisotropy", anisotropy, "must be positive, and finite in the links' precision");
}

template <class Real>
void require_two_rows_suffice(const char* function, double distance) {
  detail::require(distance <= unitarity_bound<Real>, function, "the links' distance from SU(3)",
                  distance, "12 reals hold links only up to ", unitarity_bound<Real>,
                  "; reunitarize them, or store 18 reals");
}

double largest_over_ranks(const Lattice& lattice, double value) {
  return std::ranges::max(lattice.communicator().gather(value));
}

/// Checks a caller's array, and then calls check_more(layout).
template <class T, class Check>
detail::CallerLayout<T> link_layout(const Lattice& lattice, const detail::CallerField<T>& field,
                                    const Convention& convention, const Check& check_more) {
  std::optional<detail::CallerLayout<T>> layout;
  const bool is_collective = field.order != detail::Order::lexicographic_run;
  (is_collective ? lattice.communicator() : Communicator()).agree([&] {
    require_anisotropy<std::remove_const_t<T>>(field.function, convention.anisotropy);
    layout = detail::layout_of(field, "links", detail::Block(lattice), {{3, 3, 2}, {2, 3, 2}});
    check_more(*layout);
  });
  return *layout;
}

}  // namespace

template <class Real, class Space>
Links<Real, Space>::Links(const Space& exec, const Lattice& lattice, Storage storage)
    : field_(std::make_unique<detail::LinkField<Real, Space>>(exec, lattice, storage)) {
  detail::set_to_identity(exec, field_->access(), field_->block);
}

template <class Real, class Space>
Links<Real, Space>::Links(Links&& other) noexcept = default;

template <class Real, class Space>
Links<Real, Space>& Links<Real, Space>::operator=(Links&& other) noexcept = default;

template <class Real, class Space>
Links<Real, Space>::~Links() = default;

template <class Real, class Space>
const Lattice& Links<Real, Space>::lattice() const {
  return field_->lattice;
}

template <class Real, class Space>
Storage Links<Real, Space>::storage() const {
  return field_->storage;
}

template <class Real, class Space>
bool Links<Real, Space>::is_unitary() const {
  return field_->is_unitary;
}

template <class Real, class Space>
double Links<Real, Space>::anisotropy() const {
  return field_->anisotropy;
}

template <class Real, class Space>
void Links<Real, Space>::set_anisotropy(double anisotropy) {
  constexpr const char* function = "lamina::gauge::Links::set_anisotropy";
  lattice().communicator().agree([&] { require_anisotropy<Real>(function, anisotropy); });
  require_same(lattice().communicator(), function, detail::Setting{"anisotropy", anisotropy});
  field_->anisotropy = anisotropy;
}

template <class Real, class Space>
void Links<Real, Space>::import_field(const Space& exec,
                                      const detail::CallerField<const Real>& from,
                                      const Convention& convention, Projection projection) {
  const auto layout = link_layout(lattice(), from, convention, [&](const auto& array) {
    const bool continues_runs = array.is_run && field_->has_unfinished_runs;
    detail::require(!continues_runs || convention.anisotropy == anisotropy(), from.function,
                    "convention.anisotropy", convention.anisotropy, "the runs before it had ",
                    anisotropy());
  });
  if (!layout.is_run) {
    require_same(lattice().communicator(), from.function,
                 detail::Setting{"convention.anisotropy", convention.anisotropy});
  }
  const auto sweep = [&](bool writes) {
    const auto& excess = field_->excess_distance;
    detail::for_each("lamina::gauge::import_links", exec, layout.links(),
                     detail::ImportLinks<Real, Space>{field_->access(), layout, convention,
                                                      projection, writes, excess.data()});
    std::uint64_t bits = 0;
    Kokkos::deep_copy(exec, bits, excess);
    exec.fence("lamina::gauge::import_links");
    if (bits != 0) Kokkos::deep_copy(exec, excess, 0);
    return std::bit_cast<double>(bits);
  };
  if (layout.is_run) {
    const double distance = sweep(true);
    if (storage() == Storage::reals12)
      field_->distance_of_runs.assign(layout.first_site, layout.sites, distance);
    field_->has_unfinished_runs = true;
    field_->is_unitary = false;
  } else {
    if (storage() == Storage::reals12) {
      require_two_rows_suffice<Real>(from.function, largest_over_ranks(lattice(), sweep(false)));
    }
    field_->mark_finished(largest_over_ranks(lattice(), sweep(true)) <= unitarity_bound<Real>);
  }
  field_->anisotropy = convention.anisotropy;
}

template <class Real, class Space>
void Links<Real, Space>::finish_import(const Space& exec) {
  constexpr const char* function = "lamina::gauge::Links::finish_import";
  field_->agree_on_anisotropy(function);
  // Another rank may have imported runs, and a refusal holds on all.
  field_->has_unfinished_runs = true;
  field_->is_unitary = false;
  const double distance = distance_from_su3(exec);
  if (storage() == Storage::reals12) require_two_rows_suffice<Real>(function, distance);
  field_->mark_finished(distance <= unitarity_bound<Real>);
}

template <class Real, class Space>
void Links<Real, Space>::export_field(const Space& exec, const detail::CallerField<Real>& to,
                                      const Convention& convention) const {
  const auto layout = link_layout(lattice(), to, convention, [&](const auto& array) {
    // Unfinished runs may be read back, unless third rows that mattered were dropped.
    if (!field_->distance_of_runs.are_all_zero()) field_->require_finished(to.function, "*this");
    detail::require(array.reals == 18 || is_unitary() || storage() == Storage::reals12, to.function,
                    "the rows of links", 2,
                    "hold only unitary links; reunitarize them, or export 3 rows");
  });
  detail::export_elements("lamina::gauge::export_links", exec, layout,
                          detail::LinkToExport<Real, Space>{field_->access(), convention});
}

template <class Real, class Space>
void Links<Real, Space>::copy_from(const Space& exec, const Links& other) {
  constexpr const char* function = "lamina::gauge::Links::copy_from";
  lattice().communicator().agree([&] {
    detail::require_lattice(function, "other", other.lattice(), lattice());
    other.field_->require_finished(function, "other");
    detail::require(other.is_unitary() || storage() == Storage::reals18, function,
                    "other.is_unitary()", "false", "12 reals hold only unitary links");
  });
  detail::copy_links(exec, field_->access(), other.field_->access(), field_->block);
  field_->anisotropy = other.anisotropy();
  field_->mark_finished(other.is_unitary());
}

template <class Real, class Space>
void Links<Real, Space>::reunitarize(const Space& exec) {
  field_->agree_on_anisotropy("lamina::gauge::Links::reunitarize");
  detail::reunitarize_links(exec, field_->access(), field_->block);
  field_->mark_finished(true);
}

template <class Real, class Space>
double Links<Real, Space>::distance_from_su3(const Space& exec) const {
  Real largest = 0;
  Kokkos::parallel_reduce("lamina::gauge::measure_links",
                          Kokkos::RangePolicy<Space>(exec, 0, field_->block.volume()),
                          detail::MeasureLinks<Real, Space>{field_->block, field_->access()},
                          Kokkos::Max<Real>(largest));
  return largest_over_ranks(lattice(),
                            std::max<double>(largest, field_->distance_of_runs.largest()));
}

#define LAMINA_INSTANCE(Real, Space) template class Links<Real, Space>;
LAMINA_GAUGE_INSTANCES
#undef LAMINA_INSTANCE

}  // namespace lamina::gauge
