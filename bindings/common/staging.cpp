#include "common/staging.hpp"

#include <algorithm>
#include <utility>

#include "core/simd/wide.hpp"

namespace lamina::bindings {

namespace {

using Direction = Packing::Direction;
using Host = Kokkos::DefaultHostExecutionSpace;

constexpr Index chunk_bytes = detail::simulates_device ? 1 << 12 : 1 << 23;
constexpr Index pool_bytes = detail::simulates_device ? 1 << 12 : 1 << 20;
/// Kernels write outputs up to this size straight into the pool.
constexpr Index direct_bytes = 1024;
constexpr const char* label = "lamina::bindings::staging";

bool fits_a_view(const Array& array) {
  const Index bytes = facts_of(array.type).bytes;
  for (int axis = 0; axis < array.rank; ++axis) {
    if (array.extent[axis] > 1 && (array.stride[axis] < 0 || array.stride[axis] % bytes != 0))
      return false;
  }
  return detail::is_aligned(array.data, static_cast<int>(facts_of(as_reals(array).type).bytes));
}

template <class Memory>
Kokkos::View<char*, Memory> bytes_at(char* data, Index count) {
  return Kokkos::View<char*, Memory>(data, count);
}

}  // namespace

char* Staging::next_buffer(const Exec& exec, Index bytes) {
  if (buffers_used_ == buffers_.size()) buffers_.emplace_back();
  auto& buffer = buffers_[buffers_used_++];
  if (buffer.size() < bytes) {
    // Room to spare once it has to grow, as for a number of particles that drifts.
    const Index spare = buffer.size() > 0 ? bytes / 8 : 0;
    buffer = {};
    buffer = {label, exec, bytes + spare};
  }
  return buffer.data();
}

char* Staging::pinned_chunk(int which) {
  if (!chunks_.is_allocated())
    chunks_ = detail::allocate_pinned<char, Exec>(label, 2 * chunk_bytes);
  return chunks_.data() + which * chunk_bytes;
}

char* Staging::room_in_pool(Index bytes) {
  constexpr Index alignment = 256;
  if (pool_used_ + bytes > pool_bytes) return nullptr;
  if (!pool_.is_allocated()) pool_ = detail::allocate_pinned<char, Exec>(label, pool_bytes);
  return pool_.data() +
         std::exchange(pool_used_, pool_used_ + ceil_div(bytes, alignment) * alignment);
}

void Staging::upload(const Exec& exec, const Packing& packing, char* to) {
  for (Index begin = 0; begin < packing.bytes(); begin += chunk_bytes, next_chunk_ ^= 1) {
    const Index count = std::min(chunk_bytes, packing.bytes() - begin);
    char* chunk = pinned_chunk(next_chunk_);
    packing.copy(Host(), Direction::pack, chunk, begin, begin + count);
    exec.fence(label);  // frees the other chunk
    Kokkos::deep_copy(exec, bytes_at<Exec::memory_space>(to + begin, count),
                      bytes_at<Kokkos::HostSpace>(chunk, count));
  }
}

void Staging::download(const Exec& exec, const Packing& packing, char* from) {
  const auto end_of = [&](Index chunk) {
    return std::min((chunk + 1) * chunk_bytes, packing.bytes());
  };
  const auto fetch = [&](Index chunk) {
    const Index count = end_of(chunk) - chunk * chunk_bytes;
    if (count <= 0) return;
    Kokkos::deep_copy(exec, bytes_at<Kokkos::HostSpace>(pinned_chunk(chunk % 2), count),
                      bytes_at<Exec::memory_space>(from + chunk * chunk_bytes, count));
  };
  fetch(0);
  for (Index chunk = 0; chunk * chunk_bytes < packing.bytes(); ++chunk) {
    exec.fence(label);
    fetch(chunk + 1);
    packing.copy(Host(), Direction::unpack, pinned_chunk(chunk % 2), chunk * chunk_bytes,
                 end_of(chunk));
  }
}

Array Staging::stage(const Exec& exec, const Array& array, Use use) {
  const bool is_reachable = array.is_on_device || !detail::Backend<Exec>::is_device;
  if (is_reachable && fits_a_view(array)) return array;
  must_wait_ = must_wait_ || !array.is_on_device;

  const Packing packing(array);
  const Index bytes = packing.bytes();
  char* pooled = is_reachable ? nullptr : room_in_pool(bytes);
  const bool is_direct = pooled != nullptr && use != Use::in && bytes <= direct_bytes;
  char* copy = is_direct ? pooled : next_buffer(exec, bytes);
  if (use != Use::out) {
    if (is_reachable) {
      packing.copy(exec, Direction::pack, copy, 0, bytes);
    } else if (pooled == nullptr) {
      upload(exec, packing, copy);
    } else {
      packing.copy(Host(), Direction::pack, pooled, 0, bytes);
      if (!is_direct)
        Kokkos::deep_copy(exec, bytes_at<Exec::memory_space>(copy, bytes),
                          bytes_at<Kokkos::HostSpace>(pooled, bytes));
    }
  }
  if (use != Use::in) outputs_.push_back({packing, copy, is_reachable, pooled});
  return {copy, array.type, array.rank, array.extent, packing.packed_strides(), true};
}

void Staging::finish(const Exec& exec) {
  for (const auto& [packing, copy, is_reachable, pooled] : outputs_) {
    const Index bytes = packing.bytes();
    if (is_reachable) {
      packing.copy(exec, Direction::unpack, copy, 0, bytes);
    } else if (pooled == nullptr) {
      download(exec, packing, copy);
    } else if (pooled != copy) {
      Kokkos::deep_copy(exec, bytes_at<Kokkos::HostSpace>(pooled, bytes),
                        bytes_at<Exec::memory_space>(copy, bytes));
    }
  }
  if (std::exchange(must_wait_, false)) exec.fence(label);
  for (const Output& output : outputs_) {
    if (output.pooled != nullptr)
      output.packing.copy(Host(), Direction::unpack, output.pooled, 0, output.packing.bytes());
  }
  abandon(exec);
}

void Staging::abandon(const Exec& exec) {
  outputs_.clear();
  buffers_used_ = 0;
  pool_used_ = 0;
  if (std::exchange(must_wait_, false)) exec.fence(label);
}

}  // namespace lamina::bindings
