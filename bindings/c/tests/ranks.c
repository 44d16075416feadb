/* The C interface on several ranks of the MPI that Lamina was built with. */
#include <stdio.h>
#include <string.h>

#include <mpi.h>

#include <lamina/lamina.h>

static int failures = 0;

static void expect(int holds, const char* what) {
  if (!holds) printf("wrong: %s (%s)\n", what, lamina_error_message());
  failures += !holds;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm world = MPI_COMM_WORLD;
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(world, &rank);
  MPI_Comm_size(world, &ranks);

  lamina_context* context = nullptr;
  expect(lamina_context_create(&context, nullptr) == LAMINA_OK, "a context");
  expect(lamina_use_mpi(context, &world, 1) == LAMINA_BAD_ARGUMENT, "another MPI is refused");
  expect(lamina_use_mpi(context, &world, sizeof(MPI_Comm)) == LAMINA_OK, "its ranks");

  double x[] = {1, 2, 3};
  double total = 0;
  lamina_sum(context, LAMINA_SCALAR(&total), LAMINA_ARRAY(x, 3));
  expect(total == 6 * ranks, "the sum over the ranks");

  const lamina_status status =
      lamina_sum(context, LAMINA_SCALAR(&total), rank == 1 ? LAMINA_NO_ARRAY : LAMINA_ARRAY(x, 3));
  expect(status == LAMINA_BAD_ARGUMENT && strstr(lamina_error_message(), "on rank 1") != nullptr,
         "one rank's bad array is an error on all");

  lamina_destroy(context);
  lamina_finalize();
  expect(lamina_context_create(&context, nullptr) == LAMINA_BAD_ARGUMENT, "Kokkos stays stopped");
  MPI_Finalize();
  return failures;
}
