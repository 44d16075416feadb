// The calls of a Fluid besides its step.
#include "lb_inputs.hpp"

namespace lamina::bench::lb_inputs {

namespace {

using FloatFluid = lb::Fluid<float>;
using FloatField = NodeField<float>;

constexpr double first_density = 1.25;

auto component(const FloatField& field, int i) {
  return Kokkos::subview(field, Kokkos::ALL, Kokkos::ALL, Kokkos::ALL, i);
}

/// Any other call of a Fluid, on a caller's field of `components`.
struct FluidCall {
  std::string name;
  int components;
  /// Numbers read and written for each node.
  int traffic;
  std::function<void(FloatFluid&, const FloatField&)> call;
  /// What the components of a node sum to afterwards, within 0.05. The field starts as NaN.
  std::optional<double> output_sum{};
  /// The mean density afterwards.
  double density = first_density;
  std::function<void(FloatFluid&, const FloatField&)> verify{};
};

void add_fluid_call(const FluidCall& work, const std::string& suffix, Index length, Order order) {
  add("lb/" + work.name + suffix + "/f32" + size_name(cube(length)), [=] {
    const auto fluid = random_fluid<float>(cube(length), {});
    const lb::Size block = fluid->block().extent;
    const CallersField<float> density(block, 1, 0, order);
    Kokkos::deep_copy(density.memory, static_cast<float>(first_density));
    fluid->initialize(Exec(), component(density.view, 0),
                      random_field<float>(block, 3, 0.001).view);
    const auto field = random_field<float>(block, work.components, 0.01, 0, order);
    if (work.output_sum) Kokkos::deep_copy(field.memory, std::nanf(""));
    const auto call = [=] { work.call(*fluid, field.view); };
    call();
    if (work.output_sum) check(node_sum(field.view, {0, block[1] - 1, 0}), *work.output_sum, 0.05);
    if (work.verify) work.verify(*fluid, field.view);
    check(fluid->totals(Exec()).mass / nodes_in(fluid->size()), work.density, 1e-3);
    return Workload{call, nodes_in(block) * work.traffic * sizeof(float), nodes_in(block)};
  });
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
    return [=](Fluid& fluid, Field&) {
      check(fluid.plane_averages(Exec(), axis).back().density, first_density, 0.01);
    };
  };
  const auto import_into_another_state = [](Fluid& fluid, Field& deviations) {
    fluid.initialize_steady_shear(Exec());
    fluid.import_state(Exec(), deviations, fluid.state());
  };
  const auto half_the_force_moves_a_node = [](Fluid& fluid, Field& field) {
    const auto before = random_field<float>(fluid.block().extent, 3, 0);
    const auto after = random_field<float>(fluid.block().extent, 3, 0);
    fluid.velocity(Exec(), after.view);
    fluid.clear_force_field();
    fluid.velocity(Exec(), before.view);
    check(node_sum(after.view, {1, 1, 1}) - node_sum(before.view, {1, 1, 1}),
          node_sum(field, {1, 1, 1}) / 2 / first_density, 1e-5);
  };
  const FluidCall calls[] = {
      {"construct", 0, 19,
       [](Fluid& f, Field&) { Fluid(Exec(), f.size(), parameters_of({}), world()); }},
      {"density", 1, 20, [](Fluid& f, Field& v) { f.density(Exec(), component(v, 0)); },
       first_density},
      {"velocity", 3, 22, [](Fluid& f, Field& v) { f.velocity(Exec(), v); }, 0},
      {"stress", 9, 28, [](Fluid& f, Field& v) { f.stress(Exec(), as_tensor(v)); }, 0},
      {"totals", 0, 19, [](Fluid& f, Field&) { f.totals(Exec()); }},
      {"plane_averages_x", 0, 19, averages(lb::Axis::x)},
      {"plane_averages_y", 0, 19, averages(lb::Axis::y)},
      {"plane_averages_z", 0, 19, averages(lb::Axis::z)},
      {"populations", 19, 38, [](Fluid& f, Field& v) { f.populations(Exec(), v); }, first_density},
      {"set_populations", 19, 38, [](Fluid& f, Field& v) { f.set_populations(Exec(), v); }, {}, 1},
      {"export_and_import_state", 19, 76,
       [](Fluid& f, Field& v) { f.import_state(Exec(), v, f.export_state(Exec(), v)); },
       first_density - 1, first_density, import_into_another_state},
      {"set_force_field",
       3,
       6,
       [](Fluid& f, Field& v) { f.set_force_field(Exec(), v); },
       {},
       first_density,
       half_the_force_moves_a_node},
      {"initialize_steady_shear",
       0,
       19,
       [](Fluid& f, Field&) { f.initialize_steady_shear(Exec()); },
       {},
       1}};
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

const Suite calls_suite([] {
  for (const Index length : {Index{16}, large_length})
    add_initialize("initialize", length, Order::padded);
  add_initialize("initialize_right", large_length, Order::right);
  add_fluid_calls();
});

}  // namespace

}  // namespace lamina::bench::lb_inputs
