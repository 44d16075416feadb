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
  /** For a block of a larger grid: its first row along the gradient, and the rows of the grid,
   * which are the block's own if 0. */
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

/** `force` may be left out. `region` is NULL for all interior nodes. */
lamina_status lamina_collide(lamina_context* context, lamina_array pdfs, lamina_array force,
                             const lamina_collision* collision, const lamina_block* region);

/** For fields that are split over the context's ranks. `grid` has the ranks along each axis, or is
 * NULL. */
typedef struct lamina_ghost_exchange lamina_ghost_exchange;

lamina_status lamina_ghost_exchange_create(lamina_context* context,
                                           lamina_ghost_exchange** exchange, lamina_type real,
                                           const int64_t size[3], int ghost_layers,
                                           const int grid[3]);
lamina_status lamina_ghost_exchange_block(const lamina_ghost_exchange* exchange,
                                          lamina_block* block);

/** `exchange` is NULL for a field that holds the whole grid. */
lamina_status lamina_fill_ghosts(lamina_context* context, lamina_ghost_exchange* exchange,
                                 lamina_array field, const lamina_images* images);
lamina_status lamina_fill_velocity_ghosts(lamina_context* context, lamina_ghost_exchange* exchange,
                                          lamina_array velocity, const lamina_images* images);

/* The fluid ---------------------------------------------------------------------------------- */

/** Set one of: `velocity`; `amplitude` and `angular_frequency`; `motion`. With none there is no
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
  /** Whether a fluid in float stores its populations in 16 bits. */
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
  int64_t fluid_nodes;
} lamina_totals;

typedef struct lamina_fluid lamina_fluid;

lamina_fluid_parameters lamina_default_fluid_parameters(void);

/** `grid` has the ranks along each axis, or is NULL. */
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
lamina_status lamina_fluid_set_viscosity(lamina_context* context, lamina_fluid* fluid,
                                         double viscosity);
lamina_status lamina_fluid_set_kT(lamina_context* context, lamina_fluid* fluid, double kT);
/** Leave `force` out to clear it. */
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
/** planes x 14 doubles: the density, the velocity, the stress and the number of fluid nodes. */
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

lamina_status lamina_fluid_save(lamina_context* context, const lamina_fluid* fluid,
                                const char* path);
/** The fluid has the precision that was saved. `shear` is NULL unless the protocol was a `motion`
 * of your own, and `grid` is as for lamina_fluid_create. */
lamina_status lamina_fluid_load(lamina_context* context, lamina_fluid** fluid, const char* path,
                                const lamina_shear* shear, const int grid[3]);
lamina_status lamina_fluid_write_vtk(lamina_context* context, const lamina_fluid* fluid,
                                     const char* path);

/* Walls -------------------------------------------------------------------------------------- */

typedef enum { LAMINA_PLANE, LAMINA_SPHERE, LAMINA_CYLINDER } lamina_shape_kind;

typedef struct {
  lamina_shape_kind kind;
  /** Or a point of the plane. */
  double center[3];
  /** Of a plane. It points into the fluid. */
  double normal[3];
  /** Of a cylinder. */
  int axis;
  double radius;
  /** Whether all that the shape leaves out is meant. */
  int outside;
} lamina_shape;

/** Labels are integers of any type: 0 for fluid, or 1 to 255 for a body. These two change only the
 * shape's nodes of your array. */
lamina_status lamina_fluid_mark(lamina_context* context, const lamina_fluid* fluid,
                                lamina_array labels, const lamina_shape* shape, int label);
lamina_status lamina_fluid_mark_velocity(lamina_context* context, const lamina_fluid* fluid,
                                         lamina_array field, const lamina_shape* shape,
                                         const double velocity[3],
                                         const double angular_velocity[3]);
/** Leave `velocity` out for walls at rest, and `labels` too for no walls. */
lamina_status lamina_fluid_set_walls(lamina_context* context, lamina_fluid* fluid,
                                     lamina_array labels, lamina_array velocity);
lamina_status lamina_fluid_walls(lamina_context* context, const lamina_fluid* fluid,
                                 lamina_array labels);
/** bodies x 2 x 3 doubles, from label 1 to at least the largest: the force from the fluid, and that
 * from particles. */
lamina_status lamina_fluid_wall_forces(lamina_context* context, const lamina_fluid* fluid,
                                       lamina_array forces);

/* Particles. Each array is of float or of double, whatever the fluid's precision. -------------- */

typedef struct {
  /** N x 3. `forces`, all but the fluid's, may be left out. */
  lamina_array positions;
  lamina_array velocities;
  lamina_array forces;
  /** N, or left out for the one number below. */
  lamina_array masses;
  lamina_array frictions;
  double mass;
  double friction;
  /** N different integers that key the noise. On one rank they may be left out. */
  lamina_array tags;
} lamina_fluid_particles;

lamina_status lamina_fluid_coupled_step(lamina_context* context, lamina_fluid* fluid,
                                        lamina_array drags,
                                        const lamina_fluid_particles* particles);
lamina_status lamina_fluid_velocity_at(lamina_context* context, const lamina_fluid* fluid,
                                       lamina_array velocities, lamina_array positions);
/** They act in the next step alone. */
lamina_status lamina_fluid_spread_forces(lamina_context* context, lamina_fluid* fluid,
                                         lamina_array positions, lamina_array forces);

#ifdef __cplusplus
}
#endif

#endif
