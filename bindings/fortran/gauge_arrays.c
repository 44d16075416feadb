/* The calls of gauge.f90 that take arrays. */
#include "arrays.h"

/* C's links are [site][mu][row][column]. */
static lamina_array as_links(fortran_array links) { return as_matrix_list(links, 2); }

lamina_status lamina_fortran_gauge_create(lamina_context* context, lamina_gauge** gauge,
                                          lamina_type real, const int extents[4],
                                          fortran_array coordinates) {
  return lamina_gauge_create(context, gauge, real, extents, as_list(coordinates));
}

lamina_status lamina_fortran_gauge_import_links(lamina_context* context, lamina_gauge* gauge,
                                                fortran_array links,
                                                const lamina_convention* convention) {
  return lamina_gauge_import_links(context, gauge, as_links(links), convention);
}

lamina_status lamina_fortran_gauge_export_links(lamina_context* context, const lamina_gauge* gauge,
                                                fortran_array links,
                                                const lamina_convention* convention) {
  return lamina_gauge_export_links(context, gauge, as_links(links), convention);
}

lamina_status lamina_fortran_gauge_import_momenta(lamina_context* context, lamina_gauge* gauge,
                                                  fortran_array momenta) {
  return lamina_gauge_import_momenta(context, gauge, as_list(momenta));
}

lamina_status lamina_fortran_gauge_export_momenta(lamina_context* context,
                                                  const lamina_gauge* gauge,
                                                  fortran_array momenta) {
  return lamina_gauge_export_momenta(context, gauge, as_list(momenta));
}
