// The steps of an import of links, which Links and the file readers share.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "gauge/fields/checks.hpp"
#include "gauge/fields/link_field.hpp"
#include "gauge/import_export/link_kernels.hpp"

namespace lamina::gauge::detail {

template <class Real>
void require_anisotropy(const char* function, double anisotropy) {
  require(anisotropy > 0 && std::isnormal(static_cast<Real>(anisotropy)), function, "anisotropy",
          anisotropy, "must be positive, and finite in the links' precision");
}

template <class Real>
void require_two_rows_suffice(const char* function, double distance) {
  require(distance <= unitarity_bound<Real>, function, "the links' distance from SU(3)", distance,
          "12 reals hold links only up to ", unitarity_bound<Real>,
          "; reunitarize them, or store 18 reals");
}

/// Returns the largest distance from SU(3) on this rank, or 0 if that is within the bound. Waits.
template <class Real, class Space>
double sweep_import(const Space& exec, const LinkField<Real, Space>& field,
                    const CallerLinks<Real>& caller, Projection projection, bool writes) {
  const auto& excess = field.excess_distance;
  for_each("lamina::gauge::import_links", exec, caller.from.links(),
           ImportLinks<Real, Space>{field.access(), caller, projection, writes, excess.data()});
  std::uint64_t bits = 0;
  excess.copy_to_host(exec, &bits, 1);
  exec.fence("lamina::gauge::import_links");
  if (bits != 0) excess.set_zero(exec);
  return std::bit_cast<double>(bits);
}

/// Throws, before anything is written, if the field could not hold the links as asked.
template <class Real, class Space>
void check_import(const char* function, const Space& exec, const LinkField<Real, Space>& field,
                  const CallerLinks<Real>& caller, Projection projection) {
  if (projection == Projection::reunitarize) {
    require(sweep_import(exec, field, caller, projection, false) == 0, function, "projection",
            "reunitarize", "a link cannot be reunitarized: ", why_not_projectable);
  } else if (field.storage == Storage::reals12 && !caller.from.is_run) {
    require_two_rows_suffice<Real>(function, sweep_import(exec, field, caller, projection, false));
  }
}

template <class Real, class Space>
void import_run(const Space& exec, LinkField<Real, Space>& field, const CallerLinks<Real>& run,
                Projection projection) {
  const double distance = sweep_import(exec, field, run, projection, true);
  if (field.storage == Storage::reals12)
    field.distance_of_runs.assign(run.from.first_site, run.from.sites, distance);
  field.mark_unfinished();
}

}  // namespace lamina::gauge::detail
