#include <lamina/mpi.hpp>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

#include <lamina/core/error.hpp>

#include "core/ranks/transport.hpp"
#include "mpi/thread_level.hpp"

namespace lamina::mpi {
namespace {

constexpr std::string_view function = "lamina::mpi::communicator";

std::string describe(int status) {
  char text[MPI_MAX_ERROR_STRING];
  int length = 0;
  MPI_Error_string(status, text, &length);
  return {text, static_cast<std::size_t>(length)};
}

void check(int status) {
  if (status != MPI_SUCCESS)
    detail::fail_as(ErrorKind::communication, "lamina::mpi", "status", status, describe(status));
}

bool is_running() {
  int initialized = 0;
  int finalized = 0;
  MPI_Initialized(&initialized);
  MPI_Finalized(&finalized);
  return initialized != 0 && finalized == 0;
}

/// MPI counts in int, so calls call(first element, count) on pieces that fit.
template <class T, class Call>
void in_pieces(std::span<T> values, const Call& call) {
  constexpr std::size_t piece = (std::size_t{1} << 30) / sizeof(T);
  for (std::size_t first = 0; first < values.size(); first += piece) {
    call(values.data() + first, static_cast<int>(std::min(piece, values.size() - first)));
  }
}

class MpiMessages final : public detail::Messages {
 public:
  MpiMessages(MPI_Comm ranks, ThreadLevel& threads) : ranks_(ranks), threads_(threads) {}

  void receive(const detail::Message& message) override { post(MPI_Irecv, message); }
  void send(const detail::Message& message) override { post(MPI_Isend, message); }
  void wait() override {
    const ThreadLevel::Lock lock(threads_);
    check(MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE));
    requests_.clear();
  }

 private:
  template <class Call>
  void post(Call call, const detail::Message& message) {
    const ThreadLevel::Lock lock(threads_);
    in_pieces(message.bytes, [&](std::byte* bytes, int count) {
      check(call(bytes, count, MPI_BYTE, message.peer, message.tag, ranks_,
                 &requests_.emplace_back()));
    });
  }

  MPI_Comm ranks_;
  ThreadLevel& threads_;
  std::vector<MPI_Request> requests_;
};

class MpiTransport final : public detail::Transport {
 public:
  MpiTransport(MPI_Comm ranks, bool is_gpu_aware) : is_gpu_aware_(is_gpu_aware) {
    const ThreadLevel::Lock lock(threads_);
    int is_between_groups = 0;
    check(MPI_Comm_test_inter(ranks, &is_between_groups));
    detail::require(is_between_groups == 0, function, "ranks", "an intercommunicator",
                    "must be one group of ranks");
    check(MPI_Comm_dup(ranks, &ranks_));
    MPI_Comm_set_errhandler(ranks_, MPI_ERRORS_RETURN);
    MPI_Comm_rank(ranks_, &rank_);
    MPI_Comm_size(ranks_, &size_);
  }
  MpiTransport(const MpiTransport&) = delete;
  MpiTransport& operator=(const MpiTransport&) = delete;
  ~MpiTransport() override {
    if (is_running() && threads_.allows_this_thread()) MPI_Comm_free(&ranks_);
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  bool takes_device_memory() const override { return is_gpu_aware_; }

  // MPI_Allreduce may round differently on each rank; one rank's result, sent to all, cannot.
  void sum(std::span<double> values) override {
    const ThreadLevel::Lock lock(threads_);
    in_pieces(values, [&](double* piece, int count) {
      check(MPI_Reduce(rank_ == 0 ? MPI_IN_PLACE : piece, rank_ == 0 ? piece : nullptr, count,
                       MPI_DOUBLE, MPI_SUM, 0, ranks_));
      check(MPI_Bcast(piece, count, MPI_DOUBLE, 0, ranks_));
    });
  }

  void sum(std::span<std::uint64_t> values) override {
    const ThreadLevel::Lock lock(threads_);
    in_pieces(values, [&](std::uint64_t* piece, int count) {
      check(MPI_Allreduce(MPI_IN_PLACE, piece, count, MPI_UINT64_T, MPI_SUM, ranks_));
    });
  }

  void min(std::span<std::int64_t> values) override {
    const ThreadLevel::Lock lock(threads_);
    check(MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_INT64_T,
                        MPI_MIN, ranks_));
  }

  void gather(std::span<std::byte> all, std::span<const std::byte> own) override {
    const ThreadLevel::Lock lock(threads_);
    const auto count = static_cast<int>(own.size());
    check(MPI_Allgather(own.data(), count, MPI_BYTE, all.data(), count, MPI_BYTE, ranks_));
  }

  void broadcast(std::span<std::byte> bytes, int root) override {
    const ThreadLevel::Lock lock(threads_);
    in_pieces(bytes, [&](std::byte* piece, int count) {
      check(MPI_Bcast(piece, count, MPI_BYTE, root, ranks_));
    });
  }

  void trade(std::span<std::int64_t> taken, std::span<const std::int64_t> given) override {
    const ThreadLevel::Lock lock(threads_);
    check(MPI_Alltoall(given.data(), 1, MPI_INT64_T, taken.data(), 1, MPI_INT64_T, ranks_));
  }

  std::unique_ptr<detail::Messages> messages() override {
    return std::make_unique<MpiMessages>(ranks_, threads_);
  }

 private:
  bool is_gpu_aware_;
  ThreadLevel threads_;
  MPI_Comm ranks_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 1;
};

bool is_gpu_aware_by_environment() {
  constexpr const char* variable = "LAMINA_GPU_AWARE_MPI";
  const char* text = std::getenv(variable);
  const std::string_view value = text == nullptr ? "" : text;
  detail::require(value.empty() || value == "0" || value == "1", function, variable, value,
                  "must be 0 or 1");
  return value == "1";
}

}  // namespace

Communicator communicator(MPI_Comm ranks, const Options& options) {
  detail::require(is_running(), function, "MPI", "not running", "call MPI_Init first");
  detail::require(ranks != MPI_COMM_NULL, function, "ranks", "MPI_COMM_NULL",
                  "must hold this process");
  return detail::Transport::communicator(std::make_shared<MpiTransport>(
      ranks, options.gpu_aware ? *options.gpu_aware : is_gpu_aware_by_environment()));
}

}  // namespace lamina::mpi
