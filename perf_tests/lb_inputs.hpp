#pragma once

#include <Kokkos_Core.hpp>
#include <cmath>
#include <functional>
#include <memory>
#include <numbers>
#include <optional>
#include <string>
#include <vector>

#include <lamina/lb.hpp>

#include "bench.hpp"

namespace lamina::bench::lb_inputs {

inline constexpr double lb_shear_velocity = 0.05;
inline constexpr double lb_force = 1e-9;
inline constexpr Index large_length = on_device ? 256 : 128;

template <class Real>
using NodeField = Kokkos::View<Real****, Kokkos::LayoutStride>;

enum class Order {
  /// x fastest and component slowest, rows padded to 256 bytes, the first interior node aligned.
  padded,
  /// Row-major: component fastest.
  right
};

template <class Real>
struct CallersField {
  CallersField(const lb::Size& interior, Index components, Index ghosts, Order order) {
    const lb::Size n{interior[0] + 2 * ghosts, interior[1] + 2 * ghosts, interior[2] + 2 * ghosts};
    constexpr Index line = 256 / sizeof(Real);
    const Index pitch =
        order == Order::padded && n[0] >= line / 2 ? ceil_div(n[0], line) * line : n[0];
    const lb::Size stride = order == Order::padded
                                ? lb::Size{1, pitch, pitch * n[1]}
                                : lb::Size{components * n[2] * n[1], components * n[2], components};
    memory = Kokkos::View<Real*>("field", pitch * n[1] * n[2] * components + line);
    view = NodeField<Real>(
        memory.data() + line - ghosts,
        Kokkos::LayoutStride(n[0], stride[0], n[1], stride[1], n[2], stride[2], components,
                             order == Order::padded ? stride[2] * n[2] : 1));
  }

  Kokkos::View<Real*> memory;
  NodeField<Real> view;
};

/// Values within `amplitude` of zero or, with 19 components, within that share of the rest state.
template <class Real>
CallersField<Real> random_field(const lb::Size& size, Index components, double amplitude,
                                Index ghosts = 0, Order order = Order::padded) {
  CallersField<Real> field(size, components, ghosts, order);
  const NodeField<Real> view = field.view;
  const Index nx = view.extent(0);
  const Index ny = view.extent(1);
  Kokkos::parallel_for(
      "fill", Kokkos::RangePolicy<Kokkos::IndexType<Index>>(0, nx * ny * view.extent(2)),
      KOKKOS_LAMBDA(Index node) {
        for (int i = 0; i < components; ++i) {
          const double noise = amplitude * (2 * uniform(i, node) - 1);
          view(node % nx, node / nx % ny, node / nx / ny, i) = static_cast<Real>(
              components == lb::directions ? lb::weight<double>(i) * (1 + noise) : noise);
        }
      });
  return field;
}

/// The sum over the components of one node, each times c_x if `flux`.
template <class Real>
inline double node_sum(const NodeField<Real>& view, const lb::Size& node, bool flux = false) {
  double sum = 0;
  for (int i = 0; i < view.extent_int(3); ++i) {
    Real value = 0;
    Kokkos::deep_copy(value, Kokkos::subview(view, node[0], node[1], node[2], i));
    sum += value * (flux ? lb::lattice_velocity(i, 0) : 1);
  }
  return sum;
}

inline double nodes_in(const lb::Size& size) {
  return static_cast<double>(size[0] * size[1] * size[2]);
}

inline double ghost_nodes(const lb::Size& size) {
  return nodes_in({size[0] + 2, size[1] + 2, size[2] + 2}) - nodes_in(size);
}

inline lb::Size shrunk(const lb::Size& size) {
  return {sized(size[0], 9), sized(size[1], 6), sized(size[2], 5)};
}

inline std::string size_name(const lb::Size& size) {
  if (size[0] == size[1] && size[1] == size[2]) return "/L:" + std::to_string(size[0]);
  return "/" + std::to_string(size[0]) + "x" + std::to_string(size[1]) + "x" +
         std::to_string(size[2]);
}

inline lb::Size cube(Index length) { return {length, length, length}; }

/// What tells one benchmark of a Fluid from another.
struct Variant {
  lb::Storage storage = lb::Storage::full;
  double kT = 0;
  bool has_force_field = false;
  bool has_walls = false;
  std::vector<int> loopback{};
  lb::Axis flow = lb::Axis::x;
  lb::Axis gradient = lb::Axis::y;
};

inline lb::Parameters parameters_of(const Variant& variant) {
  return {.viscosity = 0.1,
          .shear = lb::linear(lb_shear_velocity),
          .offset = 0.37,
          .flow = variant.flow,
          .gradient = variant.gradient,
          .force = {lb_force, lb_force, lb_force},
          .kT = variant.kT,
          .storage = variant.storage};
}

/// Random spheres of radius 8, clear of the plane, that cover a tenth of the nodes.
template <class Real>
void set_random_spheres(lb::Fluid<Real>& fluid) {
  const lb::Size size = fluid.size();
  const lb::Size n = fluid.block().extent;
  const auto rows = static_cast<double>(size[1]);
  const double radius = std::min(8.0, rows / 2 - 1.5);
  const Kokkos::View<std::uint8_t***> labels("labels", n[0], n[1], n[2]);
  const double count =
      -std::log(0.9) * nodes_in(size) / (4 * std::numbers::pi / 3 * std::pow(radius, 3));
  for (int k = 0; k < count; ++k) {
    const std::array center{uniform(1, k) * static_cast<double>(size[0]),
                            radius + 1 + uniform(2, k) * (rows - 2 * radius - 2),
                            uniform(3, k) * static_cast<double>(size[2])};
    fluid.mark(Exec(), labels, lb::sphere(center, radius), 1 + k % 255);
  }
  fluid.set_walls(Exec(), labels);
  check(static_cast<double>(fluid.totals(Exec()).fluid_nodes) / nodes_in(size), 0.9,
        radius == 8 ? 0.01 : 0.05);
}

template <class Real>
std::shared_ptr<lb::Fluid<Real>> random_fluid(const lb::Size& size, const Variant& variant) {
  auto fluid = std::make_shared<lb::Fluid<Real>>(Exec(), shrunk(size), parameters_of(variant),
                                                 Distribution(world(), {}, variant.loopback));
  const lb::Size block = fluid->block().extent;
  fluid->set_populations(Exec(), random_field<Real>(block, 19, 0.01).view);
  if (variant.has_force_field) {
    fluid->set_force_field(Exec(), random_field<Real>(block, 3, lb_force).view);
  }
  if (variant.has_walls) set_random_spheres(*fluid);
  return fluid;
}

}  // namespace lamina::bench::lb_inputs
