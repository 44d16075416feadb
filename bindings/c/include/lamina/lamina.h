/* Lamina for C: what a simulation's time loop calls. docs/c.md is its manual.
 *
 * Every call that can fail returns a status. Its arguments come in the order of the C++ call: the
 * context, the object, outputs, inputs, options. */
#ifndef LAMINA_LAMINA_H
#define LAMINA_LAMINA_H

/* NOLINTBEGIN(modernize-deprecated-headers): this is C */
#include <stddef.h>
#include <stdint.h>
/* NOLINTEND(modernize-deprecated-headers) */

#include <lamina/version.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Errors ------------------------------------------------------------------------------------- */

typedef enum {
  LAMINA_OK = 0,
  LAMINA_BAD_ARGUMENT,
  LAMINA_FILE_ERROR,
  LAMINA_BLOW_UP,
  LAMINA_OUT_OF_MEMORY,
  LAMINA_COMMUNICATION_ERROR,
  /** Kokkos or the GPU's runtime has failed. */
  LAMINA_BACKEND_ERROR
} lamina_status;

/** What went wrong in this thread's last call that failed. */
const char* lamina_error_message(void);

/* Arrays ------------------------------------------------------------------------------------- */

typedef enum {
  /** Of an array that is left out. */
  LAMINA_NONE = 0,
  LAMINA_FLOAT,
  LAMINA_DOUBLE,
  LAMINA_COMPLEX_FLOAT,
  LAMINA_COMPLEX_DOUBLE,
  LAMINA_INT16,
  LAMINA_INT32,
  LAMINA_INT64,
  LAMINA_UINT32,
  LAMINA_UINT64,
  /** Only for the labels of walls. */
  LAMINA_UINT8
} lamina_type;

/** Numbers in host or device memory. A call waits if it is given any in host memory. */
typedef struct {
  void* data;
  lamina_type type;
  int rank;
  int64_t extent[5];
  /** In bytes. 0 steps over all of the next axis, so with no strides the order is C's. */
  int64_t stride[5];
} lamina_array;

#ifndef __cplusplus
/* clang-format off */
#define LAMINA_TYPE_OF(number) _Generic((number), \
  float: LAMINA_FLOAT, double: LAMINA_DOUBLE, \
  float _Complex: LAMINA_COMPLEX_FLOAT, double _Complex: LAMINA_COMPLEX_DOUBLE, \
  short: LAMINA_INT16, int: LAMINA_INT32, long: LAMINA_INT64, long long: LAMINA_INT64, \
  unsigned char: LAMINA_UINT8, \
  unsigned: LAMINA_UINT32, unsigned long: LAMINA_UINT64, unsigned long long: LAMINA_UINT64)

/** The same member of every struct of an array: its first number, the struct's size, and the
 * extents, of which the first counts the structs. */
#define LAMINA_MEMBER(first, struct_size, ...) \
  ((lamina_array){(void*)(first), LAMINA_TYPE_OF(*(first)), \
                  (int)(sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t)), {__VA_ARGS__}, {struct_size}})

/** A contiguous array: its first number, and the extents. */
#define LAMINA_ARRAY(first, ...) LAMINA_MEMBER(first, 0, __VA_ARGS__)
#define LAMINA_SCALAR(pointer) ((lamina_array){(void*)(pointer), LAMINA_TYPE_OF(*(pointer)), 0, {0}, {0}})
#define LAMINA_NO_ARRAY ((lamina_array){NULL, LAMINA_NONE, 0, {0}, {0}})
/* clang-format on */
#endif

/* Contexts ----------------------------------------------------------------------------------- */

/** Where calls run, and over which ranks. One thread at a time may use it. */
typedef struct lamina_context lamina_context;

/** `stream` is a cudaStream_t, or NULL for the default one. Starts Kokkos if nobody has. */
lamina_status lamina_context_create(lamina_context** context, void* stream);
lamina_status lamina_wait(lamina_context* context);

/** Frees a context or any other object. NULL is allowed. */
void lamina_destroy(void* object);

/** Stops Kokkos now and not at exit, if Lamina started it. No call works afterwards. */
void lamina_finalize(void);

/** For the MPI that Lamina was built with: lamina_use_mpi(context, &comm, sizeof comm). */
lamina_status lamina_use_mpi(lamina_context* context, const void* comm, size_t comm_size);
lamina_status lamina_use_fortran_mpi(lamina_context* context, int comm);

/** For any other MPI. They serve the reductions and the Fourier module, and return 0 if they
 * succeed. */
typedef struct {
  int rank;
  int size;
  /** Gives every rank the `bytes` of each, in rank order. */
  int (*gather)(void* all, const void* own, int bytes, void* data);
  /** Replaces each value by its sum over the ranks, with the same bits on every rank. */
  int (*sum)(double* values, int count, void* data);
  void* data;
} lamina_collectives;

lamina_status lamina_use_collectives(lamina_context* context,
                                     const lamina_collectives* collectives);

/* Reductions --------------------------------------------------------------------------------- */

/** A result holds the same kind of number as x, in 32 or 64 bits. */
lamina_status lamina_sum(lamina_context* context, lamina_array result, lamina_array x);
lamina_status lamina_dot(lamina_context* context, lamina_array result, lamina_array x,
                         lamina_array y);
/** The sums of the first result.extent[0] columns. */
lamina_status lamina_sum_columns(lamina_context* context, lamina_array result, lamina_array x);
/** `factor` is one number. */
lamina_status lamina_scale(lamina_context* context, lamina_array x, lamina_array factor);
/** Fixed point is held in 64-bit integers. */
lamina_status lamina_to_fixed_point(lamina_context* context, lamina_array fixed, lamina_array x);
lamina_status lamina_from_fixed_point(lamina_context* context, lamina_array x, lamina_array fixed);

#ifdef __cplusplus
}
#endif

#ifdef LAMINA_HAS_FOURIER
#include <lamina/c/fourier.h>
#endif
#ifdef LAMINA_HAS_LB
#include <lamina/c/lb.h>
#endif
#ifdef LAMINA_HAS_GAUGE
#include <lamina/c/gauge.h>
#endif

#endif
