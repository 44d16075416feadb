#pragma once

#include <array>

#include <lamina/core/decomposition.hpp>
#include <lamina/core/index.hpp>
#include <lamina/gauge/detail/namespace.hpp>

namespace lamina::gauge {

/// x, y, z, t.
using Extents = std::array<int, 4>;

/// A periodic lattice with even extents, and this rank's block of it.
class Lattice {
 public:
  /// Collective.
  explicit Lattice(const Extents& extents, const Distribution& distribution = {});

  const Extents& extents() const { return extents_; }
  Index volume() const;

  const Extents& local_origin() const { return local_origin_; }
  const Extents& local_extents() const { return local_extents_; }
  Index local_volume() const;

  const Decomposition<4>& decomposition() const { return decomposition_; }
  const Communicator& communicator() const { return decomposition_.communicator(); }

  /// Equal lattices have the same extents and are cut in the same way.
  bool operator==(const Lattice& other) const;

 private:
  Extents extents_;
  Decomposition<4> decomposition_;
  Extents local_origin_{};
  Extents local_extents_{};
};

namespace detail {

/// Throws unless the lattice of `argument` is the `expected` one.
void require_lattice(const char* function, const char* argument, const Lattice& lattice,
                     const Lattice& expected);

}  // namespace detail
}  // namespace lamina::gauge
