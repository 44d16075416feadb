#pragma once

#include <lamina/core/communicator.hpp>
#include <lamina/core/detail/owned.hpp>
#include <lamina/lb/fields.hpp>

namespace lamina::lb {

/// fill_ghosts for a caller's fields that are split over ranks, along any axes. It owns the message
/// buffers. Every call that takes `exec` is collective.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
class GhostExchange {
  static_assert(std::is_same_v<Real, float> || std::is_same_v<Real, double>,
                "lattice Boltzmann fields hold float or double");

 public:
  /// `size` is that of the whole grid, without ghosts.
  GhostExchange(const Space& exec, const Size& size, int ghost_layers,
                const Distribution& distribution);

  /// The interior nodes that this rank's fields must hold.
  Box block() const;

  /// For a field of at most 19 components.
  template <class Field>
  void fill_ghosts(const Space& exec, const Field& field, const Images& images) {
    fill(exec, detail::strided<Space, Real, 4>(field), images, detail::Quantity::invariant);
  }

  template <class Field>
  void fill_velocity_ghosts(const Space& exec, const Field& velocity, const Images& images) {
    fill(exec, detail::strided<Space, Real, 4>(velocity), images, detail::Quantity::velocity);
  }

 private:
  void fill(const Space& exec, const detail::Strided<Real, 4>& field, const Images& images,
            detail::Quantity quantity);

  struct Plan;
  lamina::detail::Owned<Plan> plan_;
};

}  // namespace lamina::lb
