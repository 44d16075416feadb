/* Fourier modes, the order parameter, forces and biased steps. Include <lamina/lamina.h>. */
#ifndef LAMINA_C_FOURIER_H
#define LAMINA_C_FOURIER_H

#include <lamina/lamina.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  /** vectors[i] is the i-th cell vector. */
  double vectors[3][3];
  /** A point that moves with the cell. The phases of Miller indices count from it. */
  double origin[3];
} lamina_box;

typedef struct {
  lamina_box box;
  int flips[3][3];
} lamina_box_state;

typedef enum {
  LAMINA_PER_PARTICLE = 0,
  LAMINA_PER_VOLUME,
  LAMINA_UNNORMALIZED
} lamina_normalization;

typedef struct {
  /** N x 3 or N x 4. */
  lamina_array positions;
  /** N integers from 0. If left out, they are the bits of the fourth column, as in HOOMD. */
  lamina_array types;
  /** One for each type. */
  lamina_array amplitudes;
} lamina_particles;

typedef struct {
  /** N x 3 or N x 4. */
  lamina_array forces;
  /** 3 x 3; may be left out. */
  lamina_array virial;
  /** N x 3 x 3, or N x 6 for xx, xy, xz, yy, yz, zz; may be left out. */
  lamina_array particle_virials;
  /** Whether all three are added to, and not overwritten. */
  int accumulate;
} lamina_force_outputs;

typedef struct lamina_plan lamina_plan;

/** `real` is LAMINA_FLOAT or LAMINA_DOUBLE: the type of all reals in the plan's later calls. The
 * modes are K x 3, and the K phases may be left out. */
lamina_status lamina_plan_from_miller(lamina_context* context, lamina_plan** plan, lamina_type real,
                                      const lamina_box* box, lamina_array miller,
                                      lamina_array phases, lamina_normalization normalization);
lamina_status lamina_plan_from_wave_vectors(lamina_context* context, lamina_plan** plan,
                                            lamina_type real, const lamina_box* box,
                                            lamina_array wave_vectors, lamina_array phases,
                                            lamina_normalization normalization);

lamina_status lamina_plan_follow_box(lamina_plan* plan, const lamina_box* box);
lamina_status lamina_plan_set_box(lamina_plan* plan, const lamina_box* box);
lamina_status lamina_plan_box_state(const lamina_plan* plan, lamina_box_state* state);
lamina_status lamina_plan_restore_box(lamina_plan* plan, const lamina_box_state* state);

lamina_status lamina_plan_modes(lamina_context* context, lamina_plan* plan, lamina_array rho,
                                const lamina_particles* particles);
lamina_status lamina_plan_order_parameter(lamina_context* context, lamina_plan* plan,
                                          lamina_array s, const lamina_particles* particles);
/** `bias` is one real, dU/ds. */
lamina_status lamina_plan_forces(lamina_context* context, lamina_plan* plan,
                                 const lamina_force_outputs* outputs,
                                 const lamina_particles* particles, lamina_array bias);
lamina_status lamina_plan_mode_forces(lamina_context* context, lamina_plan* plan,
                                      const lamina_force_outputs* outputs,
                                      const lamina_particles* particles, lamina_array derivatives);

/** U(s): an umbrella, or metadynamics. */
typedef struct lamina_potential lamina_potential;

/** Measures s, and applies the forces of the potential. `energy` may be left out. */
lamina_status lamina_plan_biased_step(lamina_context* context, lamina_plan* plan,
                                      const lamina_force_outputs* outputs, lamina_array s,
                                      lamina_array energy, const lamina_particles* particles,
                                      lamina_potential* potential);

/** U = stiffness (s - center)^2 / 2. */
lamina_status lamina_umbrella_create(lamina_potential** potential, double stiffness, double center);

/** A 0 in any of the last five stands for its default. */
typedef struct {
  double s_min;
  double s_max;
  /** The width and the height of a hill. */
  double sigma;
  double height;
  /** Steps between hills. */
  int64_t stride;
  /** Above 1 for well-tempered metadynamics, which also needs kT. */
  double bias_factor;
  double kT;
  /** Of the grid; by default 5 to a sigma. */
  int64_t nodes;
  /** Outside the grid; by default 100 height / sigma^2. */
  double wall_stiffness;
  /** For the times in the hills file; by default 1. */
  double time_step;
} lamina_metadynamics_options;

lamina_status lamina_metadynamics_create(lamina_context* context, lamina_potential** potential,
                                         const lamina_metadynamics_options* options);
/** While it is frozen, steps add no hill and are not counted. */
lamina_status lamina_metadynamics_freeze(lamina_potential* potential, int is_frozen);
/** The nodes of the grid, and how many doubles a save would take now. Either may be NULL. */
lamina_status lamina_metadynamics_sizes(const lamina_potential* potential, int64_t* nodes,
                                        int64_t* saved_numbers);
/** These hold doubles. */
lamina_status lamina_metadynamics_save(lamina_context* context, const lamina_potential* potential,
                                       lamina_array numbers);
lamina_status lamina_metadynamics_restore(lamina_context* context, lamina_potential* potential,
                                          lamina_array numbers);
/** nodes x 2: s, and the free energy above its minimum. */
lamina_status lamina_metadynamics_free_energy(lamina_context* context,
                                              const lamina_potential* potential,
                                              lamina_array curve);
/** All hills so far, for `plumed sum_hills`. Rank 0 replaces the file once the new one is complete.
 */
lamina_status lamina_metadynamics_write_hills(lamina_context* context,
                                              const lamina_potential* potential, const char* path);

#ifdef __cplusplus
}
#endif

#endif
