/* One use of each part of Lamina from C, beside its known answer.
 *
 *   cc main.c $(pkg-config --cflags --libs lamina) */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <lamina/lamina.h>

#define PI 3.14159265358979323846

static int wrong_results;

static void check(lamina_status status) {
  if (status == LAMINA_OK) return;
  fprintf(stderr, "%s\n", lamina_error_message());
  exit(EXIT_FAILURE);
}

static void report(const char* what, double found, double known) {
  const int is_right = fabs(found - known) <= 1e-9 * fabs(known);
  printf("%-34s %18.10f   known %18.10f%s\n", what, found, known, is_right ? "" : "   WRONG");
  wrong_results += !is_right;
}

/* Members of structs are read where they lie. */
static void reduction(lamina_context* context) {
  enum { count = 100 };
  struct atom {
    int id;
    double charge;
  } atoms[count];
  for (int i = 0; i < count; ++i) atoms[i] = (struct atom){.id = i, .charge = i + 1};

  const lamina_array charges = LAMINA_MEMBER(&atoms->charge, sizeof *atoms, count);
  double squares;
  check(lamina_dot(context, LAMINA_SCALAR(&squares), charges, charges));
  report("sum of squared charges", squares, count * (count + 1) * (2 * count + 1) / 6.0);
}

#ifdef LAMINA_HAS_FOURIER
/* Two species in alternate layers, an eighth of a period off the crests of the wave. */
static void biased_step(lamina_context* context) {
  enum { count = 4 };
  const double period = 4, stiffness = 10, center = 1;
  const double positions[count][3] = {{1, 2, 0.5}, {3, 1, 2.5}, {0, 4, 4.5}, {2, 0, 6.5}};
  const int types[count] = {0, 1, 0, 1}, miller[3] = {0, 0, 2};
  const double amplitudes[2] = {1, -1};
  const lamina_box box = {.vectors = {{5, 0, 0}, {0, 5, 0}, {0, 0, 2 * period}}};

  lamina_plan* plan;
  lamina_potential* umbrella;
  check(lamina_plan_from_miller(context, &plan, LAMINA_DOUBLE, &box, LAMINA_ARRAY(miller, 1, 3),
                                LAMINA_NO_ARRAY, LAMINA_PER_PARTICLE));
  check(lamina_umbrella_create(&umbrella, stiffness, center));

  double forces[count][3], s;
  const lamina_particles particles = {LAMINA_ARRAY(positions[0], count, 3),
                                      LAMINA_ARRAY(types, count), LAMINA_ARRAY(amplitudes, 2)};
  const lamina_force_outputs outputs = {.forces = LAMINA_ARRAY(forces[0], count, 3)};
  check(lamina_plan_biased_step(context, plan, &outputs, LAMINA_SCALAR(&s), LAMINA_NO_ARRAY,
                                &particles, umbrella));
  report("order parameter", s, cos(PI / 4));
  report("force of the umbrella along z", forces[0][2],
         stiffness * (cos(PI / 4) - center) / count * (2 * PI / period) * sin(PI / 4));
  lamina_destroy(umbrella);
  lamina_destroy(plan);
}
#endif

#ifdef LAMINA_HAS_LB
/* A fluid at rest is sheared until its profile is linear. */
static void sheared_fluid(lamina_context* context) {
  enum { nx = 4, ny = 8, nz = 2 };
  const double speed = 0.01;
  lamina_fluid_parameters parameters = lamina_default_fluid_parameters();
  parameters.viscosity = 1.0 / 6;
  parameters.shear.velocity = speed;

  lamina_fluid* fluid;
  double velocity[nx][ny][nz][3];
  lamina_totals totals;
  check(lamina_fluid_create(context, &fluid, LAMINA_DOUBLE, (int64_t[]){nx, ny, nz}, &parameters,
                            NULL));
  check(lamina_fluid_step(context, fluid, 400));
  check(lamina_fluid_velocity(context, fluid, LAMINA_ARRAY(velocity[0][0][0], nx, ny, nz, 3)));
  check(lamina_fluid_totals(context, fluid, &totals));
  report("velocity of the top row", velocity[0][ny - 1][0][0], speed * (0.5 - 0.5 / ny));
  report("shear stress", totals.stress[0][1], parameters.viscosity * speed / ny);
  lamina_destroy(fluid);
}
#endif

#ifdef LAMINA_HAS_GAUGE
/* One link of a cold lattice is turned by an angle, and its six plaquettes pull it back. */
static void gauge_force(lamina_context* context) {
  enum { sites = 4 * 4 * 4 * 4 };
  const double angle = 0.3, eb3 = 0.2;
  lamina_gauge* gauge;
  check(lamina_gauge_create(context, &gauge, LAMINA_DOUBLE, (int[]){4, 4, 4, 4}, LAMINA_NO_ARRAY));
  for (int mu = 0; mu < 4; ++mu)
    for (int nu = mu + 1; nu < 4; ++nu)
      check(lamina_gauge_add_loop(gauge, (int[]){mu, nu, 7 - mu, 7 - nu}, 4, 1));

  static double links[sites][4][3][3][2], momenta[sites][4][10];
  const lamina_array link_array = LAMINA_ARRAY(links[0][0][0][0], sites, 4, 3, 3, 2);
  check(lamina_gauge_export_links(context, gauge, link_array, NULL));
  links[0][0][0][0][0] = links[0][0][1][1][0] = cos(angle);
  links[0][0][0][1][0] = sin(angle);
  links[0][0][1][0][0] = -sin(angle);
  check(lamina_gauge_import_links(context, gauge, link_array, NULL));

  check(lamina_gauge_update_momenta(context, gauge, eb3));
  check(lamina_gauge_export_momenta(context, gauge, LAMINA_ARRAY(momenta[0][0], sites, 4, 10)));
  report("momentum of the turned link", momenta[0][0][0], -6 * eb3 * sin(angle));
  lamina_destroy(gauge);
}
#endif

int main(void) {
  lamina_context* context;
  check(lamina_context_create(&context, NULL));
  reduction(context);
#ifdef LAMINA_HAS_FOURIER
  biased_step(context);
#endif
#ifdef LAMINA_HAS_LB
  sheared_fluid(context);
#endif
#ifdef LAMINA_HAS_GAUGE
  gauge_force(context);
#endif
  lamina_destroy(context);
  return wrong_results == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
