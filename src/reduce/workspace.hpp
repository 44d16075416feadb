#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>

#include <lamina/core/index.hpp>

namespace lamina::detail {

/// Sole use, for one call, of the scratch that reductions keep for an execution space instance.
/// It is made on first use and freed by a finalize hook. Kernels may outlive the lease: the next
/// holder's kernels run on the same instance, and so after them.
template <class Space>
class Workspace {
 public:
  static constexpr Index partial_bytes = Index{1} << 19;
  static constexpr Index result_bytes = Index{1} << 16;
  static constexpr Index counter_count = 4096;

  explicit Workspace(const Space& exec);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  /// Makes the scratch now, so that no later call has to.
  static void prepare(const Space& exec) { const Workspace lease(exec); }

  template <class T>
  T* partials() const {
    return static_cast<T*>(partials_);
  }
  /// Zero between kernels.
  unsigned* counters() const { return counters_; }
  /// Memory that kernels write and the host reads after a fence.
  template <class T>
  T* results() const {
    return static_cast<T*>(results_);
  }

 private:
  struct Slot;
  struct Pool;
  static Pool& pool();

  Slot* slot_ = nullptr;
  void* partials_ = nullptr;
  void* results_ = nullptr;
  unsigned* counters_ = nullptr;
};

}  // namespace lamina::detail
