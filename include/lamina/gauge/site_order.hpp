#pragma once

#include <cstdint>
#include <span>

#include <lamina/core/detail/owned.hpp>
#include <lamina/gauge/lattice.hpp>

namespace lamina::gauge {

/// The order of the sites in a caller's arrays, and how the caller has cut the lattice, both taken
/// from the sites' coordinates.
template <class Space = Kokkos::DefaultExecutionSpace>
class SiteOrder {
 public:
  /// `coordinates` are those in the whole lattice of each of this rank's sites. They must fill one
  /// block, and the ranks must count through the blocks with x fastest. Collective.
  SiteOrder(const Space& exec, const Extents& extents, std::span<const Extents> coordinates,
            const Communicator& communicator = {});

  /// The lattice for the links and momenta.
  Lattice lattice() const;

 private:
  template <class, class>
  friend class Links;
  template <class, class>
  friend class Momenta;
  struct State;

  /// For each site in lexicographic order, where the caller has it. Throws unless `fields` is
  /// lattice().
  const std::uint32_t* positions(const char* function, const Lattice& fields) const;

  detail::Owned<State> state_;
};

}  // namespace lamina::gauge
