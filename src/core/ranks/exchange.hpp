#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <lamina/core/communicator.hpp>
#include <lamina/core/index.hpp>

#include "core/launch.hpp"
#include "core/ranks/transport.hpp"

namespace lamina::detail {

/// A range of bytes in the send or the receive buffer. A send pairs with the peer's receive of the
/// same tag (below 32768); both give the same length.
struct Transfer {
  int peer;
  int tag;
  Index offset;
  Index bytes;
};

/// The halo exchange of every module: pack into send_buffer(), start(), launch the interior's
/// work, finish(), unpack from receive_buffer(). Between start() and finish() the bytes named in
/// the transfers belong to the exchange; the rest of both buffers stays the caller's.
template <class Space>
class Exchange {
 public:
  Exchange(const std::string& label, const Space& exec, const Communicator& communicator,
           Index send_bytes, Index receive_bytes);

  template <class T>
  T* send_buffer() const {
    return reinterpret_cast<T*>(send_.data());
  }
  template <class T>
  T* receive_buffer() const {
    return reinterpret_cast<T*>(receive_.data());
  }

  /// Waits for the packing on `exec`, unless every transfer is to this rank itself.
  void start(const Space& exec, std::span<const Transfer> sends,
             std::span<const Transfer> receives);
  /// Waits for the messages but not for `exec`. Later work on `exec` sees what was received.
  void finish();

  /// Device and pinned memory held.
  Index bytes() const;

 private:
  void copy_to_self(const Space& exec, const Transfer& send, std::span<const Transfer> receives);
  void post_sends(std::byte* buffer);

  std::string label_;
  Communicator communicator_;
  DeviceArray<std::byte, Space> send_, receive_;
  // Only where MPI cannot read device memory: copies through pinned memory on a second instance,
  // so that they overlap the interior's kernels.
  PinnedView<std::byte, Space> staged_send_, staged_receive_;
  std::optional<Space> copy_exec_;
  std::vector<Transfer> remote_sends_, remote_receives_;
  std::unique_ptr<Messages> messages_;
};

}  // namespace lamina::detail
