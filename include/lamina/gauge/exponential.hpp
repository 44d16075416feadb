#pragma once

// The exponential of su(3). T is float or double, or a vector of them that holds several sites.

#include <lamina/gauge/detail/lanes.hpp>
#include <lamina/gauge/su3.hpp>

namespace lamina::gauge {

/// Removes rounding errors from two rows that are orthonormal but for them: Gram-Schmidt to first
/// order, which needs no square root.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Matrix<T, 2> polished(Matrix<T, 2> m) {
  const T first = (1 - row_overlap(m, 0, 0)[0]) / 2;
  const T second = (1 - row_overlap(m, 1, 1)[0]) / 2;
  const auto overlap = row_overlap(m, 1, 0);
  LAMINA_UNROLL
  for (int k = 0; k < 3; ++k) {
    m.re(1, k) += second * m.re(1, k) - overlap[0] * m.re(0, k) + overlap[1] * m.im(0, k);
    m.im(1, k) += second * m.im(1, k) - overlap[0] * m.im(0, k) - overlap[1] * m.re(0, k);
    m.re(0, k) += first * m.re(0, k);
    m.im(0, k) += first * m.im(0, k);
  }
  return m;
}

/// Re Tr(a† b) / 2. For a = b it is the kinetic energy −Tr P² / 2.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T half_inner_product(const AntiHermitian<T>& a,
                                                 const AntiHermitian<T>& b) {
  T sum = (a.reals[6] * b.reals[6] + a.reals[7] * b.reals[7] + a.reals[8] * b.reals[8]) / 2;
  LAMINA_UNROLL
  for (int i = 0; i < 6; ++i) sum += a.reals[i] * b.reals[i];
  return sum;
}

namespace detail {

/// Infinity does not count, since halving would never make it small.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool any_lane_above(const T& values, lamina::detail::Lane<T> bound) {
  bool found = false;
  for (int lane = 0; lane < lamina::detail::width_v<T>; ++lane) {
    const auto value = lamina::detail::get_lane(values, lane);
    found |= value > bound && lamina::detail::is_finite(value);
  }
  return found;
}

/// Two rows of exp(X) for eigenvalues up to 1 in size. A traceless X obeys X³ = −n X + i d, so
/// Horner's rule for the Taylor series runs on the three coefficients of 1, X and X².
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Matrix<T, 2> small_exponential(const AntiHermitian<T>& generator) {
  using Scalar = lamina::detail::Lane<T>;
  constexpr int order = sizeof(Scalar) == 4 ? 10 : 18;
  const auto& r = generator.reals;
  const T n = half_inner_product(generator, generator);
  const T d = r[6] * (r[4] * r[4] + r[5] * r[5] - r[7] * r[8]) +
              r[7] * (r[2] * r[2] + r[3] * r[3]) + r[8] * (r[0] * r[0] + r[1] * r[1]) -
              2 * ((r[0] * r[5] + r[1] * r[4]) * r[2] - (r[0] * r[4] - r[1] * r[5]) * r[3]);

  double taylor = 1;
  LAMINA_UNROLL
  for (int k = 2; k <= order; ++k) taylor /= k;
  Kokkos::Array<T, 3> re{T{} + static_cast<Scalar>(taylor), T{}, T{}};
  Kokkos::Array<T, 3> im{};
  LAMINA_UNROLL
  for (int k = order; k > 0; --k) {
    taylor *= k;
    const Scalar term = k > 2 ? static_cast<Scalar>(taylor) : 1;
    const T top = re[2];
    re = {term - d * im[2], re[0] - n * top, re[1]};
    im = {d * top, im[0] - n * im[2], im[1]};
  }

  const Matrix<T> x = to_matrix(generator);
  const Matrix<T, 2> square = top_rows<2>(x) * x;
  Matrix<T, 2> result;
  LAMINA_UNROLL
  for (int i = 0; i < 12; i += 2) {
    result.reals[i] = re[2] * square.reals[i] - im[2] * square.reals[i + 1] + re[1] * x.reals[i] -
                      im[1] * x.reals[i + 1];
    result.reals[i + 1] = re[2] * square.reals[i + 1] + im[2] * square.reals[i] +
                          re[1] * x.reals[i + 1] + im[1] * x.reals[i];
  }
  LAMINA_UNROLL
  for (int i = 0; i < 2; ++i) {
    result.re(i, i) += re[0];
    result.im(i, i) += im[0];
  }
  return result;
}

}  // namespace detail

/// The first two rows of exp(X), exact to rounding, for a traceless X of any size; `complete`
/// gives the third. A large X is halved and the result squared, each lane on its own.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Matrix<T, 2> exponential(const AntiHermitian<T>& x) {
  using Scalar = lamina::detail::Lane<T>;
  constexpr Scalar small = 0.75;  // the largest squared eigenvalue is at most 4/3 of the norm
  T norm = half_inner_product(x, x);

  T scale = T{} + 1;
  while (detail::any_lane_above(norm, small)) {
    scale = norm > small ? scale / 2 : scale;
    norm = norm > small ? norm / 4 : norm;
  }
  Matrix<T, 2> result = detail::small_exponential(scaled(scale, x));
  for (; detail::any_lane_above(1 - scale, 0); scale = scale < 1 ? 2 * scale : scale) {
    result = detail::select(scale < 1, polished(result * complete(result)), result);
  }
  return result;
}

}  // namespace lamina::gauge
