#pragma once

// The mathematics of one link. T is float or double, or a vector of them that holds several sites.

#include <Kokkos_Core.hpp>
#include <cmath>

#include <lamina/core/detail/ieee.hpp>
#include <lamina/core/detail/pack.hpp>

namespace lamina::gauge {

/// The first `Rows` rows of a 3×3 complex matrix, as [row][column][re, im].
template <class T, int Rows = 3>
struct Matrix {
  static constexpr int size = 6 * Rows;
  Kokkos::Array<T, size> reals;

  KOKKOS_FORCEINLINE_FUNCTION T& re(int row, int column) { return reals[6 * row + 2 * column]; }
  KOKKOS_FORCEINLINE_FUNCTION T& im(int row, int column) { return reals[6 * row + 2 * column + 1]; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const T& re(int row, int column) const {
    return reals[6 * row + 2 * column];
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const T& im(int row, int column) const {
    return reals[6 * row + 2 * column + 1];
  }
};

/// Re P01, Im P01, Re P02, Im P02, Re P12, Im P12, Im P00, Im P11, Im P22.
template <class T>
struct AntiHermitian {
  static constexpr int size = 9;
  Kokkos::Array<T, size> reals;
};

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Matrix<T> identity() {
  Matrix<T> result{};
  LAMINA_UNROLL
  for (int i = 0; i < 3; ++i) result.re(i, i) += 1;
  return result;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Matrix<T> adjoint(const Matrix<T>& m) {
  Matrix<T> result;
  LAMINA_UNROLL
  for (int i = 0; i < 9; ++i) {
    result.re(i / 3, i % 3) = m.re(i % 3, i / 3);
    result.im(i / 3, i % 3) = -m.im(i % 3, i / 3);
  }
  return result;
}

/// Each row of a product needs only the same row of `a`.
template <class T, int Rows>
KOKKOS_FORCEINLINE_FUNCTION Matrix<T, Rows> operator*(const Matrix<T, Rows>& a,
                                                      const Matrix<T>& b) {
  Matrix<T, Rows> result;
  LAMINA_UNROLL
  for (int entry = 0; entry < 3 * Rows; ++entry) {
    const int i = entry / 3;
    const int j = entry % 3;
    T re = a.re(i, 0) * b.re(0, j);
    T im = a.re(i, 0) * b.im(0, j);
    LAMINA_UNROLL
    for (int k = 0; k < 3; ++k) {
      if (k > 0) {
        re += a.re(i, k) * b.re(k, j);
        im += a.re(i, k) * b.im(k, j);
      }
      re -= a.im(i, k) * b.im(k, j);
      im += a.im(i, k) * b.re(k, j);
    }
    result.re(i, j) = re;
    result.im(i, j) = im;
  }
  return result;
}

/// sum += factor · term, for a Matrix or an AntiHermitian.
template <class Element, class Scalar>
KOKKOS_FORCEINLINE_FUNCTION void add_scaled(Element& sum, const Scalar& factor,
                                            const Element& term) {
  LAMINA_UNROLL
  for (int i = 0; i < Element::size; ++i) sum.reals[i] += factor * term.reals[i];
}

/// factor · element, for a Matrix or an AntiHermitian.
template <class Element, class Scalar>
KOKKOS_FORCEINLINE_FUNCTION Element scaled(const Scalar& factor, Element element) {
  LAMINA_UNROLL
  for (int i = 0; i < Element::size; ++i) element.reals[i] *= factor;
  return element;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T real_trace(const Matrix<T>& m) {
  return m.re(0, 0) + m.re(1, 1) + m.re(2, 2);
}

/// Re Tr(a b†).
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T real_overlap(const Matrix<T>& a, const Matrix<T>& b) {
  Kokkos::Array<T, 3> rows{};
  LAMINA_UNROLL
  for (int i = 0; i < 18; ++i) rows[i / 6] += a.reals[i] * b.reals[i];
  return rows[0] + rows[1] + rows[2];
}

template <int Rows, class T>
KOKKOS_FORCEINLINE_FUNCTION Matrix<T, Rows> top_rows(const Matrix<T>& m) {
  Matrix<T, Rows> result;
  LAMINA_UNROLL
  for (int i = 0; i < 6 * Rows; ++i) result.reals[i] = m.reals[i];
  return result;
}

/// The SU(3) matrix with these two rows: the third is the conjugate of their cross product.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Matrix<T> complete(const Matrix<T, 2>& m) {
  Matrix<T> result;
  LAMINA_UNROLL
  for (int i = 0; i < 12; ++i) result.reals[i] = m.reals[i];
  LAMINA_UNROLL
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3;
    const int k = (i + 2) % 3;
    result.re(2, i) = m.re(0, j) * m.re(1, k) - m.im(0, j) * m.im(1, k) - m.re(0, k) * m.re(1, j) +
                      m.im(0, k) * m.im(1, j);
    result.im(2, i) = m.re(0, k) * m.im(1, j) + m.im(0, k) * m.re(1, j) - m.re(0, j) * m.im(1, k) -
                      m.im(0, j) * m.re(1, k);
  }
  return result;
}

/// A whole matrix is complete already, so one algorithm serves two rows and three.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Matrix<T> complete(const Matrix<T>& m) {
  return m;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION AntiHermitian<T> traceless(AntiHermitian<T> p) {
  const T mean = (p.reals[6] + p.reals[7] + p.reals[8]) * (1 / (T{} + 3));
  LAMINA_UNROLL
  for (int i = 6; i < 9; ++i) p.reals[i] -= mean;
  return p;
}

/// TA(M) = (M − M†)/2 − Tr(M − M†)/6.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION AntiHermitian<T> traceless_antihermitian(const Matrix<T>& m) {
  return traceless(AntiHermitian<T>{{(m.re(0, 1) - m.re(1, 0)) / 2, (m.im(0, 1) + m.im(1, 0)) / 2,
                                     (m.re(0, 2) - m.re(2, 0)) / 2, (m.im(0, 2) + m.im(2, 0)) / 2,
                                     (m.re(1, 2) - m.re(2, 1)) / 2, (m.im(1, 2) + m.im(2, 1)) / 2,
                                     m.im(0, 0), m.im(1, 1), m.im(2, 2)}});
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Matrix<T> to_matrix(const AntiHermitian<T>& p) {
  const auto& r = p.reals;
  return {{T{}, r[6], r[0], r[1], r[2], r[3],   //
           -r[0], r[1], T{}, r[7], r[4], r[5],  //
           -r[2], r[3], -r[4], r[5], T{}, r[8]}};
}

/// Σ_k m[i][k] · conj(m[j][k]), as (re, im).
template <class T, int Rows>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<T, 2> row_overlap(const Matrix<T, Rows>& m, int i,
                                                            int j) {
  Kokkos::Array<T, 2> sum{};
  LAMINA_UNROLL
  for (int k = 0; k < 3; ++k) {
    sum[0] += m.re(i, k) * m.re(j, k) + m.im(i, k) * m.im(j, k);
    sum[1] += m.im(i, k) * m.re(j, k) - m.re(i, k) * m.im(j, k);
  }
  return sum;
}

/// The SU(3) matrix that Gram-Schmidt makes of the first two rows. Scalars only.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Matrix<T> reunitarized(const Matrix<T>& link) {
  auto m = top_rows<2>(link);
  const T first = 1 / Kokkos::sqrt(row_overlap(m, 0, 0)[0]);
  LAMINA_UNROLL
  for (int i = 0; i < 6; ++i) m.reals[i] *= first;
  const auto overlap = row_overlap(m, 1, 0);
  LAMINA_UNROLL
  for (int k = 0; k < 3; ++k) {
    m.re(1, k) -= overlap[0] * m.re(0, k) - overlap[1] * m.im(0, k);
    m.im(1, k) -= overlap[0] * m.im(0, k) + overlap[1] * m.re(0, k);
  }
  const T second = 1 / Kokkos::sqrt(row_overlap(m, 1, 1)[0]);
  LAMINA_UNROLL
  for (int i = 6; i < 12; ++i) m.reals[i] *= second;
  return complete(m);
}

/// The largest error in the first two rows' norms and overlap, and in the third row against its
/// rebuilt value. Infinite if any entry is not finite. Scalars only.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T distance_from_su3(const Matrix<T>& m) {
  const auto rebuilt = complete(top_rows<2>(m));
  const auto overlap = row_overlap(m, 1, 0);
  Kokkos::Array<T, 10> errors{row_overlap(m, 0, 0)[0] - 1, row_overlap(m, 1, 1)[0] - 1, overlap[0],
                              overlap[1]};
  LAMINA_UNROLL
  for (int i = 0; i < 6; ++i) errors[4 + i] = m.reals[12 + i] - rebuilt.reals[12 + i];
  T largest = 0;
  T sum = 0;
  LAMINA_UNROLL
  for (int i = 0; i < 10; ++i) {
    const T error = Kokkos::abs(errors[i]);
    largest = error > largest ? error : largest;
    sum += error;
  }
  return lamina::detail::is_finite(sum) ? largest : static_cast<T>(HUGE_VAL);
}

}  // namespace lamina::gauge
