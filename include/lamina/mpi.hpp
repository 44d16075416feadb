#pragma once

#ifndef LAMINA_HAS_MPI
#error "<lamina/mpi.hpp> needs a Lamina that was built with MPI"
#endif

#include <mpi.h>

#include <lamina/core/communicator.hpp>

namespace lamina::mpi {

/// Duplicates `ranks`, so that Lamina's messages never meet the caller's. Collective; the caller
/// has initialised MPI. The duplicate is freed with the last copy of the result.
Communicator communicator(MPI_Comm ranks);

}  // namespace lamina::mpi
