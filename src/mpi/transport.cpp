#include <lamina/mpi.hpp>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

#include <algorithm>
#include <string>
#include <vector>

#include <lamina/core/error.hpp>

#include "core/transport.hpp"

namespace lamina::mpi {
namespace {

std::string describe(int status) {
  char text[MPI_MAX_ERROR_STRING];
  int length = 0;
  MPI_Error_string(status, text, &length);
  return {text, static_cast<std::size_t>(length)};
}

void check(int status) {
  if (status != MPI_SUCCESS) detail::fail("lamina::mpi", "status", status, describe(status));
}

void check_file(int status) {
  if (status != MPI_SUCCESS) throw std::runtime_error(describe(status));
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
  explicit MpiMessages(MPI_Comm ranks) : ranks_(ranks) {}

  void receive(const detail::Message& message) override { post(MPI_Irecv, message); }
  void send(const detail::Message& message) override { post(MPI_Isend, message); }
  void wait() override {
    check(MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE));
    requests_.clear();
  }

 private:
  template <class Call>
  void post(Call call, const detail::Message& message) {
    in_pieces(message.bytes, [&](std::byte* bytes, int count) {
      check(call(bytes, count, MPI_BYTE, message.peer, message.tag, ranks_,
                 &requests_.emplace_back()));
    });
  }

  MPI_Comm ranks_;
  std::vector<MPI_Request> requests_;
};

/// Opened on MPI_COMM_SELF: no call is collective, so a rank that fails cannot hang the others.
class MpiFile final : public detail::FileHandle {
 public:
  MpiFile(const std::filesystem::path& path, bool writable) {
    check_file(MPI_File_open(MPI_COMM_SELF, path.c_str(),
                             writable ? MPI_MODE_WRONLY : MPI_MODE_RDONLY, MPI_INFO_NULL, &file_));
  }
  MpiFile(const MpiFile&) = delete;
  MpiFile& operator=(const MpiFile&) = delete;
  ~MpiFile() override { MPI_File_close(&file_); }

  std::size_t read(std::uint64_t offset, std::span<std::byte> bytes) override {
    return transfer(MPI_File_read_at, offset, bytes);
  }
  void write(std::uint64_t offset, std::span<const std::byte> bytes) override {
    if (transfer(MPI_File_write_at, offset, bytes) < bytes.size()) {
      throw std::runtime_error("short write");
    }
  }
  void flush() override { check_file(MPI_File_sync(file_)); }

 private:
  template <class Call, class Byte>
  std::size_t transfer(Call call, std::uint64_t offset, std::span<Byte> bytes) {
    std::size_t done = 0;
    in_pieces(bytes, [&](Byte* piece, int count) {
      MPI_Status status;
      check_file(call(file_, static_cast<MPI_Offset>(offset) + (piece - bytes.data()), piece, count,
                      MPI_BYTE, &status));
      MPI_Get_count(&status, MPI_BYTE, &count);
      done += static_cast<std::size_t>(std::max(count, 0));
    });
    return done;
  }

  MPI_File file_ = MPI_FILE_NULL;
};

class MpiTransport final : public detail::Transport {
 public:
  explicit MpiTransport(MPI_Comm ranks) {
    check(MPI_Comm_dup(ranks, &ranks_));
    MPI_Comm_set_errhandler(ranks_, MPI_ERRORS_RETURN);
    MPI_Comm_rank(ranks_, &rank_);
    MPI_Comm_size(ranks_, &size_);
  }
  MpiTransport(const MpiTransport&) = delete;
  MpiTransport& operator=(const MpiTransport&) = delete;
  ~MpiTransport() override {
    if (is_running()) MPI_Comm_free(&ranks_);
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  bool takes_device_memory() const override {
#if defined(MPIX_CUDA_AWARE_SUPPORT) && MPIX_CUDA_AWARE_SUPPORT
    return MPIX_Query_cuda_support() != 0;
#elif defined(MPIX_GPU_SUPPORT_CUDA)
    int supported = 0;
    MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &supported);
    return supported != 0;
#else
    return false;
#endif
  }

  // MPI_Allreduce may round differently on each rank; one rank's result, sent to all, cannot.
  void sum(std::span<double> values) override {
    in_pieces(values, [&](double* piece, int count) {
      check(MPI_Reduce(rank_ == 0 ? MPI_IN_PLACE : piece, rank_ == 0 ? piece : nullptr, count,
                       MPI_DOUBLE, MPI_SUM, 0, ranks_));
    });
    broadcast(std::as_writable_bytes(values), 0);
  }

  void sum(std::span<std::uint64_t> values) override {
    in_pieces(values, [&](std::uint64_t* piece, int count) {
      check(MPI_Allreduce(MPI_IN_PLACE, piece, count, MPI_UINT64_T, MPI_SUM, ranks_));
    });
  }

  int min(int value) override {
    check(MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MIN, ranks_));
    return value;
  }

  void gather(std::span<std::byte> all, std::span<const std::byte> own) override {
    const auto count = static_cast<int>(own.size());
    check(MPI_Allgather(own.data(), count, MPI_BYTE, all.data(), count, MPI_BYTE, ranks_));
  }

  void broadcast(std::span<std::byte> bytes, int root) override {
    in_pieces(bytes, [&](std::byte* piece, int count) {
      check(MPI_Bcast(piece, count, MPI_BYTE, root, ranks_));
    });
  }

  std::unique_ptr<detail::Messages> messages() override {
    return std::make_unique<MpiMessages>(ranks_);
  }

  std::unique_ptr<detail::FileHandle> open(const std::filesystem::path& path,
                                           bool writable) override {
    return std::make_unique<MpiFile>(path, writable);
  }

 private:
  MPI_Comm ranks_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace

Communicator communicator(MPI_Comm ranks) {
  constexpr std::string_view function = "lamina::mpi::communicator";
  detail::require(is_running(), function, "MPI", "not running", "call MPI_Init first");
  detail::require(ranks != MPI_COMM_NULL, function, "ranks", "MPI_COMM_NULL",
                  "must hold this process");
  int is_between_groups = 0;
  check(MPI_Comm_test_inter(ranks, &is_between_groups));
  detail::require(is_between_groups == 0, function, "ranks", "an intercommunicator",
                  "must be one group of ranks");
  return Communicator(std::make_shared<MpiTransport>(ranks));
}

}  // namespace lamina::mpi
