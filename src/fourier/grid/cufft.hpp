#pragma once

#include <memory>

#include <cufft.h>

#include "fourier/grid/transform.hpp"

namespace lamina::fourier::detail {

inline void check_cufft(cufftResult status) {
  if (status == CUFFT_SUCCESS) return;
  fail_as(status == CUFFT_ALLOC_FAILED ? ErrorKind::out_of_memory : ErrorKind::bad_argument,
          "lamina::fourier", "cuFFT's status", static_cast<int>(status),
          "it cannot transform this grid");
}

template <class Real>
void plan_transform(Transform<Real, Kokkos::Cuda>& transform, const Extents& size,
                    const Extents& /*largest*/, Direction direction) {
  constexpr bool is_float = sizeof(Real) == 4;
  const bool is_forward = direction == Direction::to_spectrum;
  cufftHandle handle = 0;
  check_cufft(cufftCreate(&handle));
  const std::shared_ptr<void> kept(nullptr, [handle](void* /*none*/) { cufftDestroy(handle); });
  // A plan's rungs share one work area.
  check_cufft(cufftSetAutoAllocation(handle, 0));
  std::vector<int> lengths;
  for (const int axis : {2, 1, 0}) {
    if (size[axis] > 1) lengths.push_back(size[axis]);
  }
  std::size_t work_bytes = 0;
  check_cufft(cufftMakePlanMany(
      handle, static_cast<int>(lengths.size()), lengths.data(), nullptr, 1, 0, nullptr, 1, 0,
      is_forward ? (is_float ? CUFFT_R2C : CUFFT_D2Z) : (is_float ? CUFFT_C2R : CUFFT_Z2D), 1,
      &work_bytes));

  transform.pitch = size[0] / 2 + 1;
  transform.work_bytes = static_cast<Index>(work_bytes);
  transform.run = [handle, kept, is_forward](const Kokkos::Cuda& exec, Real* nodes, Real* spectrum,
                                             char* work) {
    check_cufft(cufftSetStream(handle, exec.cuda_stream()));
    if (work != nullptr) check_cufft(cufftSetWorkArea(handle, work));
    if constexpr (sizeof(Real) == 4) {
      auto* waves = reinterpret_cast<cufftComplex*>(spectrum);
      check_cufft(is_forward ? cufftExecR2C(handle, nodes, waves)
                             : cufftExecC2R(handle, waves, nodes));
    } else {
      auto* waves = reinterpret_cast<cufftDoubleComplex*>(spectrum);
      check_cufft(is_forward ? cufftExecD2Z(handle, nodes, waves)
                             : cufftExecZ2D(handle, waves, nodes));
    }
  };
}

}  // namespace lamina::fourier::detail
