/* Replaces the gauge force of a program that is shaped like MILC, and checks it against a plain
 * one. */
/* NOLINTBEGIN(modernize-use-nullptr): MILC is older than C23 */
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <lamina/lamina.h>

/* What MILC provides, under MILC's names ------------------------------------------------------- */

typedef double Real;
typedef int field_offset;
#define F_OFFSET(member) ((field_offset)offsetof(site, member))
#define F_PT(s, offset) ((char*)(s) + (offset))

typedef struct {
  Real real, imag;
} milc_complex;
typedef struct {
  milc_complex e[3][3];
} su3_matrix;
typedef struct {
  milc_complex m01, m02, m12;
  Real m00im, m11im, m22im, space;
} anti_hermitmat;

typedef struct {
  short x, y, z, t;
  char parity;
  int index;
  su3_matrix link[4];
  Real phase[4];
  anti_hermitmat mom[4];
  milc_complex quark[3];
} site;

enum { nx = 4, ny = 8, nz = 4, nt = 12, sites_on_node = nx * ny * nz * nt };
enum { loop_kinds = 3, most_loops = 16, longest_loop = 6 };

static site* lattice;
static int phases_in;
static const Real beta = 6.8;
static int loop_length[loop_kinds] = {4, 6, 6};
static int loop_num[loop_kinds];
static int** loop_table[loop_kinds];
static Real* loop_coeff[loop_kinds] = {(Real[]){1}, (Real[]){-0.07}, (Real[]){-0.008}};

static int get_nloop(void) { return loop_kinds; }
static int* get_loop_length(void) { return loop_length; }
static int* get_loop_num(void) { return loop_num; }
static int*** get_loop_table(void) { return loop_table; }
static Real** get_loop_coeff(void) { return loop_coeff; }
static void terminate(int status) { exit(status); }

/* The replacement, as docs/milc.md quotes it --------------------------------------------------- */

static lamina_context* context;
static lamina_gauge* gauge;

static void check(lamina_status status) {
  if (status == LAMINA_OK) return;
  fprintf(stderr, "%s\n", lamina_error_message());
  terminate(1);
}

void imp_gauge_force(Real eps, field_offset mom_off) {
  lamina_array xyzt = LAMINA_MEMBER(&lattice->x, sizeof(site), sites_on_node, 4);
  lamina_array links = LAMINA_MEMBER((Real*)lattice->link, sizeof(site), sites_on_node, 4, 3, 3, 2);
  lamina_array mom =
      LAMINA_MEMBER((Real*)F_PT(lattice, mom_off), sizeof(site), sites_on_node, 4, 10);
  lamina_convention convention = {
      .staggered_phases = phases_in, .antiperiodic_time = phases_in, .tolerance = 1e-10};
  if (!context) check(lamina_context_create(&context, NULL));
  if (!gauge)
    check(lamina_gauge_create(context, &gauge, links.type, (int[]){nx, ny, nz, nt}, xyzt));
  check(lamina_gauge_clear_action(gauge));
  for (int i = 0; i < get_nloop(); ++i)
    for (int j = 0; j < get_loop_num()[i]; ++j)
      check(lamina_gauge_add_loop(gauge, get_loop_table()[i][j], get_loop_length()[i],
                                  get_loop_coeff()[i][0]));
  check(lamina_gauge_import_links(context, gauge, links, &convention));
  check(lamina_gauge_import_momenta(context, gauge, mom));
  check(lamina_gauge_update_momenta(context, gauge, eps * beta / 3));
  check(lamina_gauge_export_momenta(context, gauge, mom));
}

/* Plain matrices ------------------------------------------------------------------------------- */

typedef struct {
  double complex e[3][3];
} matrix;

static const matrix identity = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

static matrix product(matrix a, matrix b) {
  matrix c = {{{0}}};
  for (int i = 0; i < 9; ++i)
    for (int k = 0; k < 3; ++k) c.e[i / 3][i % 3] += a.e[i / 3][k] * b.e[k][i % 3];
  return c;
}

static matrix adjoint(matrix a) {
  matrix b;
  for (int i = 0; i < 9; ++i) b.e[i / 3][i % 3] = conj(a.e[i % 3][i / 3]);
  return b;
}

/* a + factor b. */
static matrix added(matrix a, double complex factor, matrix b) {
  for (int i = 0; i < 9; ++i) a.e[i / 3][i % 3] += factor * b.e[i / 3][i % 3];
  return a;
}

