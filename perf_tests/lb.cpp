// The step of a Fluid, and the kernels on a caller's fields.
#include "lb_inputs.hpp"

namespace lamina::bench::lb_inputs {
namespace {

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
    const auto exchange = std::make_shared<lb::GhostExchange<float>>(
        Exec(), shrunk(cube(length)), 1, Distribution(world(), {}, {0, 1, 2}));
    const lb::Size block = exchange->block().extent;
    const auto field = random_field<float>(block, 19, 0.01, 1);
    Kokkos::deep_copy(Kokkos::subview(field.view, 0, 0, 0, 0), 0.0F);
    const auto call = [=] { exchange->fill_ghosts(Exec(), field.view, {.offset = 2.25}); };
    call();
    check(node_sum(field.view, {0, 0, 0}), 1, 0.01);
    return Workload{call, ghost_nodes(block) * 38 * sizeof(float), ghost_nodes(block)};
  });
}

/// Sends a bump of mass up through the plane from the node at flow = 0. It must arrive shared out
/// by the offset.
template <class Real>
void check_resampling(const lb::Size& size, const Variant& variant) {
  lb::Fluid<Real> fluid(Exec(), shrunk(size), parameters_of(variant),
                        Distribution(world(), {}, variant.loopback));
  const auto [origin, extent] = fluid.block();
  const auto pdfs = random_field<Real>(extent, 19, 0);
  const auto gradient = static_cast<int>(variant.gradient);
  constexpr double bump = 0.5;
  lb::Size top{};
  top[gradient] = fluid.size()[gradient] - extent[gradient];
  if (origin == top) {
    top[gradient] = extent[gradient] - 1;
    int up = 1;
    while (lb::lattice_velocity(up, gradient) != 1) ++up;
    Kokkos::deep_copy(Kokkos::subview(pdfs.view, top[0], top[1], top[2], up),
                      lb::weight<Real>(up) + Real(bump));
  }
  fluid.set_populations(Exec(), pdfs.view);
  fluid.step(Exec());
  fluid.populations(Exec(), pdfs.view);
  const double arrived = world().gather(node_sum(pdfs.view, {0, 0, 0}) - 1)[0];
  check(arrived, bump * (1 - parameters_of(variant).offset), 0.02);
}

template <class Real>
void add_step(const std::string& name, const lb::Size& size, const Variant& variant = {}) {
  const bool is_half = variant.storage == lb::Storage::half;
  add("lb/" + name + "/" + (is_half ? "f16" : precision<Real>)+size_name(size), [=] {
    check_resampling<Real>(size, variant);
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

/// The time is that of one step.
template <class Real>
void add_long_run(const std::string& name, const lb::Size& size, const Variant& variant = {}) {
  const std::string extents =
      size_name(size).starts_with("/L:") ? size_name(size) : "/L:" + size_name(size).substr(1);
  add("lb/" + name + "/" + precision<Real> + extents, [=] {
    constexpr int steps = on_device ? 200 : 20;
    const auto fluid = random_fluid<Real>(size, variant);
    const auto singly = random_fluid<Real>(size, variant);
    fluid->step(Exec(), 7);
    for (int step = 0; step < 7; ++step) singly->step(Exec());
    check(fluid->totals(Exec()).stress[0][1], singly->totals(Exec()).stress[0][1], 0);
    const double nodes = nodes_in(fluid->block().extent);
    return Workload{[=] { fluid->step(Exec(), steps); }, nodes * 19 * sizeof(Real), nodes, steps};
  });
}

void add_long_runs() {
  for (const lb::Size& size : {cube(128), cube(256), lb::Size{250, 130, 277}})
    add_long_run<float>("long_run", size);
  add_long_run<double>("long_run", {160, 320, 320});
  add_long_run<float>("long_run_walls", cube(256), {.has_walls = true});
  add_long_run<float>("long_run_force_field", cube(256), {.has_force_field = true});
  add_long_run<float>("long_run_thermal", cube(256), {.kT = 1e-5});
  add_long_run<float>("long_run_loopback_y", cube(256), {.loopback = {1}});
  add_long_run<float>("long_run_loopback_z", cube(256), {.loopback = {2}});
}

void add_steps() {
  const lb::Size large = cube(large_length);
  for (const Index length : {32, 64, 128, 256}) add_step<float>("step", cube(length));
  for (const Index length : {128, 256}) add_step<double>("step", cube(length));
  for (const Index length : {large_length, large_length + 1}) {
    add_step<float>("step", cube(length), {.storage = lb::Storage::half});
  }
  add_step<float>("step_force_field", large, {.has_force_field = true});
  add_step<float>("step_walls", large, {.has_walls = true});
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
  add_long_runs();
  for (const Index length : {Index{16}, large_length - 1, large_length}) {
    add_collide<float>("collide", cube(length), Order::padded);
  }
  add_collide<double>("collide", cube(large_length), Order::padded);
  add_collide<float>("collide_right", cube(large_length), Order::right);
  for (const Index length : {Index{16}, large_length}) {
    add_ghosts<float>("fill_ghosts", length, 19);
    add_ghosts<float>("fill_velocity_ghosts", length, 3);
    add_ghost_exchange(length);
  }
});

}  // namespace
}  // namespace lamina::bench::lb_inputs
