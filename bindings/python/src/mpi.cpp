// A module of its own, so that only a program that passes a communicator loads Lamina's MPI.
#include <nanobind/nanobind.h>

#include <lamina/mpi.hpp>

NB_MODULE(_mpi, scope) {
  scope.def("duplicate", [](int fortran_handle) {
    auto* ranks = new lamina::Communicator(lamina::mpi::communicator(MPI_Comm_f2c(fortran_handle)));
    return nanobind::capsule(
        ranks, [](void* kept) noexcept { delete static_cast<lamina::Communicator*>(kept); });
  });
}
