// This must not compile: the test reads the compiler's messages.
#include <lamina/reduce.hpp>

using Exec = Kokkos::DefaultExecutionSpace;

double wrong_rank(const Kokkos::View<float**>& x) { return lamina::sum(Exec(), x); }

double mixed_types(const Kokkos::View<float*>& x, const Kokkos::View<double*>& y) {
  return lamina::dot(Exec(), x, y);
}

void const_output(const Kokkos::View<const float*>& x) { lamina::scale(Exec(), x, 2); }
