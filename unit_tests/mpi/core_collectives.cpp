// Stands between Lamina and MPI, through MPI's profiling interface.
#include <atomic>

#include <mpi.h>

#include "mpi/collectives.hpp"

namespace {
std::atomic<int> collectives = 0;
}

int lamina::test::count_collectives(const std::function<void()>& call) {
  const int before = collectives;
  call();
  return collectives - before;
}

extern "C" {
int MPI_Allreduce(const void* in, void* out, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm ranks) {
  ++collectives;
  return PMPI_Allreduce(in, out, count, type, op, ranks);
}
int MPI_Reduce(const void* in, void* out, int count, MPI_Datatype type, MPI_Op op, int root,
               MPI_Comm ranks) {
  ++collectives;
  return PMPI_Reduce(in, out, count, type, op, root, ranks);
}
int MPI_Bcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm ranks) {
  ++collectives;
  return PMPI_Bcast(data, count, type, root, ranks);
}
int MPI_Allgather(const void* in, int in_count, MPI_Datatype in_type, void* out, int out_count,
                  MPI_Datatype out_type, MPI_Comm ranks) {
  ++collectives;
  return PMPI_Allgather(in, in_count, in_type, out, out_count, out_type, ranks);
}
}
