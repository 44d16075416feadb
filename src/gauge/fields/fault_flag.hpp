#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#include "core/launch.hpp"
#include "gauge/geometry/layout.hpp"

#include <lamina/core/detail/ieee.hpp>

namespace lamina::gauge::detail {

/// A kernel's handle on a FaultFlag.
struct FaultMark {
  KOKKOS_FORCEINLINE_FUNCTION void raise() const { Kokkos::atomic_store(word, generation); }
  KOKKOS_FORCEINLINE_FUNCTION bool is_raised() const {
    return Kokkos::atomic_load(word) == generation;
  }

  /// A value that is not finite spoils all that is made from it, so one real of a link tells.
  template <class V>
  KOKKOS_FORCEINLINE_FUNCTION void raise_unless_finite(const V& real,
                                                       const LaneRange& lanes) const {
    bool is_sound = true;
    for (int lane = 0; lane < width_v<V>; ++lane)
      is_sound &= is_finite(get_lane(real, lane)) || lane < lanes.first || lane >= lanes.last;
    if (!is_sound) raise();
  }

  std::uint64_t* word;
  std::uint64_t generation;
};

/// Lets a call that does not wait leave word of a fault for the next call that does. The host
/// lowers it by starting a new generation, and so never races with kernels that are still queued.
template <class Space>
class FaultFlag {
 public:
  FaultFlag()
      : word_(lamina::detail::allocate_pinned<std::uint64_t, Space>("lamina::gauge::fault", 1)) {
    word_(0) = 0;
  }

  FaultMark mark() const { return {word_.data(), generation_}; }
  /// After a fence.
  bool is_raised() const { return mark().is_raised(); }
  void lower() { ++generation_; }

 private:
  lamina::detail::PinnedView<std::uint64_t, Space> word_;
  std::uint64_t generation_ = 1;
};

}  // namespace lamina::gauge::detail
