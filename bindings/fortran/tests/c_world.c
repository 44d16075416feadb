/* A communicator as a C part of a Fortran program would hand it over. */
#include <mpi.h>
#include <stddef.h>

const void* c_world(size_t* size) {
  static MPI_Comm world;
  world = MPI_COMM_WORLD;
  *size = sizeof(MPI_Comm);
  return &world;
}
