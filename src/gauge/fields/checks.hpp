// What the public calls check of their links and momenta, inside `agree`.
#pragma once

#include "core/ranks/agreement.hpp"
#include "gauge/fields/link_field.hpp"
#include "gauge/fields/momentum_field.hpp"
#include "gauge/geometry/lattice_checks.hpp"

namespace lamina::gauge::detail {

inline double largest_over_ranks(const Lattice& lattice, double value) {
  return std::ranges::max(lattice.communicator().gather(value));
}

/// The ranks of links or momenta, even of ones that were moved from.
template <class Field>
const Communicator& ranks_of(const Field& field) {
  return Internals::of(field).ranks();
}

template <class Real, class Space>
LinkField<Real, Space>& usable_links(const char* function, const Links<Real, Space>& links) {
  field_of(links).require_usable(function, "links");
  return field_of(links);
}

template <class Real, class Space>
LinkField<Real, Space>& usable_links(const char* function, const Links<Real, Space>& links,
                                     const Lattice& lattice) {
  require_lattice(function, "links", links.lattice(), lattice);
  return usable_links(function, links);
}

/// For the calls whose mathematics holds in SU(3) only.
template <class Real, class Space>
void require_nearly_unitary(const char* function, const LinkField<Real, Space>& links) {
  require(links.distance() <= nearly_unitary, function, "the links' distance from SU(3)",
          links.distance(), "must be at most ", nearly_unitary,
          "; declare the array's convention, or reunitarize");
}

/// `agree`, for a call that waits: it also throws on all ranks if an earlier call has spoilt the
/// links.
template <class Real, class Space, class Check>
void agree_and_require_sound(const char* function, const Space& exec,
                             const Links<Real, Space>& links, const Check& check) {
  exec.fence(function);
  try {
    agree(ranks_of(links), function, [&](SharedArguments& shared) {
      field_of(links).require_no_fault(function);
      check(shared);
    });
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::blow_up) field_of(links).mark_spoilt();
    throw;
  }
}

/// Runs set the anisotropy on their own rank alone, so a call that ends them compares it.
template <class Real, class Space>
void agree_on_anisotropy(const char* function, const Links<Real, Space>& links) {
  agree(ranks_of(links), function,
        [&](SharedArguments& shared) { shared.add("anisotropy()", links.anisotropy()); });
}

}  // namespace lamina::gauge::detail
