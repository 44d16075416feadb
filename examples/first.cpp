#include <cstdio>
#include <lamina/lb.hpp>

namespace lb = lamina::lb;

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;

  lb::Fluid<double> fluid(exec, {16, 16, 16}, {.viscosity = 0.1, .shear = lb::linear(0.05)});
  fluid.step(exec, 2000);
  std::printf("viscosity %.4f\n", fluid.totals(exec).stress[0][1] / (0.05 / 16));
}
