#pragma once

#include <cstddef>
#include <memory>

#ifdef __CUDACC__
#include <cuda_runtime.h>
using Stream = cudaStream_t;
#else
using Stream = void*;  // a CPU build has no streams
#endif

/// All that the simulation code sees of Lamina: its own pointers and stream, and no Kokkos.
/// Make one for the whole run, and destroy it before the stream.
class Kernels {
 public:
  explicit Kernels(Stream stream);
  Kernels(const Kernels&) = delete;
  Kernels& operator=(const Kernels&) = delete;
  ~Kernels();

  /// Both enqueue their work on the stream and return at once.
  void scale(float* x, std::size_t count, float factor) const;
  void dot(double* result, const float* x, const float* y, std::size_t count) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};
