#include <lamina/core/communicator.hpp>

#include <lamina/core/error.hpp>

#include "core/ranks/agreement.hpp"
#include "core/ranks/transport.hpp"

namespace lamina {

Communicator::Communicator(std::shared_ptr<detail::Transport> transport)
    : transport_(std::move(transport)), rank_(transport_->rank()), size_(transport_->size()) {}

void Communicator::sum(std::span<double> values) const {
  if (size_ > 1) transport_->sum(values);
}

void Communicator::sum(std::span<std::uint64_t> values) const {
  if (size_ > 1) transport_->sum(values);
}

double Communicator::sum(double value) const {
  sum(std::span(&value, 1));
  return value;
}

std::int64_t Communicator::sum(std::int64_t value) const {
  auto bits = static_cast<std::uint64_t>(value);
  sum(std::span(&bits, 1));
  return static_cast<std::int64_t>(bits);
}

void Communicator::broadcast(std::span<std::byte> bytes, int root) const {
  detail::require(root >= 0 && root < size_, "lamina::Communicator::broadcast", "root", root,
                  "must be a rank, below ", size_);
  if (size_ > 1) transport_->broadcast(bytes, root);
}

void Communicator::gather_bytes(std::span<std::byte> all, std::span<const std::byte> own) const {
  if (size_ > 1) transport_->gather(all, own);
}

void Communicator::agree_across_ranks(const std::function<void()>& work) const {
  detail::agree(*this, "lamina::Communicator::agree", work);
}

}  // namespace lamina
