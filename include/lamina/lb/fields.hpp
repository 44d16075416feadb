// Kernels on the caller's own fields: Views indexed (x, y, z, component), ghost layers included.
#pragma once

#include <optional>

#include <lamina/core/detail/strided.hpp>
#include <lamina/lb/box.hpp>
#include <lamina/lb/node.hpp>

namespace lamina::lb {

/// The options of collide.
struct Collision {
  /// The even relaxation rate, in (0, 2).
  double omega = 1;
  /// Velocity of the periodic image above the grid.
  double shear_velocity = 0;
  Axis flow = Axis::x;
  Axis gradient = Axis::y;
  /// Added to the force of every node.
  std::array<double, 3> force{};
  int ghost_layers = 1;
  /// For a block of a larger grid: its first row along the gradient, and the rows of the grid.
  Index first_row = 0;
  std::optional<Index> grid_rows{};
  /// The nodes to collide, counted from the first interior node; all interior nodes by default.
  std::optional<Box> region{};
};

/// The periodic images of a box under shear.
struct Images {
  /// How far the image above the box has moved along the flow.
  double offset = 0;
  /// Its velocity, which only fill_velocity_ghosts uses.
  double shear_velocity = 0;
  Axis flow = Axis::x;
  Axis gradient = Axis::y;
  int ghost_layers = 1;
};

namespace detail {

template <class View>
struct FieldReal {
  using type = typename View::non_const_value_type;
  static_assert(std::is_same_v<type, float> || std::is_same_v<type, double>,
                "lattice Boltzmann fields hold float or double");
};

template <class Real, class Space>
void collide(const Space& exec, const Strided<Real, 4>& pdfs, const Strided<const Real, 4>* force,
             const Collision& collision);

enum class Quantity { invariant, velocity };

template <class Real, class Space>
void fill_ghosts(const Space& exec, const Strided<Real, 4>& field, const Images& images,
                 Quantity quantity);

}  // namespace detail

/// Collides the 19 full populations of each node in place, and shifts those about to cross the
/// shear plane. `force` has 3 components, with or without the ghost layers. Does not wait.
template <class Space, class Pdfs, class Force>
void collide(const Space& exec, const Pdfs& pdfs, const Force& force, const Collision& collision) {
  using Real = typename detail::FieldReal<Pdfs>::type;
  const auto per_node = detail::strided<Space, const Real, 4>(force);
  detail::collide<Real>(exec, detail::strided<Space, Real, 4>(pdfs), &per_node, collision);
}

/// The same with no force per node.
template <class Space, class Pdfs>
void collide(const Space& exec, const Pdfs& pdfs, const Collision& collision) {
  using Real = typename detail::FieldReal<Pdfs>::type;
  detail::collide<Real>(exec, detail::strided<Space, Real, 4>(pdfs), nullptr, collision);
}

/// Fills every ghost node of populations, a force or any other field from the periodic images,
/// resampling across the shear plane. Does not wait.
template <class Space, class Field>
void fill_ghosts(const Space& exec, const Field& field, const Images& images) {
  using Real = typename detail::FieldReal<Field>::type;
  detail::fill_ghosts<Real>(exec, detail::strided<Space, Real, 4>(field), images,
                            detail::Quantity::invariant);
}

/// The same for a velocity field, whose images also move with +-shear_velocity.
template <class Space, class Field>
void fill_velocity_ghosts(const Space& exec, const Field& velocity, const Images& images) {
  using Real = typename detail::FieldReal<Field>::type;
  detail::fill_ghosts<Real>(exec, detail::strided<Space, Real, 4>(velocity), images,
                            detail::Quantity::velocity);
}

}  // namespace lamina::lb
