#pragma once

#include <array>

namespace lamina::fourier {

using Vector = std::array<double, 3>;
using Matrix = std::array<Vector, 3>;  ///< [row][column]
/// Whole numbers of waves along the three cell vectors.
using Miller = std::array<int, 3>;

/// A periodic cell. It must be finite, right-handed and not singular. The phases of Miller indices
/// count from its origin: give a point that moves with the cell, such as LAMMPS's lower corner.
class Box {
 public:
  /// As in HOOMD: the cell vectors are (lx, 0, 0), (xy ly, ly, 0) and (xz lz, yz lz, lz).
  Box(double lx, double ly, double lz, double xy = 0, double xz = 0, double yz = 0,
      const Vector& origin = {});

  /// Any cell H, with the cell vectors as its columns.
  static Box from_cell(const Matrix& cell, const Vector& origin = {});

  const Matrix& cell() const& { return cell_; }
  const Matrix& inverse() const& { return inverse_; }
  const Vector& origin() const& { return origin_; }
  double volume() const { return volume_; }
  // A temporary gives copies, which outlive it.
  Matrix cell() const&& { return cell_; }
  Matrix inverse() const&& { return inverse_; }
  Vector origin() const&& { return origin_; }

  /// q = 2π H^-T n.
  Vector wave_vector(const Vector& miller) const;

  bool operator==(const Box&) const = default;

 private:
  Box() = default;
  void place(const Matrix& cell, const Vector& origin);

  Matrix cell_{};
  Matrix inverse_{};
  Vector origin_{};
  double volume_ = 0;
};

/// All that follow_box has learnt, as plain numbers for a restart file.
struct BoxState {
  Matrix cell{};
  Vector origin{};
  /// The listed Miller indices n are flipsᵀ n in this cell.
  std::array<Miller, 3> flips{};
};

}  // namespace lamina::fourier
