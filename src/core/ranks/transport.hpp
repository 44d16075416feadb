#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include <lamina/core/communicator.hpp>

namespace lamina::detail {

struct Message {
  int peer;
  int tag;
  std::span<std::byte> bytes;
};

/// Messages in flight. One object serves round after round.
class Messages {
 public:
  virtual ~Messages() = default;
  virtual void receive(const Message& message) = 0;
  virtual void send(const Message& message) = 0;
  virtual void wait() = 0;
};

/// All that Lamina needs of a message-passing library; src/mpi implements it.
class Transport {
 public:
  virtual ~Transport() = default;

  static Communicator communicator(std::shared_ptr<Transport> transport) {
    return Communicator(std::move(transport));
  }
  /// Of a communicator of several ranks.
  static Transport& of(const Communicator& ranks) { return *ranks.transport_; }

  virtual int rank() const = 0;
  virtual int size() const = 0;
  virtual bool takes_device_memory() const = 0;

  virtual void sum(std::span<double> values) = 0;
  virtual void sum(std::span<std::uint64_t> values) = 0;
  virtual void min(std::span<std::int64_t> values) = 0;
  virtual void gather(std::span<std::byte> all, std::span<const std::byte> own) = 0;
  virtual void broadcast(std::span<std::byte> bytes, int root) = 0;

  /// Entry r of `given` goes to rank r, and entry r of `taken` comes from it.
  virtual void trade(std::span<std::int64_t> taken, std::span<const std::int64_t> given) = 0;
  virtual std::unique_ptr<Messages> messages() = 0;
};

}  // namespace lamina::detail
