/* The calls of fourier.f90 that take arrays. */
#include "arrays.h"

static lamina_particles particles_of(fortran_array positions, fortran_array types,
                                     fortran_array amplitudes) {
  return (lamina_particles){as_list(positions), as_is(types), as_is(amplitudes)};
}

static lamina_force_outputs outputs_of(fortran_array forces, fortran_array virial,
                                       fortran_array particle_virials, const int* accumulate) {
  return (lamina_force_outputs){as_list(forces), as_is(virial), as_matrix_list(particle_virials, 1),
                                accumulate != nullptr ? *accumulate : 0};
}

static lamina_normalization normalization_of(const lamina_normalization* given) {
  return given != nullptr ? *given : LAMINA_PER_PARTICLE;
}

lamina_status lamina_fortran_plan_from_miller(lamina_context* context, lamina_plan** plan,
                                              lamina_type real, const lamina_box* box,
                                              fortran_array miller, fortran_array phases,
                                              const lamina_normalization* normalization) {
  return lamina_plan_from_miller(context, plan, real, box, as_list(miller), as_is(phases),
                                 normalization_of(normalization));
}

lamina_status lamina_fortran_plan_from_wave_vectors(lamina_context* context, lamina_plan** plan,
                                                    lamina_type real, const lamina_box* box,
                                                    fortran_array wave_vectors,
                                                    fortran_array phases,
                                                    const lamina_normalization* normalization) {
  return lamina_plan_from_wave_vectors(context, plan, real, box, as_list(wave_vectors),
                                       as_is(phases), normalization_of(normalization));
}

lamina_status lamina_fortran_plan_modes(lamina_context* context, lamina_plan* plan,
                                        fortran_array rho, fortran_array positions,
                                        fortran_array types, fortran_array amplitudes) {
  const lamina_particles particles = particles_of(positions, types, amplitudes);
  return lamina_plan_modes(context, plan, as_is(rho), &particles);
}

lamina_status lamina_fortran_plan_order_parameter(lamina_context* context, lamina_plan* plan,
                                                  fortran_array s, fortran_array positions,
                                                  fortran_array types, fortran_array amplitudes) {
  const lamina_particles particles = particles_of(positions, types, amplitudes);
  return lamina_plan_order_parameter(context, plan, as_is(s), &particles);
}

lamina_status lamina_fortran_plan_forces(lamina_context* context, lamina_plan* plan,
                                         fortran_array forces, fortran_array positions,
                                         fortran_array types, fortran_array amplitudes,
                                         fortran_array bias, fortran_array virial,
                                         fortran_array particle_virials, const int* accumulate) {
  const lamina_force_outputs outputs = outputs_of(forces, virial, particle_virials, accumulate);
  const lamina_particles particles = particles_of(positions, types, amplitudes);
  return lamina_plan_forces(context, plan, &outputs, &particles, as_is(bias));
}

lamina_status lamina_fortran_plan_mode_forces(lamina_context* context, lamina_plan* plan,
                                              fortran_array forces, fortran_array positions,
                                              fortran_array types, fortran_array amplitudes,
                                              fortran_array derivatives, fortran_array virial,
                                              fortran_array particle_virials,
                                              const int* accumulate) {
  const lamina_force_outputs outputs = outputs_of(forces, virial, particle_virials, accumulate);
  const lamina_particles particles = particles_of(positions, types, amplitudes);
  return lamina_plan_mode_forces(context, plan, &outputs, &particles, as_is(derivatives));
}

lamina_status lamina_fortran_plan_biased_step(lamina_context* context, lamina_plan* plan,
                                              fortran_array forces, fortran_array s,
                                              fortran_array positions, fortran_array types,
                                              fortran_array amplitudes, lamina_potential* potential,
                                              fortran_array energy, fortran_array virial,
                                              fortran_array particle_virials,
                                              const int* accumulate) {
  const lamina_force_outputs outputs = outputs_of(forces, virial, particle_virials, accumulate);
  const lamina_particles particles = particles_of(positions, types, amplitudes);
  return lamina_plan_biased_step(context, plan, &outputs, as_is(s), as_is(energy), &particles,
                                 potential);
}

lamina_status lamina_fortran_metadynamics_save(lamina_context* context,
                                               const lamina_potential* potential,
                                               fortran_array numbers) {
  return lamina_metadynamics_save(context, potential, as_is(numbers));
}

lamina_status lamina_fortran_metadynamics_restore(lamina_context* context,
                                                  lamina_potential* potential,
                                                  fortran_array numbers) {
  return lamina_metadynamics_restore(context, potential, as_is(numbers));
}

lamina_status lamina_fortran_metadynamics_free_energy(lamina_context* context,
                                                      const lamina_potential* potential,
                                                      fortran_array curve) {
  return lamina_metadynamics_free_energy(context, potential, as_list(curve));
}
