// Kokkos and the GPU, for programs that know nothing of Kokkos.
#pragma once

#include "common/array.hpp"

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

/// Whether an address lies in a GPU's own or managed memory. Throws for that of another GPU.
bool is_device_address(const Exec& exec, const void* address);

}  // namespace lamina::bindings
