/* Describes Fortran's arrays to the C interface. */
#ifndef LAMINA_FORTRAN_ARRAYS_H
#define LAMINA_FORTRAN_ARRAYS_H

#include <ISO_Fortran_binding.h>

#include <lamina/lamina.h>

/* NULL for an optional argument that is absent. */
typedef const CFI_cdesc_t* fortran_array;

static inline lamina_type type_of(fortran_array array) {
  if (array->type == CFI_type_double) return LAMINA_DOUBLE;
  if (array->type == CFI_type_float) return LAMINA_FLOAT;
  if (array->type == CFI_type_double_Complex) return LAMINA_COMPLEX_DOUBLE;
  if (array->type == CFI_type_float_Complex) return LAMINA_COMPLEX_FLOAT;
  if (array->type == CFI_type_int16_t) return LAMINA_INT16;
  if (array->type == CFI_type_int32_t) return LAMINA_INT32;
  if (array->type == CFI_type_int64_t) return LAMINA_INT64;
  /* The C library refuses this, whereas LAMINA_NONE would pass for an array that is left out. */
  return (lamina_type)-1;
}

/* gfortran gives an empty section such as x(5:1) a negative extent. But -1 on the last axis also
 * marks an assumed size, which must be refused and not taken for empty. */
static inline int64_t extent_of(fortran_array array, int axis) {
  const int64_t extent = array->dim[axis].extent;
  return extent >= 0 || (extent == -1 && axis == array->rank - 1) ? extent : 0;
}

/* Fortran has a stride of 0 only where no step is taken, so its meaning in C does no harm. */
static inline lamina_array described(fortran_array array, int is_reversed) {
  if (array == NULL) return LAMINA_NO_ARRAY;
  lamina_array result = {array->base_addr, type_of(array), array->rank, {0}, {0}};
  /* The C library refuses a rank that it has no room for. */
  if (result.rank > (int)(sizeof result.extent / sizeof result.extent[0])) return result;
  for (int axis = 0; axis < result.rank; ++axis) {
    const int own_axis = is_reversed ? result.rank - 1 - axis : axis;
    result.extent[axis] = extent_of(array, own_axis);
    result.stride[axis] = array->dim[own_axis].sm;
  }
  return result;
}

/* Numbers, vectors, matrices and grid fields have the same indices in both languages. */
static inline lamina_array as_is(fortran_array array) { return described(array, 0); }

/* A list has its own axis last in Fortran, and first in C. */
static inline lamina_array as_list(fortran_array array) { return described(array, 1); }

/* A list whose matrices keep (row, column). C has the rows on `row_axis`. */
static inline lamina_array as_matrix_list(fortran_array array, int row_axis) {
  const lamina_array list = as_list(array);
  lamina_array result = list;
  if (list.rank < row_axis + 2) return result;
  for (int i = 0; i < 2; ++i) {
    result.extent[row_axis + i] = list.extent[row_axis + 1 - i];
    result.stride[row_axis + i] = list.stride[row_axis + 1 - i];
  }
  return result;
}

#endif
