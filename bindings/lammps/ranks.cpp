#include "ranks.hpp"

#include <cstdlib>
#include <vector>

#include <comm.h>
#include <platform.h>

// The plug-in links no MPI, and calls the one that LAMMPS has loaded. These are weak so that it
// also loads into a LAMMPS without MPI, where one rank never calls them.
#ifndef MPI_STUBS
#pragma weak MPI_Allgather
#pragma weak MPI_Bcast
#pragma weak MPI_Reduce
#endif

namespace lamina::lammps {

namespace {

int gather_bytes(void* all, const void* own, int bytes, void* world) {
  // LAMMPS's stubs take no const.
  return MPI_Allgather(const_cast<void*>(own), bytes, MPI_BYTE, all, bytes, MPI_BYTE,
                       *static_cast<MPI_Comm*>(world));
}

// MPI_Allreduce does not promise every rank the same bits.
int sum_values(double* values, int count, void* world) {
  MPI_Comm comm = *static_cast<MPI_Comm*>(world);
  std::vector<double> own(values, values + count);
  const int status = MPI_Reduce(own.data(), values, count, MPI_DOUBLE, MPI_SUM, 0, comm);
  return status != MPI_SUCCESS ? status : MPI_Bcast(values, count, MPI_DOUBLE, 0, comm);
}

bool was_compiled_for([[maybe_unused]] const std::string& vendor) {
#if defined(MPI_STUBS)
  return false;
#elif defined(OPEN_MPI)
  return vendor == "Open MPI";
#else
  return vendor != "Open MPI";
#endif
}

}  // namespace

Ranks::Ranks(LAMMPS_NS::LAMMPS& engine)
    : collectives_{engine.comm->me, engine.comm->nprocs, gather_bytes, sum_values, &engine.world} {
  const std::string vendor = LAMMPS_NS::platform::mpi_vendor();
  require(collectives_.size == 1 || was_compiled_for(vendor),
          "this LAMMPS uses " + vendor + ", but the plug-in was built with another mpi.h");

  // Kokkos would start a thread for every core on every rank.
  setenv("KOKKOS_NUM_THREADS", std::to_string(engine.comm->nthreads).c_str(), /*replace=*/0);
  lamina_context* made = nullptr;
  const lamina_status status = lamina_context_create(&made, nullptr);
  context_.reset(made);
  require(sum(status == LAMINA_OK ? 0 : 1) == 0,
          status == LAMINA_OK ? "Lamina cannot start on another rank" : lamina_error_message());
  if (collectives_.size > 1) check(lamina_use_collectives(made, &collectives_));
}

double Ranks::sum(double own) const {
  if (collectives_.size > 1 && sum_values(&own, 1, collectives_.data) != MPI_SUCCESS)
    throw Failure("MPI has failed");
  return own;
}

}  // namespace lamina::lammps
