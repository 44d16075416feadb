#pragma once

#include <lamina/gauge/lattice.hpp>

#include "core/ranks/agreement.hpp"

namespace lamina::gauge::detail {

/// Makes a Lattice among the checks of another call, with no collective of its own.
struct LocalLattice {
  static Lattice make(const Extents& extents, const Distribution& distribution,
                      SharedArguments& shared);
};

/// Throws unless the lattice of `argument` is the `expected` one.
void require_lattice(const char* function, const char* argument, const Lattice& lattice,
                     const Lattice& expected);

}  // namespace lamina::gauge::detail
