#include <lamina/reduce.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  const Kokkos::View<float*> x("x", 1000);
  Kokkos::deep_copy(exec, x, 0.5F);
  return lamina::sum(exec, x) == 500 ? 0 : 1;
}
