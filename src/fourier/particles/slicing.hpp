// How the sweeps share particles among teams.
#pragma once

#include <algorithm>

#include <lamina/fourier/particles.hpp>

#include "fourier/tuning.hpp"

namespace lamina::fourier::detail {

/// Batches of particles, dealt out in rounds to at least one and at most `most` slices. A GPU's
/// teams sweep through memory side by side; a CPU's each take one part of it.
template <class Space>
struct Slicing {
  static constexpr bool interleaves = Backend<Space>::is_device;

  Slicing(Index particles, int batch_size, Index most, int least_rounds)
      : batches(ceil_div(particles, batch_size)),
        slices(static_cast<int>(std::clamp<Index>(ceil_div(batches, least_rounds), 1, most))),
        whole_rounds(static_cast<int>(batches / slices)),
        longer_slices(static_cast<int>(batches % slices)) {}

  KOKKOS_FORCEINLINE_FUNCTION Index batch(int slice, int round) const {
    if (interleaves) return Index{round} * slices + slice;
    return Index{slice} * whole_rounds + Kokkos::min(slice, longer_slices) + round;
  }

  KOKKOS_FORCEINLINE_FUNCTION int rounds(int slice) const {
    return whole_rounds + (slice < longer_slices ? 1 : 0);
  }

  Index batches;
  int slices;
  int whole_rounds;
  int longer_slices;
};

}  // namespace lamina::fourier::detail
