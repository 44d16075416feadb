// A Transport made of the caller's gather and sum.
#include <algorithm>
#include <vector>

#include <lamina/core/communicator.hpp>

#include "core/ranks/transport.hpp"

namespace lamina {

namespace {

constexpr std::string_view function = "lamina::Communicator::from";

class CallersTransport final : public detail::Transport {
 public:
  explicit CallersTransport(Collectives collectives) : collectives_(std::move(collectives)) {}

  int rank() const override { return collectives_.rank; }
  int size() const override { return collectives_.size; }
  bool takes_device_memory() const override { return false; }

  void sum(std::span<double> values) override { collectives_.sum(values); }
  void sum(std::span<std::uint64_t> values) override {
    combine(values, [](auto& total, auto value, int /*rank*/) { total += value; });
  }
  void min(std::span<std::int64_t> values) override {
    combine(values, [](auto& least, auto value, int /*rank*/) { least = std::min(least, value); });
  }
  void gather(std::span<std::byte> all, std::span<const std::byte> own) override {
    collectives_.gather(all, own);
  }
  void broadcast(std::span<std::byte> bytes, int root) override {
    combine(bytes,
            [root](auto& kept, auto value, int rank) { kept = rank == root ? value : kept; });
  }

  void trade(std::span<std::int64_t> /*taken*/, std::span<const std::int64_t> /*given*/) override {
    refuse_messages();
  }
  std::unique_ptr<detail::Messages> messages() override { refuse_messages(); }

 private:
  [[noreturn]] static void refuse_messages() {
    detail::fail(
        function, "collectives", "the caller's own",
        "cannot exchange halos; that needs a communicator of the MPI that Lamina was built with");
  }
  /// Calls take(own, other, rank) with each other rank's value. Pieces bound the memory.
  template <class T, class Take>
  void combine(std::span<T> values, const Take& take) {
    constexpr std::size_t piece = 256;
    for (std::size_t first = 0; first < values.size(); first += piece) {
      const std::span<T> own = values.subspan(first, std::min(piece, values.size() - first));
      std::vector<T> all(own.size() * size());
      gather(std::as_writable_bytes(std::span(all)), std::as_bytes(own));
      for (std::size_t i = 0; i < all.size(); ++i) {
        const auto from = static_cast<int>(i / own.size());
        if (from != rank()) take(own[i % own.size()], all[i], from);
      }
    }
  }

  Collectives collectives_;
};

}  // namespace

Communicator Communicator::from(Collectives collectives) {
  detail::require(collectives.rank >= 0 && collectives.rank < collectives.size, function, "rank",
                  collectives.rank, "must be from 0 to below the size, ", collectives.size);
  detail::require(collectives.gather && collectives.sum, function, "gather or sum", "empty",
                  "both are needed");
  return Communicator(std::make_shared<CallersTransport>(std::move(collectives)));
}

}  // namespace lamina
