#pragma once

#include <array>

#include <lamina/core/decomposition.hpp>
#include <lamina/core/index.hpp>
#include <lamina/gauge/detail/namespace.hpp>

namespace lamina::gauge {

namespace detail {
struct LocalLattice;
}

/// x, y, z, t.
using Extents = std::array<int, 4>;

/// Coordinates within this rank's block, for kernels.
using Site = Kokkos::Array<int, 4>;

/// A periodic lattice with even extents, and this rank's block of it.
class Lattice {
 public:
  /// Collective.
  explicit Lattice(const Extents& extents, const Distribution& distribution = {});

  const Extents& extents() const& { return extents_; }
  Index volume() const;

  /// Where this rank's block starts.
  const Extents& local_origin() const& { return local_origin_; }
  /// Of this rank's block.
  const Extents& local_extents() const& { return local_extents_; }
  Index local_volume() const;

  const Decomposition<4>& decomposition() const& { return decomposition_; }
  const Communicator& communicator() const& { return decomposition_.communicator(); }

  // A temporary gives copies, which outlive it.
  Extents extents() const&& { return extents_; }
  Extents local_origin() const&& { return local_origin_; }
  Extents local_extents() const&& { return local_extents_; }
  Decomposition<4> decomposition() const&& { return decomposition_; }
  Communicator communicator() const&& { return communicator(); }

  /// Equal lattices have the same extents and are cut in the same way.
  bool operator==(const Lattice& other) const;

 private:
  friend struct detail::LocalLattice;
  explicit Lattice(const Decomposition<4>& decomposition);

  Extents extents_{};
  Decomposition<4> decomposition_;
  Extents local_origin_{};
  Extents local_extents_{};
};

}  // namespace lamina::gauge
