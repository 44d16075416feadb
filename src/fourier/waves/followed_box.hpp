#pragma once

#include <string_view>

#include <lamina/fourier/box.hpp>

#include "core/ranks/agreement.hpp"

namespace lamina::fourier::detail {

/// The present box of a simulation, and the flips that its cell has made since the Miller indices
/// were listed. A flip describes the same lattice by other cell vectors.
class FollowedBox {
 public:
  explicit FollowedBox(const Box& box);
  FollowedBox(std::string_view function, const BoxState& state);

  /// The same waves in the next box. Throws unless that is a small strain away, flipped or not.
  FollowedBox followed(std::string_view function, const Box& next) const;

  const Box& box() const { return box_; }
  BoxState state() const;

  /// From a position to its fractional coordinates in the cell of the listed indices.
  Matrix to_fractional() const;
  Vector wave_vector(const Vector& listed_miller) const;

  void add_to(lamina::detail::SharedArguments& shared) const;

  bool operator==(const FollowedBox&) const = default;

 private:
  Box box_;
  /// Whole numbers, with determinant 1.
  Matrix flips_;
};

}  // namespace lamina::fourier::detail
