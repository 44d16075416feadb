#pragma once

#include "gauge/link_field.hpp"

namespace lamina::gauge::detail {

/// Throws on all ranks of `lattice` unless `links` are on it and complete, and check_more() passes.
template <class Real, class Space, class Check>
void check_links(const char* function, const Links<Real, Space>& links, const Lattice& lattice,
                 const Check& check_more) {
  lattice.communicator().agree([&] {
    require_lattice(function, "links", links.lattice(), lattice);
    links.field().require_finished(function, "links");
    check_more();
  });
}

/// The same for a call that takes links on any lattice, and nothing else to check.
template <class Real, class Space>
void check_links(const char* function, const Links<Real, Space>& links) {
  check_links(function, links, links.lattice(), [] {});
}

}  // namespace lamina::gauge::detail
