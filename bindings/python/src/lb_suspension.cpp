// The walls and particles of a Fluid.
#include "python/src/lb.hpp"

namespace lamina::bindings::python {

namespace {

LAMINA_NAMED_OBJECT(WallForces, "lamina._types.WallForces");
using Coordinates = std::array<double, 3>;

/// Calls work(arguments, fluid).
template <class Work>
void run_on(Call& call, const Fluid& self, const Work& work) {
  call.run([&](Arguments& a) { self.visit([&](auto& own, auto /*zero*/) { work(a, own); }); });
}

/// In its own precision; integers become float64.
Array real_input(Call& call, const char* name, const ArrayLike& given) {
  const Array array = call.input(given);
  return array.type == Type::float32 || array.type == Type::float64
             ? array
             : call.input(name, given, Type::float64);
}

/// An array for each particle, or none and the number for all.
Array per_particle(Call& call, const char* name, const ArrayLike& given, double& shared) {
  const bool is_plain = nb::isinstance<nb::float_>(given) || nb::isinstance<nb::int_>(given);
  const Array array = is_plain ? Array{} : real_input(call, name, given);
  if (array.rank > 0) return array;
  shared = nb::cast<double>(nb::float_(given));
  return {};
}

Result vectors_like(Call& call, const Array& positions, const AnyArray& out) {
  return call.result("out", out, positions.is_given() ? positions.type : Type::float64,
                     {positions.extent[0], 3});
}

AnyArray step_with_particles(const Fluid& self, const ArrayLike& positions,
                             const ArrayLike& velocities, const ArrayLike& forces,
                             const ArrayLike& masses, const ArrayLike& friction,
                             const ArrayLike& tags, const AnyArray& out) {
  Call call("lamina.lb.Fluid.coupled_step", self.ranks);
  SuspendedArrays particles;
  particles.positions = real_input(call, "positions", positions);
  particles.velocities = real_input(call, "velocities", velocities);
  particles.forces = real_input(call, "forces", forces);
  particles.masses = per_particle(call, "masses", masses, particles.shared_mass);
  particles.friction = per_particle(call, "friction", friction, particles.shared_friction);
  particles.tags = call.input(tags);
  const Result drags = vectors_like(call, particles.positions, out);
  run_on(call, self,
         [&](Arguments& a, auto& own) { coupled_step(a, own, drags.array, particles); });
  return call.give(drags);
}

AnyArray velocity_at_points(const Fluid& self, const ArrayLike& positions, const AnyArray& out) {
  Call call("lamina.lb.Fluid.velocity_at", self.ranks);
  const Array points = real_input(call, "positions", positions);
  const Result velocities = vectors_like(call, points, out);
  run_on(call, self,
         [&](Arguments& a, auto& own) { velocity_at(a, own, velocities.array, points); });
  return call.give(velocities);
}

void spread_at_points(const Fluid& self, const ArrayLike& positions, const ArrayLike& forces) {
  Call call("lamina.lb.Fluid.spread_forces", self.ranks);
  const Array points = real_input(call, "positions", positions);
  const Array loads = real_input(call, "forces", forces);
  run_on(call, self, [&](Arguments& a, auto& own) { spread_forces(a, own, points, loads); });
}

void replace_walls(const Fluid& self, const ArrayLike& labels, const ArrayLike& velocity) {
  Call call("lamina.lb.Fluid.set_walls", self.ranks);
  const auto [x, y, z] = block_of(self).second;
  const Array u = broadcast(call.input("velocity", velocity, self.real()), {x, y, z, 3});
  call.take_bytes();
  Array bodies = call.input(labels);
  if (bodies.type == Type::float32 || bodies.type == Type::float64)
    bodies = call.input("labels", labels, Type::int32);
  run_on(call, self, [&](Arguments& a, auto& own) { set_walls(a, own, bodies, u); });
}

AnyArray labels_of(const Fluid& self, const AnyArray& out) {
  Call call("lamina.lb.Fluid.walls", self.ranks);
  call.take_bytes();
  const auto [x, y, z] = block_of(self).second;
  const Result labels = call.result("out", out, Type::uint8, {x, y, z});
  run_on(call, self, [&](Arguments& a, auto& own) { read_walls(a, own, labels.array); });
  return call.give(labels);
}

void mark_labels(const Fluid& self, const AnyArray& labels, const lb::Shape& shape, int label) {
  Call call("lamina.lb.Fluid.mark", self.ranks);
  call.take_bytes();
  const Array target = call.target("labels", labels);
  run_on(call, self, [&](Arguments& a, auto& own) { mark(a, own, target, shape, label); });
}

void mark_motion(const Fluid& self, const AnyArray& field, const lb::Shape& shape,
                 const Coordinates& velocity, const Coordinates& angular_velocity) {
  Call call("lamina.lb.Fluid.mark_velocity", self.ranks);
  const Array target = call.target("field", field);
  run_on(call, self, [&]<class Real>(Arguments& a, lb::Fluid<Real>& own) {
    own.mark_velocity(a.exec(), a.out<Real, 4>("field", target, true), shape,
                      {velocity, angular_velocity});
  });
}

WallForces forces_on_walls(const Fluid& self) {
  std::vector<lb::WallForce> bodies;
  on_own(self, [&](auto& own, const Exec& exec) { bodies = own.wall_forces(exec); });
  return python_helper("_types", "WallForces")
      .attr("from_rows")(
          to_numpy(table_of(bodies).data(), Type::float64, {std::ssize(bodies), 2, 3}));
}

}  // namespace

void bind_walls(nb::module_& scope, nb::class_<Fluid>& fluid) {
  nb::class_<lb::Shape>(scope, "Shape",
                        "For Fluid.mark. Node (x, y, z) lies at (x + 1/2, y + 1/2, z + 1/2).")
      .def("__invert__", lb::outside, "The same as outside().");
  scope.def("plane", lb::plane, "point"_a, "normal"_a,
            "All that lies behind a plane. The normal points into the fluid.");
  scope.def("sphere", lb::sphere, "center"_a, "radius"_a, "With its periodic images.");
  scope.def(
      "cylinder",
      [](const Coordinates& center, const std::string& axis, double radius) {
        return lb::cylinder(center, axis_of("axis", axis), radius);
      },
      "center"_a, "axis"_a, "radius"_a, "Endless along x, y or z, and with its periodic images.");
  scope.def("outside", lb::outside, "shape"_a,
            "All that the shape leaves out: outside(cylinder(...)) is a pipe.");

  fluid
      .def("set_walls", replace_walls, "labels"_a, "velocity"_a = nb::none(),
           "Replace the walls. A label is 0 for fluid, or 1 to 255 for a body; the velocity is (x, "
           "y, z, 3), or one vector.")
      .def(
          "clear_walls",
          [](const Fluid& self) {
            on_own(self, [](auto& own, const Exec& exec) { own.clear_walls(exec); });
          },
          "Turn all solid nodes into fluid.")
      .def("walls", labels_of, nb::kw_only(), "out"_a = nb::none(),
           "The label of each node, (x, y, z).")
      .def("wall_forces", forces_on_walls, "The force on each body, from label 1 to the largest.")
      .def("mark", mark_labels, "labels"_a, "shape"_a, "label"_a = 1,
           "Give the shape's nodes of your array a label, for set_walls.")
      .def("mark_velocity", mark_motion, "field"_a, "shape"_a, nb::kw_only(),
           "velocity"_a = Coordinates{}, "angular_velocity"_a = Coordinates{},
           "Give the shape's nodes of your array the velocities of a rigid body, for set_walls.");
}

void bind_particles(nb::class_<Fluid>& fluid) {
  fluid
      .def(
          "coupled_step", step_with_particles, "positions"_a, "velocities"_a,
          "forces"_a = nb::none(), nb::kw_only(), "masses"_a, "friction"_a, "tags"_a = nb::none(),
          "out"_a = nb::none(),
          R"(Make one step in which particles and fluid drag each other, and return the drags, (N, 3).

Then move them: velocities += (forces + drags) / masses, and positions += velocities. Masses and
friction are one number, or one for each. Tags key the noise, and default to 0, 1, ... on one rank.)")
      .def("velocity_at", velocity_at_points, "positions"_a, nb::kw_only(), "out"_a = nb::none(),
           "The velocity at points in any periodic image, (N, 3).")
      .def("spread_forces", spread_at_points, "positions"_a, "forces"_a,
           "Spread forces around points. They act in the next step alone.");
}

}  // namespace lamina::bindings::python