static matrix exponential(matrix a) {
  matrix series = identity;
  for (int order = 30; order > 0; --order)
    series = added(identity, 1.0 / order, product(a, series));
  return series;
}

static matrix matrix_of(anti_hermitmat p) {
  const matrix upper = {
      {{I * p.m00im / 2, p.m01.real + I * p.m01.imag, p.m02.real + I * p.m02.imag},
       {0, I * p.m11im / 2, p.m12.real + I * p.m12.imag},
       {0, 0, I * p.m22im / 2}}};
  return added(upper, -1, adjoint(upper));
}

static matrix traceless_antihermitian(matrix a) {
  a = added(a, -0.5, added(a, 1, adjoint(a)));
  return added(a, -(a.e[0][0] + a.e[1][1] + a.e[2][2]) / 3, identity);
}

static double uniform(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (double)(state >> 11) * 0x1p-52 - 1;
}

static anti_hermitmat random_momentum(void) {
  Real r[8];
  for (int i = 0; i < 8; ++i) r[i] = uniform();
  return (anti_hermitmat){{r[0], r[1]}, {r[2], r[3]}, {r[4], r[5]}, r[6], r[7], -r[6] - r[7], 0};
}

/* The lattice ---------------------------------------------------------------------------------- */

/* Without phases, and in lexicographic order. */
static matrix plain_links[sites_on_node][4];

static matrix* plain_links_at(const int x[4]) {
  return plain_links[(x[0] + nx) % nx +
                     nx * ((x[1] + ny) % ny + ny * ((x[2] + nz) % nz + nz * ((x[3] + nt) % nt)))];
}

/* The corner of a hypercube of 16 sites, and the parity of that hypercube. */
static int sublattice_of(const int x[4]) {
  return x[0] % 2 + x[1] % 2 * 2 + x[2] % 2 * 4 + x[3] % 2 * 8 +
         (x[0] / 2 + x[1] / 2 + x[2] / 2 + x[3] / 2) % 2 * 16;
}

static void make_site(site* s, const int x[4]) {
  *s = (site){.x = x[0],
              .y = x[1],
              .z = x[2],
              .t = x[3],
              .parity = (x[0] + x[1] + x[2] + x[3]) % 2,
              .index = s - lattice};
  const int signs[4] = {x[3], x[3] + x[0], x[3] + x[0] + x[1], x[3] == nt - 1};
  for (int mu = 0; mu < 4; ++mu) {
    s->phase[mu] = signs[mu] % 2 == 0 ? 1 : -1;
    s->mom[mu] = random_momentum();
    matrix* link = &plain_links_at(x)[mu];
    *link = exponential(matrix_of(random_momentum()));
    /* As far from SU(3) as MILC's links drift. */
    for (int i = 0; i < 9; ++i) link->e[i / 3][i % 3] += 1e-13 * uniform();
    memcpy(&s->link[mu], link, sizeof *link);
  }
}

static void make_lattice(void) {
  lattice = calloc(sites_on_node, sizeof(site));
  if (lattice == NULL) terminate(1);
  site* next = lattice;
  for (int sublattice = 0; sublattice < 32; ++sublattice) {
    for (int r = 0; r < sites_on_node; ++r) {
      const int x[4] = {r % nx, r / nx % ny, r / (nx * ny) % nz, r / (nx * ny * nz)};
      if (sublattice_of(x) == sublattice) make_site(next++, x);
    }
  }
}

static void rephase(void) {
  phases_in = !phases_in;
  for (site* s = lattice; s < lattice + sites_on_node; ++s) {
    for (int mu = 0; mu < 4; ++mu) {
      for (int i = 0; i < 9; ++i) {
        s->link[mu].e[i / 3][i % 3].real *= s->phase[mu];
        s->link[mu].e[i / 3][i % 3].imag *= s->phase[mu];
      }
    }
  }
}

static void add_to_table(int kind, const int* steps) {
  static int rows[loop_kinds][most_loops][longest_loop];
  static int* row_pointers[loop_kinds][most_loops];
  const int row = loop_num[kind]++;
  memcpy(rows[kind][row], steps, loop_length[kind] * sizeof(int));
  row_pointers[kind][row] = rows[kind][row];
  loop_table[kind] = row_pointers[kind];
}

