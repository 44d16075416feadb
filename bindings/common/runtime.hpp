// Kokkos and the GPU, for programs that know nothing of Kokkos.
#pragma once

#include "common/array.hpp"

#include <cstddef>
#include <cstdint>

namespace lamina::bindings {

/// Starts Kokkos unless somebody has, and then stops it at exit. Throws once it has been stopped.
void start_kokkos();
/// Stops Kokkos if start_kokkos started it.
void stop_kokkos();

/// `stream` is one of the GPU's runtime, or null. Without a GPU it must be null.
Exec instance_on(void* stream);

/// The stream of an instance, or null without a GPU.
void* stream_of(const Exec& exec);
/// Work that is queued on `later` from now on waits for what `earlier` has now.
void order_streams(void* earlier, void* later);

/// Tells for the arrays of one call whether they lie in a GPU's own or managed memory. Small ones
/// share a block of it, which saves asking the driver about each.
class DeviceMemoryProbe {
 public:
  /// Throws for the memory of another GPU.
  bool holds(const Exec& exec, const void* address);

#ifdef KOKKOS_ENABLE_CUDA
 private:
  std::uintptr_t block_ = 0;
  std::size_t block_bytes_ = 0;
#endif
};

}  // namespace lamina::bindings
