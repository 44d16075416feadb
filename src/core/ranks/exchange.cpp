#include "core/ranks/exchange.hpp"
#include "core/instantiate.hpp"

#include <algorithm>

#include <lamina/core/error.hpp>

namespace lamina::detail {
namespace {

template <class Memory>
auto bytes_in(std::byte* buffer, const Transfer& transfer) {
  return Kokkos::View<char*, Memory>(reinterpret_cast<char*>(buffer) + transfer.offset,
                                     transfer.bytes);
}

template <class Space>
auto bytes_of(const DeviceArray<std::byte, Space>& buffer, const Transfer& transfer) {
  return bytes_in<typename Space::memory_space>(buffer.data(), transfer);
}

template <class Pinned>
auto bytes_of(const Kokkos::View<std::byte*, Pinned>& buffer, const Transfer& transfer) {
  return bytes_in<Pinned>(buffer.data(), transfer);
}

Message message_in(std::byte* buffer, const Transfer& transfer) {
  return {transfer.peer,
          transfer.tag,
          {buffer + transfer.offset, static_cast<std::size_t>(transfer.bytes)}};
}

}  // namespace

template <class Space>
Exchange<Space>::Exchange(const std::string& label, const Space& exec,
                          const Communicator& communicator, Index send_bytes, Index receive_bytes)
    : label_(label),
      communicator_(communicator),
      send_(label + "::send", exec, send_bytes),
      receive_(label + "::receive", exec, receive_bytes) {
  if (communicator_.size() == 1) return;
  messages_ = Transport::of(communicator_).messages();
  if constexpr (Backend<Space>::is_device) {
    if (!Transport::of(communicator_).takes_device_memory()) {
      staged_send_ = allocate_pinned<std::byte, Space>(label + "::staged_send", send_bytes);
      staged_receive_ =
          allocate_pinned<std::byte, Space>(label + "::staged_receive", receive_bytes);
      copy_exec_ = Kokkos::Experimental::partition_space(exec, 1)[0];
    }
  }
}

template <class Space>
void Exchange<Space>::copy_to_self(const Space& exec, const Transfer& send,
                                   std::span<const Transfer> receives) {
  const auto match = std::find_if(receives.begin(), receives.end(), [&](const Transfer& receive) {
    return receive.peer == send.peer && receive.tag == send.tag && receive.bytes == send.bytes;
  });
  require(match != receives.end(), label_, "tag", send.tag, "has no receive of the same length");
  Kokkos::deep_copy(exec, bytes_of(receive_, *match), bytes_of(send_, send));
}

template <class Space>
void Exchange<Space>::post_sends(std::byte* buffer) {
  for (const Transfer& send : remote_sends_) messages_->send(message_in(buffer, send));
}

template <class Space>
void Exchange<Space>::start(const Space& exec, std::span<const Transfer> sends,
                            std::span<const Transfer> receives) {
  const int self = communicator_.rank();
  for (const Transfer& send : sends) {
    if (send.bytes == 0) continue;
    if (send.peer == self) {
      copy_to_self(exec, send, receives);
    } else {
      remote_sends_.push_back(send);
    }
  }
  for (const Transfer& receive : receives) {
    if (receive.bytes > 0 && receive.peer != self) remote_receives_.push_back(receive);
  }
  if (remote_sends_.empty() && remote_receives_.empty()) return;

  exec.fence(label_);
  for (const Transfer& receive : remote_receives_) {
    messages_->receive(message_in(copy_exec_ ? staged_receive_.data() : receive_.data(), receive));
  }
  if (!copy_exec_) return post_sends(send_.data());
  for (const Transfer& send : remote_sends_) {
    Kokkos::deep_copy(*copy_exec_, bytes_of(staged_send_, send), bytes_of(send_, send));
  }
}

template <class Space>
void Exchange<Space>::finish() {
  if (remote_sends_.empty() && remote_receives_.empty()) return;
  if (copy_exec_) {
    copy_exec_->fence(label_);
    post_sends(staged_send_.data());
  }
  messages_->wait();
  if (copy_exec_) {
    for (const Transfer& receive : remote_receives_) {
      Kokkos::deep_copy(*copy_exec_, bytes_of(receive_, receive),
                        bytes_of(staged_receive_, receive));
    }
    copy_exec_->fence(label_);
  }
  remote_sends_.clear();
  remote_receives_.clear();
}

template <class Space>
Index Exchange<Space>::bytes() const {
  return send_.bytes() + receive_.bytes() +
         static_cast<Index>(staged_send_.size() + staged_receive_.size());
}

LAMINA_CLASS(Exchange);

}  // namespace lamina::detail
