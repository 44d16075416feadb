#pragma once

#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string>

#include <lamina/core.hpp>
#ifdef LAMINA_HAS_MPI
#include <lamina/mpi.hpp>
#endif

namespace example {

/// Starts Kokkos, and MPI if the program was started by mpirun or srun: Lamina starts neither.
/// Calls body(communicator) and returns its exit status, or prints what it threw.
template <class Body>
int run(int& argc, char** argv, const Body& body) {
  lamina::Communicator world;
#ifdef LAMINA_HAS_MPI
  const bool uses_mpi = std::getenv("PMIX_RANK") != nullptr || std::getenv("PMI_RANK") != nullptr;
  if (uses_mpi) {
    int granted = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &granted);
    world = lamina::mpi::communicator(MPI_COMM_WORLD);
  }
#endif
  int status = EXIT_FAILURE;
  try {
    // Kokkos reads its settings from the environment, and leaves the command line to the program.
    const Kokkos::ScopeGuard kokkos(Kokkos::InitializationSettings().set_disable_warnings(true));
    status = body(world);
  } catch (const std::exception& error) {
    if (world.rank() == 0) std::fprintf(stderr, "%s: %s\n", argc > 0 ? argv[0] : "", error.what());
  }
#ifdef LAMINA_HAS_MPI
  if (uses_mpi) MPI_Finalize();
#endif
  return status;
}

/// Prints results beside their known answers, on rank 0.
class Report {
 public:
  Report(const lamina::Communicator& world, const std::string& title) : prints_(world.rank() == 0) {
    if (prints_) std::printf("\n%s\n  %-44s %20s %20s\n", title.c_str(), "", "Lamina", "known");
  }

  void compare(const std::string& name, double value, double known, double tolerance) {
    const bool agrees = std::abs(value - known) <= tolerance;
    all_agree_ = all_agree_ && agrees;
    if (!prints_) return;
    std::printf("  %-44s %20.12g %20.12g  %s\n", name.c_str(), value, known,
                agrees ? "ok" : "WRONG");
  }

  int exit_status() const { return all_agree_ ? EXIT_SUCCESS : EXIT_FAILURE; }

 private:
  bool prints_;
  bool all_agree_ = true;
};

}  // namespace example
