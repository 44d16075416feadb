#include <Kokkos_Core.hpp>
#include <cmath>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <lamina/lb.hpp>

#include "bench.hpp"

namespace lamina::bench {
namespace {

constexpr double lb_shear_velocity = 0.05;
constexpr double lb_force = 1e-9;
constexpr Index large_length = on_device ? 256 : 128;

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
double node_sum(const NodeField<Real>& view, const lb::Size& node, bool flux = false) {
  double sum = 0;
  for (int i = 0; i < view.extent_int(3); ++i) {
    Real value = 0;
    Kokkos::deep_copy(value, Kokkos::subview(view, node[0], node[1], node[2], i));
    sum += value * (flux ? lb::lattice_velocity(i, 0) : 1);
  }
  return sum;
}

double nodes_in(const lb::Size& size) { return static_cast<double>(size[0] * size[1] * size[2]); }

double ghost_nodes(const lb::Size& size) {
  return nodes_in({size[0] + 2, size[1] + 2, size[2] + 2}) - nodes_in(size);
}

lb::Size shrunk(const lb::Size& size) {
  return {sized(size[0], 9), sized(size[1], 6), sized(size[2], 5)};
}

std::string size_name(const lb::Size& size) {
  if (size[0] == size[1] && size[1] == size[2]) return "/L:" + std::to_string(size[0]);
  return "/" + std::to_string(size[0]) + "x" + std::to_string(size[1]) + "x" +
         std::to_string(size[2]);
}

lb::Size cube(Index length) { return {length, length, length}; }

template <class Real>
void copy_values(const Kokkos::View<Real*>& to, const Kokkos::View<Real*>& from) {
  Kokkos::parallel_for(
      "copy", Kokkos::RangePolicy<Kokkos::IndexType<Index>>(0, to.size()),
      KOKKOS_LAMBDA(Index i) { to(i) = from(i); });
}

template <class Real>
void add_lb_copy(Index length) {
  add("copy/lb/" + precision<Real> + size_name(cube(length)), [=] {
    const double nodes = nodes_in(shrunk(cube(length)));
    const auto count = static_cast<Index>(nodes) * lb::directions;
    const Kokkos::View<Real*> from("from", count);
    const Kokkos::View<Real*> to("to", count);
    Kokkos::deep_copy(from, Real(0.3));
    const auto call = [=] { copy_values(to, from); };
    call();
    Real last = 0;
    Kokkos::deep_copy(last, Kokkos::subview(to, count - 1));
    check(last, Real(0.3), 0);
    return Workload{call, 2.0 * count * sizeof(Real), nodes};
  });
}

template <class Real>
void add_collide(const std::string& name, const lb::Size& full_size, Order order) {
  add("lb/" + name + "/" + precision<Real> + size_name(full_size), [=] {
    const lb::Size size = shrunk(full_size);
    const auto pdfs = random_field<Real>(size, 19, 0.01, 1, order);
    const auto force = random_field<Real>(size, 3, lb_force, 1, order);
    // Nothing streams, so the shear reverses at each call to keep the rows at the plane bounded.
    const auto call = [=, velocity = std::make_shared<double>(-lb_shear_velocity)] {
      *velocity = -*velocity;
      lb::collide(Exec(), pdfs.view, force.view, {.omega = 1.25, .shear_velocity = *velocity});
    };
    const double mass = node_sum(pdfs.view, size);
    const double momentum = node_sum(pdfs.view, size, true);
    call();
    check(node_sum(pdfs.view, size), mass, 1e-6);
    check(node_sum(pdfs.view, size, true), momentum - lb_shear_velocity / 6, 2e-4);
    return Workload{call, nodes_in(size) * 41 * sizeof(Real), nodes_in(size)};
  });
}

template <class Real>
void add_ghosts(const std::string& name, Index length, Index components) {
  add("lb/" + name + "/" + precision<Real> + size_name(cube(length)), [=] {
    const lb::Size size = shrunk(cube(length));
    const auto field = random_field<Real>(size, components, 0.01, 1);
    const auto call = [=] {
      const lb::Images images{.offset = 2.25, .shear_velocity = lb_shear_velocity};
      components == 3 ? lb::fill_velocity_ghosts(Exec(), field.view, images)
                      : lb::fill_ghosts(Exec(), field.view, images);
    };
    call();
    check(
        node_sum(field.view, {1, 0, 1}) + (components == 3 ? lb_shear_velocity : 0),
        0.75 * node_sum(field.view, {3, size[1], 1}) + 0.25 * node_sum(field.view, {4, size[1], 1}),
        1e-6);
    return Workload{call, 2 * ghost_nodes(size) * components * sizeof(Real), ghost_nodes(size)};
  });
}

void add_ghost_exchange(Index length) {
  add("lb/ghost_exchange/f32" + size_name(cube(length)), [=] {
    const auto exchange =
        std::make_shared<lb::GhostExchange<float>>(Exec(), shrunk(cube(length)), 1, world());
    const lb::Size block = exchange->block().extent;
    const auto field = random_field<float>(block, 19, 0.01, 1);
    Kokkos::deep_copy(Kokkos::subview(field.view, 0, 0, 0, 0), 0.0F);
    const auto call = [=] { exchange->fill_ghosts(Exec(), field.view, {.offset = 2.25}); };
    call();
    check(node_sum(field.view, {0, 0, 0}), 1, 0.01);
    return Workload{call, ghost_nodes(block) * 38 * sizeof(float), ghost_nodes(block)};
  });
}

/// What tells one benchmark of a Fluid from another.
struct Variant {
  lb::Storage storage = lb::Storage::full;
  double kT = 0;
  bool has_force_field = false;
  std::vector<int> loopback{};
  lb::Axis flow = lb::Axis::x;
  lb::Axis gradient = lb::Axis::y;
};

lb::Parameters parameters_of(const Variant& variant) {
  return {.viscosity = 0.1,
          .shear = lb::linear(lb_shear_velocity),
          .offset = 0.37,
          .flow = variant.flow,
          .gradient = variant.gradient,
          .force = {lb_force, lb_force, lb_force},
          .kT = variant.kT,
          .storage = variant.storage};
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
  return fluid;
}

template <class Real>
void add_step(const std::string& name, const lb::Size& size, const Variant& variant = {}) {
  const bool is_half = variant.storage == lb::Storage::half;
  add("lb/" + name + "/" + (is_half ? "f16" : precision<Real>)+size_name(size), [=] {
    const auto fluid = random_fluid<Real>(size, variant);
    const double mass = fluid->totals(Exec()).mass;
    fluid->step(Exec(), 2);
    check(fluid->totals(Exec()).mass / mass, 1, 1e-5);
    // The top row is dragged along by the image above.
    const auto top = fluid->plane_averages(Exec(), variant.gradient).back();
    check(top.velocity[static_cast<int>(variant.flow)], lb_shear_velocity / 4,
          lb_shear_velocity / 5);
    const double nodes = nodes_in(fluid->block().extent);
    const double bytes =
        38.0 * (is_half ? 2 : sizeof(Real)) + (variant.has_force_field ? 3 * sizeof(Real) : 0);
    return Workload{[=] { fluid->step(Exec()); }, nodes * bytes, nodes};
  });
}

using FloatFluid = lb::Fluid<float>;
using FloatField = NodeField<float>;

/// Any other call of a Fluid, on a caller's field of `components`.
struct FluidCall {
  std::string name;
  int components;
  /// Numbers read and written for each node.
  int traffic;
  std::function<void(FloatFluid&, const FloatField&)> call;
  /// What the components of a node sum to afterwards, within 0.05. The field starts as NaN.
  std::optional<double> output_sum{};
};

void add_fluid_call(const FluidCall& work, const std::string& suffix, Index length, Order order) {
  add("lb/" + work.name + suffix + "/f32" + size_name(cube(length)), [=] {
    const auto fluid = random_fluid<float>(cube(length), {});
    const lb::Size block = fluid->block().extent;
    const auto field = random_field<float>(block, work.components, 0.01, 0, order);
    if (work.output_sum) Kokkos::deep_copy(field.memory, std::nanf(""));
    const auto call = [=] { work.call(*fluid, field.view); };
    call();
    if (work.output_sum) check(node_sum(field.view, {0, block[1] - 1, 0}), *work.output_sum, 0.05);
    check(fluid->totals(Exec()).mass / nodes_in(fluid->size()), 1, 1e-3);
    return Workload{call, nodes_in(block) * work.traffic * sizeof(float), nodes_in(block)};
  });
}

auto component(const FloatField& field, int i) {
  return Kokkos::subview(field, Kokkos::ALL, Kokkos::ALL, Kokkos::ALL, i);
}

auto as_tensor(const FloatField& f) {
  return Kokkos::View<float*****, Kokkos::LayoutStride>(
      f.data(), Kokkos::LayoutStride(f.extent(0), f.stride(0), f.extent(1), f.stride(1),
                                     f.extent(2), f.stride(2), 3, 3 * f.stride(3), 3, f.stride(3)));
}

void add_fluid_calls() {
  using Fluid = FloatFluid;
  using Field = const FloatField;
  const auto averages = [](lb::Axis axis) {
    return [=](Fluid& fluid, Field&) { fluid.plane_averages(Exec(), axis); };
  };
  const FluidCall calls[] = {
      {"construct", 0, 19,
       [](Fluid& f, Field&) { Fluid(Exec(), f.size(), parameters_of({}), world()); }},
      {"density", 1, 20, [](Fluid& f, Field& v) { f.density(Exec(), component(v, 0)); }, 1},
      {"velocity", 3, 22, [](Fluid& f, Field& v) { f.velocity(Exec(), v); }, 0},
      {"stress", 9, 28, [](Fluid& f, Field& v) { f.stress(Exec(), as_tensor(v)); }, 0},
      {"totals", 0, 19, [](Fluid& f, Field&) { f.totals(Exec()); }},
      {"plane_averages_x", 0, 19, averages(lb::Axis::x)},
      {"plane_averages_y", 0, 19, averages(lb::Axis::y)},
      {"plane_averages_z", 0, 19, averages(lb::Axis::z)},
      {"populations", 19, 38, [](Fluid& f, Field& v) { f.populations(Exec(), v); }, 1},
      {"set_populations", 19, 38, [](Fluid& f, Field& v) { f.set_populations(Exec(), v); }},
      {"export_and_import_state", 19, 76,
       [](Fluid& f, Field& v) { f.import_state(Exec(), v, f.export_state(Exec(), v)); }, 0},
      {"set_force_field", 3, 6, [](Fluid& f, Field& v) { f.set_force_field(Exec(), v); }},
      {"initialize_steady_shear", 0, 19,
       [](Fluid& f, Field&) { f.initialize_steady_shear(Exec()); }}};
  for (const FluidCall& call : calls) {
    add_fluid_call(call, "", 16, Order::padded);
    add_fluid_call(call, "", large_length, Order::padded);
    if (call.components > 0) add_fluid_call(call, "_right", large_length, Order::right);
  }
}

void add_initialize(const std::string& name, Index length, Order order) {
  add("lb/" + name + "/f32" + size_name(cube(length)), [=] {
    const auto fluid = random_fluid<float>(cube(length), {});
    const lb::Size block = fluid->block().extent;
    const CallersField<float> density(block, 1, 0, order);
    Kokkos::deep_copy(density.memory, 1.1F);
    const auto velocity = random_field<float>(block, 3, 0.01, 0, order);
    const auto call = [=] { fluid->initialize(Exec(), component(density.view, 0), velocity.view); };
    call();
    check(fluid->totals(Exec()).mass / nodes_in(fluid->size()), 1.1, 1e-6);
    return Workload{call, nodes_in(block) * 23 * sizeof(float), nodes_in(block)};
  });
}

void add_steps() {
  const lb::Size large = cube(large_length);
  for (const Index length : {32, 64, 128, 256}) add_step<float>("step", cube(length));
  for (const Index length : {128, 256}) add_step<double>("step", cube(length));
  for (const Index length : {large_length, large_length + 1}) {
    add_step<float>("step", cube(length), {.storage = lb::Storage::half});
  }
  add_step<float>("step_force_field", large, {.has_force_field = true});
  add_step<float>("step_thermal", large, {.kT = 1e-5});
  add_step<double>("step_thermal", large, {.kT = 1e-5});
  add_step<float>("step_thermal", large, {.storage = lb::Storage::half, .kT = 1e-5});
  for (int axis = 0; axis < 3; ++axis) {
    add_step<float>(std::string("step_loopback_") + "xyz" [axis], large, { .loopback = { axis } });
  }
  add_step<float>("step_flow_z_gradient_x", large, {.flow = lb::Axis::z, .gradient = lb::Axis::x});
  const Index wide = 8 * large_length;
  for (const lb::Size& size :
       {cube(large_length - 1), cube(large_length + 1), lb::Size{3, wide, wide},
        lb::Size{wide, 3, wide}, lb::Size{wide, wide, 1}}) {
    add_step<float>("step", size);
  }
}

const Suite lb_suite([] {
  add_lb_copy<float>(128);
  add_lb_copy<double>(128);
  add_steps();
  for (const Index length : {Index{16}, large_length - 1, large_length}) {
    add_collide<float>("collide", cube(length), Order::padded);
  }
  add_collide<double>("collide", cube(large_length), Order::padded);
  add_collide<float>("collide_right", cube(large_length), Order::right);
  for (const Index length : {Index{16}, large_length}) {
    add_ghosts<float>("fill_ghosts", length, 19);
    add_ghosts<float>("fill_velocity_ghosts", length, 3);
    add_ghost_exchange(length);
    add_initialize("initialize", length, Order::padded);
  }
  add_initialize("initialize_right", large_length, Order::right);
  add_fluid_calls();
});

}  // namespace
}  // namespace lamina::bench
