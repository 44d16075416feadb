#pragma once

#include "core/launch.hpp"
#include "fourier/tuning.hpp"

namespace lamina::fourier::detail {

/// A short list that all threads of a team read again and again. On a GPU it is copied to scratch,
/// where the streaming particles cannot evict it; a barrier must follow.
template <class Space, class T, int Capacity>
class SharedList {
  static constexpr bool copies = Backend<Space>::is_device;

 public:
  static constexpr std::size_t scratch = copies ? scratch_bytes<T>(Capacity) : 0;

  KOKKOS_FORCEINLINE_FUNCTION explicit SharedList(const Team<Space>& team)
      : thread_(team.team_rank()), copy_(copies ? team_scratch<T>(team, Capacity) : nullptr) {}

  KOKKOS_FORCEINLINE_FUNCTION const T* share(const T* list, int count) const {
    if constexpr (copies) {
      LAMINA_UNROLL
      for (int first = 0; first < Capacity; first += team_size<Space>) {
        if (first + thread_ < count) copy_[first + thread_] = list[first + thread_];
      }
    }
    return copies ? copy_ : list;
  }

 private:
  int thread_;
  T* copy_;
};

}  // namespace lamina::fourier::detail
