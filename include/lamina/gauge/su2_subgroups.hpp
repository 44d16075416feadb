// Changing an SU(3) link by its three SU(2) subgroups, as Cabibbo and Marinari do. T is float or
// double, or a vector of them that holds several sites.
#pragma once

#include <lamina/gauge/exponential.hpp>

namespace lamina::gauge {

/// The matrix [[a, b], [−b*, a*]], as Re a, Im a, Re b, Im b. It is in SU(2) if its norm is 1.
template <class T>
struct Quaternion {
  static constexpr int size = 4;
  Kokkos::Array<T, size> reals;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T squared_norm() const {
    return reals[0] * reals[0] + reals[1] * reals[1] + reals[2] * reals[2] + reals[3] * reals[3];
  }
};

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Quaternion<T> operator*(const Quaternion<T>& left,
                                                    const Quaternion<T>& right) {
  const auto& p = left.reals;
  const auto& q = right.reals;
  return {{p[0] * q[0] - p[1] * q[1] - p[2] * q[2] - p[3] * q[3],
           p[0] * q[1] + p[1] * q[0] + p[2] * q[3] - p[3] * q[2],
           p[0] * q[2] - p[1] * q[3] + p[2] * q[0] + p[3] * q[1],
           p[0] * q[3] + p[1] * q[2] - p[2] * q[1] + p[3] * q[0]}};
}

/// q / |q|, or 1 if q is next to nothing.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Quaternion<T> direction_of(const Quaternion<T>& q) {
  const T norm = q.squared_norm();
  return detail::select(norm < detail::Lane<T>(1e-30), Quaternion<T>{{T{} + 1, T{}, T{}, T{}}},
                        scaled(detail::inverse_root(norm), q));
}

namespace detail {

/// Multiplies rows i and j from the left.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void rotate_rows(Matrix<T>& m, int i, int j,
                                             const Quaternion<T>& rotation) {
  const auto& r = rotation.reals;
  LAMINA_UNROLL
  for (int k = 0; k < 3; ++k) {
    const Kokkos::Array<T, 4> v{m.re(i, k), m.im(i, k), m.re(j, k), m.im(j, k)};
    m.re(i, k) = r[0] * v[0] - r[1] * v[1] + r[2] * v[2] - r[3] * v[3];
    m.im(i, k) = r[0] * v[1] + r[1] * v[0] + r[2] * v[3] + r[3] * v[2];
    m.re(j, k) = r[0] * v[2] + r[1] * v[3] - r[2] * v[0] - r[3] * v[1];
    m.im(j, k) = r[0] * v[3] - r[1] * v[2] - r[2] * v[1] + r[3] * v[0];
  }
}

}  // namespace detail

/// Multiplies a link by an element r of each subgroup in turn, which is choose(pull, subgroup).
/// Re Tr(r · link · staples†) depends on r only through the dot product of r and `pull`.
template <class T, class Choose>
KOKKOS_FORCEINLINE_FUNCTION Matrix<T> hit_subgroups(Matrix<T> link, const Matrix<T>& staples,
                                                    const Choose& choose) {
  Matrix<T> loops = link * adjoint(staples);
  LAMINA_UNROLL
  for (int subgroup = 0; subgroup < 3; ++subgroup) {
    const int i = subgroup % 2;
    const int j = subgroup == 0 ? 1 : 2;
    const Quaternion<T> pull{{loops.re(i, i) + loops.re(j, j), loops.im(j, j) - loops.im(i, i),
                              loops.re(j, i) - loops.re(i, j), -loops.im(j, i) - loops.im(i, j)}};
    const Quaternion<T> rotation = choose(pull, subgroup);
    detail::rotate_rows(link, i, j, rotation);
    detail::rotate_rows(loops, i, j, rotation);
  }
  return complete(polished(top_rows<2>(link)));
}

}  // namespace lamina::gauge
