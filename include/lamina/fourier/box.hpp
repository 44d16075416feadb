#pragma once

#include <array>

namespace lamina::fourier {

using Vector = std::array<double, 3>;
using Matrix = std::array<Vector, 3>;  ///< [row][column]
using Miller = std::array<int, 3>;

/// A periodic cell. It must be finite, right-handed and not singular.
class Box {
 public:
  /// As in HOOMD: the cell vectors are (lx, 0, 0), (xy ly, ly, 0) and (xz lz, yz lz, lz).
  Box(double lx, double ly, double lz, double xy = 0, double xz = 0, double yz = 0);

  /// Any cell H, with the cell vectors as its columns.
  static Box from_cell(const Matrix& cell);

  const Matrix& cell() const { return cell_; }
  const Matrix& inverse() const { return inverse_; }
  double volume() const { return volume_; }

  /// q = 2π H^-T n.
  Vector wave_vector(const Vector& miller) const;

  bool operator==(const Box&) const = default;

 private:
  Box() = default;
  void set_cell(const Matrix& cell);

  Matrix cell_{};
  Matrix inverse_{};
  double volume_ = 0;
};

}  // namespace lamina::fourier