/* 6 plaquettes, 12 rectangles and 16 twisted loops. */
static void make_loop_table(void) {
  for (int a = 0; a < 4; ++a) {
    for (int b = a + 1; b < 4; ++b) {
      add_to_table(0, (int[]){a, b, 7 - a, 7 - b});
      add_to_table(1, (int[]){a, a, b, 7 - a, 7 - a, 7 - b});
      add_to_table(1, (int[]){b, b, a, 7 - b, 7 - b, 7 - a});
      for (int c = b + 1; c < 4; ++c) {
        add_to_table(2, (int[]){a, b, c, 7 - a, 7 - b, 7 - c});
        add_to_table(2, (int[]){a, c, b, 7 - a, 7 - c, 7 - b});
        add_to_table(2, (int[]){b, a, c, 7 - b, 7 - a, 7 - c});
        add_to_table(2, (int[]){a, 7 - b, c, 7 - a, b, 7 - c});
      }
    }
  }
}

/* The plain force ------------------------------------------------------------------------------ */

/* The product round a loop that leaves `s` by its step `first`, forwards or backwards. */
static matrix loop_product(const site* s, const int* steps, int length, int first,
                           int is_backwards) {
  int x[4] = {s->x, s->y, s->z, s->t};
  matrix result = identity;
  for (int k = 0; k < length; ++k) {
    const int step =
        is_backwards ? 7 - steps[(first + length - k) % length] : steps[(first + k) % length];
    if (step < 4) {
      result = product(result, plain_links_at(x)[step]);
      ++x[step];
    } else {
      --x[7 - step];
      result = product(result, adjoint(plain_links_at(x)[7 - step]));
    }
  }
  return result;
}

static matrix updated_momentum(const site* s, int mu, Real eps) {
  matrix p = matrix_of(s->mom[mu]);
  for (int kind = 0; kind < loop_kinds; ++kind) {
    for (int row = 0; row < loop_num[kind]; ++row) {
      const int* steps = loop_table[kind][row];
      for (int k = 0; k < loop_length[kind]; ++k) {
        if (steps[k] != mu && steps[k] != 7 - mu) continue;
        p = added(p, -eps * beta / 3 * loop_coeff[kind][0],
                  loop_product(s, steps, loop_length[kind], k, steps[k] != mu));
      }
    }
  }
  return traceless_antihermitian(p);
}

/* The checks ----------------------------------------------------------------------------------- */

static int failures;

static void expect(int holds, const char* what) {
  printf("%s: %s\n", holds ? "ok" : "FAILED", what);
  failures += !holds;
}

static int is_same_but_for_momenta(const site* a, const site* b) {
  const size_t end = offsetof(site, mom) + sizeof a->mom;
  return memcmp(F_PT(a, 0), F_PT(b, 0), offsetof(site, mom)) == 0 &&
         memcmp(F_PT(a, end), F_PT(b, end), sizeof(site) - end) == 0;
}

static void expect_plain_force(Real eps, const char* what) {
  static site before[sites_on_node];
  memcpy(before, lattice, sizeof before);
  imp_gauge_force(eps, F_OFFSET(mom));
  int agrees = 1;
  for (int i = 0; i < sites_on_node; ++i) {
    agrees &= is_same_but_for_momenta(&lattice[i], &before[i]);
    for (int mu = 0; mu < 4; ++mu) {
      const matrix error =
          added(matrix_of(lattice[i].mom[mu]), -1, updated_momentum(&before[i], mu, eps));
      for (int k = 0; k < 9; ++k) agrees &= cabs(error.e[k / 3][k % 3]) < 1e-11;
    }
  }
  expect(agrees, what);
}

static int is_unitary(void) {
  int answer = 0;
  check(lamina_gauge_is_unitary(gauge, &answer));
  return answer;
}

int main(void) {
  make_lattice();
  make_loop_table();

  expect_plain_force(0.1, "the force of plain links, with sites in 32 sublattices");
  expect(is_unitary(), "with a tolerance the links count as SU(3)");
  check(lamina_gauge_import_links(
      context, gauge, LAMINA_MEMBER((Real*)lattice->link, sizeof(site), sites_on_node, 4, 3, 3, 2),
      NULL));
  expect(!is_unitary(), "without one they do not");

  rephase();
  expect_plain_force(0.05, "the force with staggered phases and antiperiodic time");
  expect(is_unitary(), "these links count as SU(3) too");

  loop_coeff[1][0] = -0.1;
  loop_coeff[2][0] = 0.02;
  expect_plain_force(0.05, "the force after the coefficients have changed");

  lamina_destroy(gauge);
  lamina_destroy(context);
  free(lattice);
  return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
/* NOLINTEND(modernize-use-nullptr) */
