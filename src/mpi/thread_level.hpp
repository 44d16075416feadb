#pragma once

#include <mpi.h>

#include <atomic>

#include <lamina/core/error.hpp>

namespace lamina::mpi {

/// Holds the threads that use one communicator to the level that MPI was started with. MPI itself
/// does not check, and then mixes up messages or corrupts its memory.
class ThreadLevel {
 public:
  ThreadLevel() { MPI_Query_thread(&level_); }

  bool allows_this_thread() const {
    int is_main = 0;
    return level_ >= MPI_THREAD_SERIALIZED || (MPI_Is_thread_main(&is_main), is_main != 0);
  }

  /// This thread's sole use of MPI, until it is destroyed. Throws if the thread may not have it.
  class Lock {
   public:
    explicit Lock(ThreadLevel& level)
        : is_taken_(level.level_ == MPI_THREAD_MULTIPLE ? level.is_communicator_in_use_
                                                        : is_mpi_in_use) {
      detail::require(level.allows_this_thread(), "lamina::mpi", "the calling thread",
                      "not the one that started MPI",
                      "ask MPI_Init_thread for MPI_THREAD_MULTIPLE");
      detail::require(!is_taken_.exchange(true), "lamina::mpi", "threads in a call", "several",
                      "each needs its own Communicator, and MPI_Init_thread must grant "
                      "MPI_THREAD_MULTIPLE");
    }
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock() { is_taken_ = false; }

   private:
    std::atomic<bool>& is_taken_;
  };

 private:
  static inline std::atomic<bool> is_mpi_in_use = false;
  std::atomic<bool> is_communicator_in_use_ = false;
  int level_ = MPI_THREAD_SINGLE;
};

}  // namespace lamina::mpi
