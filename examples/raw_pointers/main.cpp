// A simulation code with no Kokkos of its own: it owns its device memory and its stream, and
// rescales velocities through the one small file that knows Lamina, kernels.cpp.
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "kernels.hpp"

namespace {

constexpr std::size_t count = 3000000;

void halve_and_measure(const Kernels& kernels, double* twice_kinetic_energy, float* velocities) {
  kernels.scale(velocities, count, 0.5F);
  kernels.dot(twice_kinetic_energy, velocities, velocities, count);
}

#ifdef __CUDACC__
void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

double simulate(std::vector<float>& start) {
  Stream stream = nullptr;
  float* velocities = nullptr;
  double* energy = nullptr;
  double result = 0;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  check(cudaMalloc(&velocities, count * sizeof(float)));
  check(cudaMalloc(&energy, sizeof(double)));
  {
    const Kernels kernels(stream);
    check(cudaMemcpyAsync(velocities, start.data(), count * sizeof(float), cudaMemcpyDefault,
                          stream));
    halve_and_measure(kernels, energy, velocities);
    check(cudaMemcpyAsync(&result, energy, sizeof(double), cudaMemcpyDefault, stream));
    check(cudaStreamSynchronize(stream));
  }
  check(cudaFree(energy));
  check(cudaFree(velocities));
  check(cudaStreamDestroy(stream));
  return result;
}
#else
double simulate(std::vector<float>& velocities) {
  double result = 0;
  halve_and_measure(Kernels(nullptr), &result, velocities.data());
  return result;
}
#endif

}  // namespace

int main() {
  std::vector<float> velocities(count, 4.0F);
  const double found = simulate(velocities);
  const double known = 4.0 * count;
  std::printf("sum of v^2 after halving: %.1f (known: %.1f)\n", found, known);
  return found == known ? EXIT_SUCCESS : EXIT_FAILURE;
}
