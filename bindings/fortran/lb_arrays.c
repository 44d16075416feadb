/* The calls of lb_fields.f90 and lb_fluid.f90 that take arrays. */
#include "arrays.h"

static lamina_ghost_exchange* exchange_of(lamina_ghost_exchange* const* given) {
  return given != nullptr ? *given : nullptr;
}

lamina_status lamina_fortran_collide(lamina_context* context, fortran_array pdfs,
                                     const lamina_collision* collision, fortran_array force,
                                     const lamina_block* region) {
  return lamina_collide(context, as_is(pdfs), as_is(force), collision, region);
}

lamina_status lamina_fortran_fill_ghosts(lamina_context* context, fortran_array field,
                                         const lamina_images* images,
                                         lamina_ghost_exchange* const* exchange) {
  return lamina_fill_ghosts(context, exchange_of(exchange), as_is(field), images);
}

lamina_status lamina_fortran_fill_velocity_ghosts(lamina_context* context, fortran_array velocity,
                                                  const lamina_images* images,
                                                  lamina_ghost_exchange* const* exchange) {
  return lamina_fill_velocity_ghosts(context, exchange_of(exchange), as_is(velocity), images);
}

lamina_status lamina_fortran_fluid_set_force_field(lamina_context* context, lamina_fluid* fluid,
                                                   fortran_array force) {
  return lamina_fluid_set_force_field(context, fluid, as_is(force));
}

lamina_status lamina_fortran_fluid_initialize(lamina_context* context, lamina_fluid* fluid,
                                              fortran_array density, fortran_array velocity) {
  return lamina_fluid_initialize(context, fluid, as_is(density), as_is(velocity));
}

lamina_status lamina_fortran_fluid_density(lamina_context* context, const lamina_fluid* fluid,
                                           fortran_array density) {
  return lamina_fluid_density(context, fluid, as_is(density));
}

lamina_status lamina_fortran_fluid_velocity(lamina_context* context, const lamina_fluid* fluid,
                                            fortran_array velocity) {
  return lamina_fluid_velocity(context, fluid, as_is(velocity));
}

lamina_status lamina_fortran_fluid_stress(lamina_context* context, const lamina_fluid* fluid,
                                          fortran_array stress) {
  return lamina_fluid_stress(context, fluid, as_is(stress));
}

lamina_status lamina_fortran_fluid_plane_averages(lamina_context* context,
                                                  const lamina_fluid* fluid, fortran_array averages,
                                                  int axis) {
  return lamina_fluid_plane_averages(context, fluid, as_list(averages), axis);
}

lamina_status lamina_fortran_fluid_populations(lamina_context* context, const lamina_fluid* fluid,
                                               fortran_array pdfs) {
  return lamina_fluid_populations(context, fluid, as_is(pdfs));
}

lamina_status lamina_fortran_fluid_set_populations(lamina_context* context, lamina_fluid* fluid,
                                                   fortran_array pdfs) {
  return lamina_fluid_set_populations(context, fluid, as_is(pdfs));
}

lamina_status lamina_fortran_fluid_export_state(lamina_context* context, const lamina_fluid* fluid,
                                                fortran_array deviations,
                                                lamina_fluid_state* state) {
  return lamina_fluid_export_state(context, fluid, as_is(deviations), state);
}

lamina_status lamina_fortran_fluid_import_state(lamina_context* context, lamina_fluid* fluid,
                                                fortran_array deviations,
                                                const lamina_fluid_state* state) {
  return lamina_fluid_import_state(context, fluid, as_is(deviations), state);
}
