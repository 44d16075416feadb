// Lattice Boltzmann by the plain formulas: slow, in double precision, sharing no code with Lamina.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <vector>

namespace lamina::reference::lb {

using Vector = std::array<double, 3>;
using Point = std::array<int, 3>;
using Node = std::array<double, 19>;

inline constexpr std::array<Point, 19> c = {{{0, 0, 0},
                                             {0, 1, 0},
                                             {0, -1, 0},
                                             {-1, 0, 0},
                                             {1, 0, 0},
                                             {0, 0, 1},
                                             {0, 0, -1},
                                             {-1, 1, 0},
                                             {1, 1, 0},
                                             {-1, -1, 0},
                                             {1, -1, 0},
                                             {0, 1, 1},
                                             {0, -1, 1},
                                             {-1, 0, 1},
                                             {1, 0, 1},
                                             {0, 1, -1},
                                             {0, -1, -1},
                                             {-1, 0, -1},
                                             {1, 0, -1}}};

inline double weight(int i) {
  if (i == 0) return 1.0 / 3;
  return i <= 6 ? 1.0 / 18 : 1.0 / 36;
}

inline int opposite(int i) {
  int j = 0;
  while (c[j] != Point{-c[i][0], -c[i][1], -c[i][2]}) ++j;
  return j;
}

template <class A>
double dot(const A& a, const Vector& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline int modulo(double a, int n) { return static_cast<int>(a - n * std::floor(a / n)); }

inline double density(const Node& f) {
  double sum = 0;
  for (const double value : f) sum += value;
  return sum;
}

inline Vector velocity(const Node& f, const Vector& force) {
  Vector u{};
  for (int a = 0; a < 3; ++a) {
    for (int i = 0; i < 19; ++i) u[a] += f[i] * c[i][a];
    u[a] = (u[a] + force[a] / 2) / density(f);
  }
  return u;
}

inline double equilibrium(int i, double rho, const Vector& u) {
  double q = 0;
  for (int a = 0; a < 3; ++a) q += c[i][a] == 0 ? u[a] * u[a] : 0;
  double k = i <= 6 ? -1.5 : 1.5;
  if (i == 0) k = 0.5;
  const double cu = dot(c[i], u);
  return rho * weight(i) * (1 + 3 * cu + 4.5 * cu * cu - 1.5 * dot(u, u) + k * q);
}

inline double stress(const Node& g, const Vector& force, double omega, int a, int b) {
  const Vector u = velocity(g, force);
  double sum = (u[a] * force[b] + force[a] * u[b]) / 2;
  for (int i = 0; i < 19; ++i) sum += (g[i] - equilibrium(i, density(g), u)) * c[i][a] * c[i][b];
  return -(1 - omega / 2) * sum;
}

struct Scheme {
  double omega = 1;
  double shear_velocity = 0;
  int flow = 0;
  int gradient = 1;
};

inline Node collide(const Node& f, const Vector& force, const Scheme& scheme, bool top,
                    bool bottom) {
  const double omega = scheme.omega;
  const double odd = 8 * (2 - omega) / (8 - omega);
  const double rho = density(f);
  const Vector u = velocity(f, force);
  const auto excess = [&](int i) { return f[i] - equilibrium(i, rho, u); };
  const auto source = [&](int i) {
    const double cf = dot(c[i], force);
    return weight(i) * (3 * cf + 9 * dot(c[i], u) * cf - 3 * dot(u, force));
  };
  Node out{};
  for (int i = 0; i < 19; ++i) {
    const int j = opposite(i);
    out[i] = f[i] - omega * (excess(i) + excess(j)) / 2 - odd * (excess(i) - excess(j)) / 2 +
             (1 - omega / 2) * (source(i) + source(j)) / 2 +
             (1 - odd / 2) * (source(i) - source(j)) / 2;
    const int side = c[i][scheme.gradient];
    if ((top && side > 0) || (bottom && side < 0)) {
      Vector shifted = u;
      shifted[scheme.flow] -= side * scheme.shear_velocity;
      out[i] += equilibrium(i, rho, shifted) - equilibrium(i, rho, u);
    }
  }
  return out;
}

/// One value per node of a box, z fastest.
template <class T>
struct Field {
  Point size;
  std::vector<T> nodes = std::vector<T>(static_cast<std::size_t>(size[0]) * size[1] * size[2]);

  [[nodiscard]] std::size_t index(const Point& r) const {
    return (static_cast<std::size_t>(r[0]) * size[1] + r[1]) * size[2] + r[2];
  }
  T& operator[](const Point& r) { return nodes[index(r)]; }
  const T& operator[](const Point& r) const { return nodes[index(r)]; }
};

template <class Visit>
void for_each_node(const Point& size, const Visit& visit) {
  for (int x = 0; x < size[0]; ++x) {
    for (int y = 0; y < size[1]; ++y) {
      for (int z = 0; z < size[2]; ++z) visit(Point{x, y, z});
    }
  }
}

/// Component `i` at any point, the box being repeated with Lees-Edwards images.
template <class T>
double image_value(const Field<T>& field, Point r, int i, const Scheme& scheme, double offset) {
  const int rows = field.size[scheme.gradient];
  const double shift = -offset * std::floor(static_cast<double>(r[scheme.gradient]) / rows);
  const double theta = shift - std::floor(shift);
  r[scheme.flow] += modulo(std::floor(shift), field.size[scheme.flow]);
  for (int a = 0; a < 3; ++a) r[a] = modulo(r[a], field.size[a]);
  Point next = r;
  next[scheme.flow] = modulo(r[scheme.flow] + 1, field.size[scheme.flow]);
  return (1 - theta) * field[r][i] + theta * field[next][i];
}

inline Field<Node> stream(const Field<Node>& f, const Scheme& scheme, double offset) {
  Field<Node> g{f.size};
  for_each_node(f.size, [&](const Point& r) {
    for (int i = 0; i < 19; ++i) {
      g[r][i] = image_value(f, {r[0] - c[i][0], r[1] - c[i][1], r[2] - c[i][2]}, i, scheme, offset);
    }
  });
  return g;
}

inline Field<Node> collide(Field<Node> f, const Field<Vector>& force, const Scheme& scheme) {
  for_each_node(f.size, [&](const Point& r) {
    const int row = r[scheme.gradient];
    f[r] = collide(f[r], force[r], scheme, row == f.size[scheme.gradient] - 1, row == 0);
  });
  return f;
}

/// u / v at `height` and `time` after shear starts from rest in a box of `rows` rows.
inline double couette_start_up(double height, double time, int rows, double viscosity) {
  double u = height / rows - 0.5;
  for (int k = 1; k <= 4 * rows; ++k) {
    const double q = 2 * std::numbers::pi * k / rows;
    u += std::exp(-viscosity * q * q * time) * std::sin(q * height) / (std::numbers::pi * k);
  }
  return u;
}

}  // namespace lamina::reference::lb
