#pragma once

#ifndef LAMINA_HAS_MPI
#error "<lamina/mpi.hpp> needs a Lamina that was built with MPI"
#endif

#include <mpi.h>

#include <optional>

#include <lamina/core/communicator.hpp>

namespace lamina::mpi {

struct Options {
  /// Whether MPI is given buffers in device memory. No query can tell if that works, so by default
  /// it is only if the environment has LAMINA_GPU_AWARE_MPI=1.
  std::optional<bool> gpu_aware{};
};

/// Duplicates `ranks`, so that Lamina's messages never meet the caller's. Collective; the caller
/// has initialised MPI. The duplicate is freed with the last copy of the result. A call from a
/// thread that MPI's thread level does not allow throws.
Communicator communicator(MPI_Comm ranks, const Options& options = {});

}  // namespace lamina::mpi
