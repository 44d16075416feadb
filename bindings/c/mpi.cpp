// A library of its own, so that only a program that calls these is linked with Lamina's MPI.
#include <lamina/mpi.hpp>

#include "c/ranks.hpp"

lamina_status lamina_use_mpi(lamina_context* context, const void* comm, size_t comm_size) {
  const char* function = __func__;
  return lamina_detail_use_ranks(function, context, [&] {
    lamina::detail::require(comm != nullptr, function, "comm", "null", "must be given");
    lamina::detail::require(
        comm_size == sizeof(MPI_Comm), function, "comm_size", comm_size,
        "is not that of Lamina's MPI; for another MPI call lamina_use_collectives");
    return lamina::mpi::communicator(*static_cast<const MPI_Comm*>(comm));
  });
}

lamina_status lamina_use_fortran_mpi(lamina_context* context, int comm) {
  return lamina_detail_use_ranks(__func__, context, [&] {
    int has_started = 0;
    int has_stopped = 0;
    MPI_Initialized(&has_started);
    MPI_Finalized(&has_stopped);
    // The conversion would abort outside MPI, where the null communicator gets its own message.
    const MPI_Comm ranks =
        has_started != 0 && has_stopped == 0 ? MPI_Comm_f2c(comm) : MPI_COMM_NULL;
    return lamina::mpi::communicator(ranks == MPI_Comm{} ? MPI_COMM_NULL : ranks);
  });
}
