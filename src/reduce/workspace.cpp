#include "reduce/workspace.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdint>
#include <list>
#include <mutex>

#include "core/instantiate.hpp"
#include "core/launch.hpp"

namespace lamina::detail {

namespace {

/// Kokkos cannot take a finalize hook back, so a plug-in that holds this code must stay loaded.
void keep_this_code_loaded() {
  Dl_info library;
  if (dladdr(reinterpret_cast<void*>(&keep_this_code_loaded), &library) != 0) {
    dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  }
}

}  // namespace

template <class Space>
struct Workspace<Space>::Slot {
  // An identifier, not a copy: a copy would keep an instance alive after its stream is destroyed.
  // Host instances may share one, which is safe because their kernels end before the lease does.
  std::uint32_t instance;
  bool is_leased;
  DeviceArray<std::byte, Space> partials;
  DeviceArray<unsigned, Space> counters;
  PinnedView<std::byte, Space> results;
};

template <class Space>
struct Workspace<Space>::Pool {
  std::mutex mutex;
  std::list<Slot> slots;
};

template <class Space>
auto Workspace<Space>::pool() -> Pool& {
  // Never destroyed, because Kokkos may be finalised after the destructors of statics have run.
  static Pool& only = *new Pool;
  return only;
}

template <class Space>
Workspace<Space>::Workspace(const Space& exec) {
  const std::uint32_t instance = Kokkos::Tools::Experimental::device_id(exec);
  std::list<Slot>& slots = pool().slots;
  const std::scoped_lock lock(pool().mutex);
  auto slot = std::find_if(slots.begin(), slots.end(), [&](const Slot& candidate) {
    return candidate.instance == instance && !candidate.is_leased;
  });
  if (slot == slots.end()) {
    if (slots.empty()) {
      keep_this_code_loaded();
      Kokkos::push_finalize_hook([] { pool().slots.clear(); });
    }
    const DeviceArray<unsigned, Space> counters("lamina::reduce::counters", exec, counter_count);
    counters.set_zero(exec);
    slot = slots.insert(
        slot, {instance,
               false,
               {"lamina::reduce::partials", exec, partial_bytes},
               counters,
               allocate_pinned<std::byte, Space>("lamina::reduce::results", result_bytes)});
  }
  slot->is_leased = true;
  slot_ = &*slot;
  partials_ = slot->partials.data();
  results_ = slot->results.data();
  counters_ = slot->counters.data();
}

template <class Space>
Workspace<Space>::~Workspace() {
  const std::scoped_lock lock(pool().mutex);
  slot_->is_leased = false;
}

LAMINA_CLASS(Workspace);

}  // namespace lamina::detail
