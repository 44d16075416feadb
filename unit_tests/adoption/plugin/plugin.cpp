#include <lamina/reduce.hpp>

extern "C" [[gnu::visibility("default")]] double sum_of_halves() {
  const Kokkos::DefaultExecutionSpace exec;
  const Kokkos::View<float*> x("x", 1000);
  Kokkos::deep_copy(exec, x, 0.5F);
  return lamina::sum(exec, x);
}
