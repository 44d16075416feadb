// The SU(3) matrix W with the largest Re Tr W†M. T is float or double, or a vector of them.
//
// At the maximum W†M = H + iλ, with H Hermitian and λ real. Cayley and Hamilton's theorem then
// gives W in closed form, from the two numbers u = Tr H and λ. Scale M so that Tr M†M = 3, and let
// C = (adj M)†, d = det M, z = u + iλ and p = (|z|² − 3)/2. Then
//
//     W = [ (p + 3) M + z C − M M† M ] / (p u − Re d),
//
// and z is the rightmost point of the convex curve  p² − 2 Re(z d*) = Tr C†C.
#pragma once

#include <lamina/gauge/su2_subgroups.hpp>

namespace lamina::gauge {

namespace detail {

/// (adj M)†, which is M itself in SU(3).
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Matrix<T> conjugate_cofactors(const Matrix<T>& m) {
  Matrix<T> result;
  LAMINA_UNROLL
  for (int row = 0; row < 3; ++row) {
    Matrix<T, 2> others;
    LAMINA_UNROLL
    for (int i = 0; i < 12; ++i) others.reals[i] = m.reals[(6 * (row + 1) + i) % 18];
    const Matrix<T> whole = complete(others);
    LAMINA_UNROLL
    for (int i = 0; i < 6; ++i) result.reals[6 * row + i] = whole.reals[12 + i];
  }
  return result;
}

template <class T>
struct RightmostPoint {
  T u;
  T lambda{};

  /// Newton's method from an upper bound on u, taking turns between u and λ. A lane stops by
  /// itself.
  KOKKOS_FORCEINLINE_FUNCTION RightmostPoint(const T& det_re, const T& det_im,
                                             const T& cofactor_norm)
      : u(square_root(3 + 2 * square_root(3 * cofactor_norm))) {
    constexpr auto converged = Lane<T>(sizeof(Lane<T>) == 4 ? 1e-8 : 1e-17);
    const T bound = det_im < 0 ? T{} - 1 : T{} + 1;
    auto is_pending = u > 0;
    auto has_settled = u < 0;
    for (int iteration = 0; iteration < 60 && any_lane(is_pending); ++iteration) {
      const T excess = p() * p() - 2 * (u * det_re + lambda * det_im) - cofactor_norm;
      const T u_step = is_pending && has_settled ? excess / (2 * (p() * u - det_re)) : T{};
      u -= u_step;
      // λ p = Im d may have three roots. The outermost is wanted, and lies within ±1.
      lambda = is_pending && 2 * p() + lambda * lambda <= 0 ? bound : lambda;
      T next = is_pending ? lambda - (lambda * p() - det_im) / (p() + lambda * lambda) : lambda;
      next = next * next > 1 ? bound : next;
      const T lambda_step = next - lambda;
      lambda = next;
      const T moved = u_step * u_step + lambda_step * lambda_step;
      is_pending = is_pending && (!has_settled || moved > converged);
      has_settled = lambda_step * lambda_step < Lane<T>(1e-3);
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T p() const {
    return (u * u + lambda * lambda - 3) / 2;
  }
};

template <class T>
struct ClosedForm {
  Matrix<T, 2> rows;
  /// 8 for a unitary M, and 0 where the maximum is not unique. Rounding errors grow as its inverse
  /// square.
  T sharpness;
};

template <class T>
KOKKOS_FORCEINLINE_FUNCTION ClosedForm<T> closed_form(const Matrix<T>& matrix) {
  const Matrix<T> m = scaled(
      inverse_root((real_overlap(matrix, matrix) + Lane<T>(1e-30)) * Lane<T>(1.0 / 3)), matrix);
  const Matrix<T> c = conjugate_cofactors(m);
  T det_re{};
  T det_im{};
  LAMINA_UNROLL
  for (int k = 0; k < 3; ++k) {
    det_re += m.re(0, k) * c.re(0, k) + m.im(0, k) * c.im(0, k);
    det_im += m.im(0, k) * c.re(0, k) - m.re(0, k) * c.im(0, k);
  }
  const RightmostPoint<T> z(det_re, det_im, real_overlap(c, c));

  const Matrix<T, 2> cube = top_rows<2>(m) * adjoint(m) * m;
  Matrix<T, 2> w;
  LAMINA_UNROLL
  for (int i = 0; i < 12; i += 2) {
    w.reals[i] =
        (z.p() + 3) * m.reals[i] - cube.reals[i] + z.u * c.reals[i] - z.lambda * c.reals[i + 1];
    w.reals[i + 1] = (z.p() + 3) * m.reals[i + 1] - cube.reals[i + 1] + z.u * c.reals[i + 1] +
                     z.lambda * c.reals[i];
  }
  const T sharpness = z.p() * z.u - det_re;
  return {polished(scaled(1 / sharpness, w)), sharpness};
}

/// For the rare maximum that is too flat for the closed form in the caller's precision.
[[gnu::noinline]] inline KOKKOS_FUNCTION Matrix<double, 2> flat_maximum(Matrix<double> m,
                                                                        Matrix<double, 2> start) {
  const ClosedForm<double> found = closed_form(m);
  if (found.sharpness > 1e-3) return found.rows;
  Matrix<double> climber = reunitarized(complete(start));
  for (int sweep = 0; sweep < 100; ++sweep)
    climber = hit_subgroups(climber, m, [](const Quaternion<double>& pull, int /*subgroup*/) {
      return direction_of(pull);
    });
  return top_rows<2>(climber);
}

template <class T, int Rows>
KOKKOS_FORCEINLINE_FUNCTION Matrix<double, Rows> lane_in_double(const Matrix<T, Rows>& m,
                                                                int lane) {
  Matrix<double, Rows> result;
  LAMINA_UNROLL
  for (int i = 0; i < result.size; ++i) result.reals[i] = get_lane(m.reals[i], lane);
  return result;
}

}  // namespace detail

/// If the maximum is not unique, or nearly so, it returns one that it reaches from `start`.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Matrix<T> nearest_su3(const Matrix<T>& m, const Matrix<T, 2>& start) {
  using Scalar = detail::Lane<T>;
  detail::ClosedForm<T> found = detail::closed_form(m);
  const auto is_flat = !(found.sharpness > Scalar(sizeof(Scalar) == 4 ? 0.5 : 1e-3));
  for (int lane = 0; detail::any_lane(is_flat) && lane < detail::width_v<T>; ++lane) {
    if (!detail::get_lane(is_flat, lane)) continue;
    const auto rows =
        detail::flat_maximum(detail::lane_in_double(m, lane), detail::lane_in_double(start, lane));
    LAMINA_UNROLL
    for (int i = 0; i < rows.size; ++i)
      detail::set_lane(found.rows.reals[i], lane, static_cast<Scalar>(rows.reals[i]));
  }
  return complete(found.rows);
}

}  // namespace lamina::gauge
