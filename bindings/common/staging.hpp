#pragma once

#include <vector>

#include "common/packing.hpp"
#include "core/device_array.hpp"

namespace lamina::bindings {

enum class Use { in, out, in_out };

/// Stands in for the arrays of one call that kernels cannot use as they are: those in host memory
/// on a GPU build, and those that no View can describe. Its memory is kept for the next call.
class Staging {
 public:
  /// The array itself, or its copy. It is not empty.
  Array stage(const Exec& exec, const Array& array, Use use);
  /// Copies the outputs back, and waits if any array lay in host memory.
  void finish(const Exec& exec);
  /// After an error: leaves the outputs alone.
  void abandon(const Exec& exec);

 private:
  struct Output {
    Packing packing;
    char* copy;
    bool is_reachable;
    /// Its place in the pool, or null.
    char* pooled;
  };

  char* next_buffer(const Exec& exec, Index bytes);
  char* pinned_chunk(int which);
  /// Null if there is none.
  char* room_in_pool(Index bytes);
  void upload(const Exec& exec, const Packing& packing, char* to);
  void download(const Exec& exec, const Packing& packing, char* from);

  std::vector<detail::DeviceArray<char, Exec>> buffers_;
  std::size_t buffers_used_ = 0;
  /// Two chunks that take turns, so that the host packs one while the other is on the bus.
  detail::PinnedView<char, Exec> chunks_;
  int next_chunk_ = 0;
  /// Small arrays each get a place in this, and so need not wait for each other.
  detail::PinnedView<char, Exec> pool_;
  Index pool_used_ = 0;
  std::vector<Output> outputs_;
  bool must_wait_ = false;
};

}  // namespace lamina::bindings
