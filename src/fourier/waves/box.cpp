#include <lamina/fourier/box.hpp>

#include <algorithm>
#include <cmath>

#include <lamina/core/error.hpp>
#include <lamina/core/scalar.hpp>

namespace lamina::fourier {

using lamina::detail::require;

Box::Box(double lx, double ly, double lz, double xy, double xz, double yz, const Vector& origin) {
  for (const auto& [name, length] : {std::pair{"lx", lx}, {"ly", ly}, {"lz", lz}}) {
    require(std::isfinite(length) && length > 0, "lamina::fourier::Box", name, length,
            "must be positive and finite, or the box is singular");
  }
  for (const auto& [name, tilt] : {std::pair{"xy", xy}, {"xz", xz}, {"yz", yz}}) {
    require(std::isfinite(tilt), "lamina::fourier::Box", name, tilt, "must be finite");
  }
  place({{{lx, xy * ly, xz * lz}, {0, ly, yz * lz}, {0, 0, lz}}}, origin);
}

Box Box::from_cell(const Matrix& cell, const Vector& origin) {
  Box box;
  box.place(cell, origin);
  return box;
}

void Box::place(const Matrix& cell, const Vector& origin) {
  require(std::ranges::all_of(origin, lamina::detail::is_finite<double>), "lamina::fourier::Box",
          "origin", origin, "must be finite");
  origin_ = origin;
  const auto cofactor = [&](int row, int column) {
    const auto at = [&](int down, int right) -> long double {
      return cell[(row + down) % 3][(column + right) % 3];
    };
    return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
  };
  long double determinant = 0;
  double volume_if_upright = 1;
  for (int column = 0; column < 3; ++column) {
    determinant += cell[0][column] * cofactor(0, column);
    volume_if_upright *= std::hypot(cell[0][column], cell[1][column], cell[2][column]);
  }
  cell_ = cell;
  volume_ = static_cast<double>(determinant);
  // Rounding leaves a flat cell with a tiny volume of either sign.
  constexpr double flattest = 1e-12;
  require(std::isnormal(volume_) && volume_ > flattest * volume_if_upright, "lamina::fourier::Box",
          "cell", cell, "is singular, left-handed or not finite; its volume is ", volume_);
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      inverse_[column][row] = static_cast<double>(cofactor(row, column) / determinant);
    }
  }
}

Vector Box::wave_vector(const Vector& miller) const {
  Vector q{};
  for (int axis = 0; axis < 3; ++axis) {
    for (int index = 0; index < 3; ++index) q[axis] += inverse_[index][axis] * miller[index];
    q[axis] *= two_pi<double>;
  }
  return q;
}

}  // namespace lamina::fourier
