#include "fourier/waves/followed_box.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace lamina::fourier::detail {
namespace {

using lamina::detail::require;

constexpr Matrix identity{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
/// Far above any one step of a barostat or of shear, and far below half a flip.
constexpr double largest_strain = 0.2;
constexpr double most_flips = 1 << 30;

template <class Entry>
Matrix matrix_of(const Entry& entry) {
  Matrix result{};
  for (int i = 0; i < 9; ++i) result[i / 3][i % 3] = entry(i / 3, i % 3);
  return result;
}

Matrix product(const Matrix& a, const Matrix& b) {
  return matrix_of(
      [&](int i, int j) { return a[i][0] * b[0][j] + a[i][1] * b[1][j] + a[i][2] * b[2][j]; });
}

double largest_difference(const Matrix& a, const Matrix& b) {
  double largest = 0;
  for (int i = 0; i < 9; ++i)
    largest = std::max(largest, std::abs(a[i / 3][i % 3] - b[i / 3][i % 3]));
  return largest;
}

/// Whether a matrix of whole numbers maps a lattice onto itself.
bool is_flip(const Matrix& m) {
  if (largest_difference(m, {}) > most_flips) return false;
  // Modulo 2⁶⁴, since double would round these products.
  const auto at = [&](int i, int j) {
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(m[i][j % 3]));
  };
  std::uint64_t determinant = 0;
  for (int j = 0; j < 3; ++j)
    determinant += at(0, j) * (at(1, j + 1) * at(2, j + 2) - at(1, j + 2) * at(2, j + 1));
  return determinant == 1;
}

Matrix inverse_of_flip(const Matrix& flip) {
  const auto at = [&](int i, int j) { return flip[i % 3][j % 3]; };
  return matrix_of([&](int j, int i) {
    return at(i + 1, j + 1) * at(i + 2, j + 2) - at(i + 1, j + 2) * at(i + 2, j + 1);
  });
}

}  // namespace

FollowedBox::FollowedBox(const Box& box) : box_(box), flips_(identity) {}

FollowedBox::FollowedBox(std::string_view function, const BoxState& state)
    : box_(Box::from_cell(state.cell, state.origin)),
      flips_(matrix_of([&](int i, int j) { return state.flips[i][j]; })) {
  require(is_flip(flips_), function, "state.flips", state.flips,
          "must have the determinant 1, and no entry beyond ", most_flips);
}

FollowedBox FollowedBox::followed(std::string_view function, const Box& next) const {
  const Matrix change = product(box_.inverse(), next.cell());
  const Matrix flip = matrix_of([&](int i, int j) { return std::round(change[i][j]); });
  const Matrix deformation = product(product(next.cell(), inverse_of_flip(flip)), box_.inverse());
  // In a slender box, a small strain can move a corner so far that it might as well be a flip.
  require(is_flip(flip) && largest_difference(change, flip) <= largest_strain &&
              largest_difference(deformation, identity) <= largest_strain,
          function, "box", next.cell(), "is neither a strain of up to ", largest_strain,
          " from the last box, ", box_.cell(), ", nor a flip of it; set_box starts afresh");
  FollowedBox result(next);
  result.flips_ = product(flips_, flip);
  require(is_flip(result.flips_), function, "box", next.cell(), "has flipped more than ",
          most_flips, " times in one direction; set_box starts afresh");
  return result;
}

BoxState FollowedBox::state() const {
  BoxState state{box_.cell(), box_.origin()};
  for (int i = 0; i < 9; ++i) state.flips[i / 3][i % 3] = static_cast<int>(flips_[i / 3][i % 3]);
  return state;
}

Matrix FollowedBox::to_fractional() const { return product(flips_, box_.inverse()); }

Vector FollowedBox::wave_vector(const Vector& listed_miller) const {
  Vector miller{};
  for (int i = 0; i < 9; ++i) miller[i % 3] += listed_miller[i / 3] * flips_[i / 3][i % 3];
  return box_.wave_vector(miller);
}

void FollowedBox::add_to(lamina::detail::SharedArguments& shared) const {
  shared.add("box", box_.cell());
  shared.add("box.origin", box_.origin());
  shared.add("the box's flips", flips_);
}

}  // namespace lamina::fourier::detail
