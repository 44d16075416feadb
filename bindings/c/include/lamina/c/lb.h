/* Lattice Boltzmann. Fields are indexed (x, y, z[, component]); axes are 0, 1 and 2. Include
 * <lamina/lamina.h>. */
#ifndef LAMINA_C_LB_H
#define LAMINA_C_LB_H

#include <lamina/lamina.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  int64_t origin[3];
  int64_t extent[3];
} lamina_block;

/* Your own fields ---------------------------------------------------------------------------- */

typedef struct {
  double omega;
  double shear_velocity;
  int flow;
  int gradient;
  double force[3];
  int ghost_layers;
  /* For a block of a larger grid: its first row along the gradient, and the rows of the grid, which
   * are the block's own if 0. */
  int64_t first_row;
  int64_t grid_rows;
} lamina_collision;

typedef struct {
  double offset;
  double shear_velocity;
  int flow;
  int gradient;
  int ghost_layers;
} lamina_images;

lamina_collision lamina_default_collision(void);
lamina_images lamina_default_images(void);

/* `force` may be left out. `region` is NULL for all interior nodes. */
lamina_status lamina_collide(lamina_context* context, lamina_array pdfs, lamina_array force,
                             const lamina_collision* collision, const lamina_block* region);

/* For fields that are split over the context's ranks. `grid` has the ranks along each axis, or is
 * NULL. */
typedef struct lamina_ghost_exchange lamina_ghost_exchange;

lamina_status lamina_ghost_exchange_create(lamina_context* context,
                                           lamina_ghost_exchange** exchange, lamina_type real,
                                           const int64_t size[3], int ghost_layers,
                                           const int grid[3]);
lamina_status lamina_ghost_exchange_block(const lamina_ghost_exchange* exchange,
                                          lamina_block* block);

/* `exchange` is NULL for a field that holds the whole grid. */
lamina_status lamina_fill_ghosts(lamina_context* context, lamina_ghost_exchange* exchange,
                                 lamina_array field, const lamina_images* images);
lamina_status lamina_fill_velocity_ghosts(lamina_context* context, lamina_ghost_exchange* exchange,
                                          lamina_array velocity, const lamina_images* images);

/* The fluid ---------------------------------------------------------------------------------- */

/* Set one of: `velocity`; `amplitude` and `angular_frequency`; `motion`. With none there is no
 * shear. */
typedef struct {
  double velocity;
  double amplitude;
  double angular_frequency;
  void (*motion)(double time, double* displacement, double* velocity, void* data);
  void* data;
} lamina_shear;

typedef struct {
  double viscosity;
  lamina_shear shear;
  double offset;
  int flow;
  int gradient;
  double force[3];
  double kT;
  uint64_t seed;
  double density;
  /* Whether a fluid in float stores its populations in 16 bits. */
  int half_storage;
} lamina_fluid_parameters;

typedef struct {
  int64_t step;
  double offset;
  uint64_t seed;
  int64_t shear_start;
  double density;
} lamina_fluid_state;

typedef struct {
  double mass;
  double momentum[3];
  double stress[3][3];
} lamina_totals;

typedef struct lamina_fluid lamina_fluid;

lamina_fluid_parameters lamina_default_fluid_parameters(void);

/* `grid` has the ranks along each axis, or is NULL. */
lamina_status lamina_fluid_create(lamina_context* context, lamina_fluid** fluid, lamina_type real,
                                  const int64_t size[3], const lamina_fluid_parameters* parameters,
                                  const int grid[3]);
lamina_status lamina_fluid_block(const lamina_fluid* fluid, lamina_block* block);
lamina_status lamina_fluid_get_state(const lamina_fluid* fluid, lamina_fluid_state* state);

lamina_status lamina_fluid_step(lamina_context* context, lamina_fluid* fluid, int64_t count);

lamina_status lamina_fluid_set_shear(lamina_context* context, lamina_fluid* fluid,
                                     const lamina_shear* shear);
lamina_status lamina_fluid_set_force(lamina_context* context, lamina_fluid* fluid,
                                     const double force[3]);
/* Leave `force` out to clear it. */
lamina_status lamina_fluid_set_force_field(lamina_context* context, lamina_fluid* fluid,
                                           lamina_array force);
lamina_status lamina_fluid_initialize(lamina_context* context, lamina_fluid* fluid,
                                      lamina_array density, lamina_array velocity);
lamina_status lamina_fluid_initialize_steady_shear(lamina_context* context, lamina_fluid* fluid);

lamina_status lamina_fluid_density(lamina_context* context, const lamina_fluid* fluid,
                                   lamina_array density);
lamina_status lamina_fluid_velocity(lamina_context* context, const lamina_fluid* fluid,
                                    lamina_array velocity);
lamina_status lamina_fluid_stress(lamina_context* context, const lamina_fluid* fluid,
                                  lamina_array stress);
lamina_status lamina_fluid_totals(lamina_context* context, const lamina_fluid* fluid,
                                  lamina_totals* totals);
/* planes x 13 doubles: the density, the velocity and the stress. */
lamina_status lamina_fluid_plane_averages(lamina_context* context, const lamina_fluid* fluid,
                                          lamina_array averages, int axis);

lamina_status lamina_fluid_populations(lamina_context* context, const lamina_fluid* fluid,
                                       lamina_array pdfs);
lamina_status lamina_fluid_set_populations(lamina_context* context, lamina_fluid* fluid,
                                           lamina_array pdfs);
lamina_status lamina_fluid_export_state(lamina_context* context, const lamina_fluid* fluid,
                                        lamina_array deviations, lamina_fluid_state* state);
lamina_status lamina_fluid_import_state(lamina_context* context, lamina_fluid* fluid,
                                        lamina_array deviations, const lamina_fluid_state* state);

#ifdef __cplusplus
}
#endif

#endif
