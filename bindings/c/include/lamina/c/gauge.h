/* The SU(3) gauge force and the steps around it. Include <lamina/lamina.h>. */
#ifndef LAMINA_C_GAUGE_H
#define LAMINA_C_GAUGE_H

#include <lamina/lamina.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The factors that the links in your array carry. All zeros are plain links. */
typedef struct {
  int staggered_phases;
  int antiperiodic_time;
  /** Spatial links are divided by this; 0 stands for 1. */
  double anisotropy;
  /** Import reunitarises links that lie within this distance of SU(3), for the fastest force. */
  double tolerance;
} lamina_convention;

/** Links, momenta and an action, which stay on the device between calls. */
typedef struct lamina_gauge lamina_gauge;

/** `coordinates` are sites x 4 integers: x, y, z and t in the whole lattice of each of this rank's
 * sites, in the order of your arrays. If they are left out, Lamina cuts the lattice, and even
 * sites come before odd ones. The links start as the identity, and the momenta as zero. */
lamina_status lamina_gauge_create(lamina_context* context, lamina_gauge** gauge, lamina_type real,
                                  const int extents[4], lamina_array coordinates);
lamina_status lamina_gauge_block(const lamina_gauge* gauge, int origin[4], int extents[4]);

/** sites x 4 x rows x 3 complex numbers, or x 2 reals, with 3 or 2 rows; or flat. `convention` may
 * be NULL. */
lamina_status lamina_gauge_import_links(lamina_context* context, lamina_gauge* gauge,
                                        lamina_array links, const lamina_convention* convention);
lamina_status lamina_gauge_export_links(lamina_context* context, const lamina_gauge* gauge,
                                        lamina_array links, const lamina_convention* convention);
/** sites x 4 x 10 reals, as MILC's anti_hermitmat; or flat. */
lamina_status lamina_gauge_import_momenta(lamina_context* context, lamina_gauge* gauge,
                                          lamina_array momenta);
lamina_status lamina_gauge_export_momenta(lamina_context* context, const lamina_gauge* gauge,
                                          lamina_array momenta);

/** The action is a list of loops, or else of the paths of each direction's links. Steps 0 to 3 go
 * along x, y, z and t, and 7 to 4 back. The force is planned again only if the list has changed. */
lamina_status lamina_gauge_clear_action(lamina_gauge* gauge);
lamina_status lamina_gauge_add_loop(lamina_gauge* gauge, const int* steps, int length,
                                    double coefficient);
lamina_status lamina_gauge_add_path(lamina_gauge* gauge, int mu, const int* steps, int length,
                                    double coefficient);

/** P <- TA(P - eb3 U sum c Q). */
lamina_status lamina_gauge_update_momenta(lamina_context* context, lamina_gauge* gauge, double eb3);
/** U <- exp(epsilon P) U. */
lamina_status lamina_gauge_update_links(lamina_context* context, lamina_gauge* gauge,
                                        double epsilon);

lamina_status lamina_gauge_kinetic_energy(lamina_context* context, const lamina_gauge* gauge,
                                          double* energy);
/** The means of Re Tr W / 3 over the planes without time, and over those with it. */
lamina_status lamina_gauge_plaquettes(lamina_context* context, const lamina_gauge* gauge,
                                      double* spatial, double* temporal);
/** Whether the links count as SU(3), and so get the fastest force. */
lamina_status lamina_gauge_is_unitary(const lamina_gauge* gauge, int* is_unitary);

#ifdef __cplusplus
}
#endif

#endif
