#include "common/runtime.hpp"

#include <cstdlib>
#include <mutex>
#include <stdexcept>
#include <string>

#ifdef KOKKOS_ENABLE_CUDA
#include <cuda.h>
#endif

namespace lamina::bindings {

namespace {

std::mutex start_mutex;
bool has_started_kokkos = false;

Kokkos::InitializationSettings settings() {
  auto chosen = Kokkos::InitializationSettings().set_disable_warnings(true);
#ifdef KOKKOS_ENABLE_CUDA
  // A program that is using a GPU keeps it. Otherwise Kokkos deals the GPUs out to the ranks.
  CUcontext current = nullptr;
  int device = 0;
  if (cuCtxGetCurrent(&current) == CUDA_SUCCESS && current != nullptr &&
      cudaGetDevice(&device) == cudaSuccess)
    chosen.set_device_id(device);
#endif
  return chosen;
}

}  // namespace

void start_kokkos() {
  const std::scoped_lock lock(start_mutex);
  detail::require(!Kokkos::is_finalized(), "lamina", "Kokkos", "stopped", "it cannot start again");
  if (Kokkos::is_initialized()) return;
#ifdef KOKKOS_ENABLE_CUDA
  // Kokkos would abort.
  int devices = 0;
  const cudaError_t status = cudaGetDeviceCount(&devices);
  if (status != cudaSuccess)
    throw std::runtime_error(std::string("lamina: this build needs a GPU: ") +
                             cudaGetErrorString(status));
#endif
  Kokkos::initialize(settings());
  has_started_kokkos = true;
  std::atexit(stop_kokkos);
}

void stop_kokkos() {
  const std::scoped_lock lock(start_mutex);
  if (has_started_kokkos && !Kokkos::is_finalized()) Kokkos::finalize();
}

Exec instance_on(void* stream) {
  if (stream == nullptr) return {};
#if defined(KOKKOS_ENABLE_CUDA)
  return Exec(static_cast<cudaStream_t>(stream));
#elif defined(KOKKOS_ENABLE_HIP)
  return Exec(static_cast<hipStream_t>(stream));
#else
  detail::fail("lamina", "stream", stream, "must be null, as this Lamina was built without a GPU");
#endif
}

void* stream_of([[maybe_unused]] const Exec& exec) {
#if defined(KOKKOS_ENABLE_CUDA)
  return exec.cuda_stream();
#elif defined(KOKKOS_ENABLE_HIP)
  return exec.hip_stream();
#else
  return nullptr;
#endif
}

void order_streams([[maybe_unused]] void* earlier, [[maybe_unused]] void* later) {
#ifdef KOKKOS_ENABLE_CUDA
  thread_local cudaEvent_t event = nullptr;
  if (event == nullptr) cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  cudaError_t status = cudaEventRecord(event, static_cast<cudaStream_t>(earlier));
  if (status == cudaSuccess) status = cudaStreamWaitEvent(static_cast<cudaStream_t>(later), event);
  detail::require(status == cudaSuccess, "lamina", "an array's stream", earlier,
                  cudaGetErrorString(status));
#elif defined(KOKKOS_ENABLE_HIP)
  static_cast<void>(hipStreamSynchronize(static_cast<hipStream_t>(earlier)));
#endif
}

bool DeviceMemoryProbe::holds([[maybe_unused]] const Exec& exec,
                              [[maybe_unused]] const void* address) {
#if defined(KOKKOS_ENABLE_CUDA)
  const auto place = reinterpret_cast<std::uintptr_t>(address);
  if (place - block_ < block_bytes_) return true;
  unsigned memory_type = 0;
  int device = 0;
  unsigned is_managed = 0;
  std::uintptr_t block = 0;
  std::size_t block_bytes = 0;
  CUpointer_attribute questions[] = {
    CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
    CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
    CU_POINTER_ATTRIBUTE_IS_MANAGED,
#if CUDA_VERSION >= 12000
    CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR,
    CU_POINTER_ATTRIBUTE_MAPPING_SIZE
#endif
  };
  void* answers[] = {&memory_type, &device, &is_managed, &block, &block_bytes};
  // Not every kind of memory has a block.
  if (cuPointerGetAttributes(std::size(questions), questions, answers, place) != CUDA_SUCCESS) {
    block_bytes = 0;
    cuPointerGetAttributes(3, questions, answers, place);
  }
  if (is_managed != 0) return true;
  if (memory_type != CU_MEMORYTYPE_DEVICE) return false;
  detail::require(device == exec.cuda_device(), "lamina", "an array's GPU", device,
                  "must be Lamina's, ", exec.cuda_device());
  block_ = block;
  block_bytes_ = block_bytes;
  return true;
#elif defined(KOKKOS_ENABLE_HIP)
  hipPointerAttribute_t attributes{};
  return hipPointerGetAttributes(&attributes, address) == hipSuccess &&
         (attributes.type == hipMemoryTypeDevice || attributes.type == hipMemoryTypeManaged);
#else
  return false;
#endif
}

}  // namespace lamina::bindings
