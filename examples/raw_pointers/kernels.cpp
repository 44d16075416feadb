#include "kernels.hpp"

#include <lamina/reduce.hpp>

struct Kernels::State {
  Kokkos::ScopeGuard kokkos;
  Kokkos::DefaultExecutionSpace exec;
};

Kernels::Kernels([[maybe_unused]] Stream stream) : state_(std::make_unique<State>()) {
#ifdef KOKKOS_ENABLE_CUDA
  state_->exec = Kokkos::Cuda(stream);
#endif
}

Kernels::~Kernels() = default;

// A View made from a pointer owns nothing and copies nothing.
void Kernels::scale(float* x, std::size_t count, float factor) const {
  lamina::scale(state_->exec, Kokkos::View<float*>(x, count), factor);
}

void Kernels::dot(double* result, const float* x, const float* y, std::size_t count) const {
  using Vector = Kokkos::View<const float*>;
  lamina::dot(state_->exec, Kokkos::View<double>(result), Vector(x, count), Vector(y, count));
}
