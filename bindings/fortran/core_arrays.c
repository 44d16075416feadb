/* The calls of core.f90 that take arrays. */
#include "arrays.h"

lamina_status lamina_fortran_sum(lamina_context* context, fortran_array result, fortran_array x) {
  return lamina_sum(context, as_is(result), as_is(x));
}

lamina_status lamina_fortran_dot(lamina_context* context, fortran_array result, fortran_array x,
                                 fortran_array y) {
  return lamina_dot(context, as_is(result), as_is(x), as_is(y));
}

lamina_status lamina_fortran_sum_columns(lamina_context* context, fortran_array result,
                                         fortran_array x) {
  return lamina_sum_columns(context, as_is(result), as_is(x));
}

lamina_status lamina_fortran_scale(lamina_context* context, fortran_array x, fortran_array factor) {
  return lamina_scale(context, as_is(x), as_is(factor));
}

lamina_status lamina_fortran_to_fixed_point(lamina_context* context, fortran_array fixed,
                                            fortran_array x) {
  return lamina_to_fixed_point(context, as_is(fixed), as_is(x));
}

lamina_status lamina_fortran_from_fixed_point(lamina_context* context, fortran_array x,
                                              fortran_array fixed) {
  return lamina_from_fixed_point(context, as_is(x), as_is(fixed));
}
