// Walls and particles.
#include "c/lb_fluid.hpp"

using namespace lamina;
using namespace lamina::bindings;
using namespace lamina::bindings::c;

namespace {

lb::Shape shape_of(Call& call, const lamina_shape* given) {
  const lamina_shape& s = call.required("shape", given);
  call.require(static_cast<unsigned>(s.kind) <= LAMINA_CYLINDER, "shape.kind",
               static_cast<int>(s.kind), "is none that Lamina knows");
  const lb::Shape shape = call.alone([&] {
    if (s.kind == LAMINA_PLANE) return lb::plane(std::to_array(s.center), std::to_array(s.normal));
    if (s.kind == LAMINA_SPHERE) return lb::sphere(std::to_array(s.center), s.radius);
    return lb::cylinder(std::to_array(s.center), lb::Axis{s.axis}, s.radius);
  });
  return s.outside != 0 ? lb::outside(shape) : shape;
}

std::array<double, 3> triple_or_zero(const double* given) {
  return given == nullptr ? std::array<double, 3>{} : std::array{given[0], given[1], given[2]};
}

}  // namespace

lamina_status lamina_fluid_mark(lamina_context* context, const lamina_fluid* fluid,
                                lamina_array labels, const lamina_shape* shape, int label) {
  return on_fluid(__func__, context, fluid, [&](Call& call, auto& own) {
    mark(call, own, call.array(labels), shape_of(call, shape), label);
  });
}

lamina_status lamina_fluid_mark_velocity(lamina_context* context, const lamina_fluid* fluid,
                                         lamina_array field, const lamina_shape* shape,
                                         const double velocity[3],
                                         const double angular_velocity[3]) {
  return on_fluid(__func__, context, fluid, [&]<class Real>(Call& call, lb::Fluid<Real>& own) {
    own.mark_velocity(call.exec(), call.out<Real, 4>("field", call.array(field), true),
                      shape_of(call, shape),
                      {triple_or_zero(velocity), triple_or_zero(angular_velocity)});
  });
}

lamina_status lamina_fluid_set_walls(lamina_context* context, lamina_fluid* fluid,
                                     lamina_array labels, lamina_array velocity) {
  return on_fluid(__func__, context, fluid, [&](Call& call, auto& own) {
    set_walls(call, own, call.array(labels), call.array(velocity));
  });
}

lamina_status lamina_fluid_walls(lamina_context* context, const lamina_fluid* fluid,
                                 lamina_array labels) {
  return on_fluid(__func__, context, fluid,
                  [&](Call& call, auto& own) { read_walls(call, own, call.array(labels)); });
}

lamina_status lamina_fluid_wall_forces(lamina_context* context, const lamina_fluid* fluid,
                                       lamina_array forces) {
  std::vector<lb::WallForce> bodies;
  const lamina_status status = on_fluid(__func__, context, fluid, [&](Call& call, auto& own) {
    bodies = own.wall_forces(call.exec());
  });
  const auto write = [&](Call& call) {
    bodies.resize(std::max<Index>(std::ssize(bodies), std::min<Index>(forces.extent[0], 255)));
    call.write("forces", call.array(forces), table_of(bodies), {std::ssize(bodies), 2, 3});
  };
  return status != LAMINA_OK ? status : run(__func__, context, write, Scope::own_rank);
}

lamina_status lamina_fluid_coupled_step(lamina_context* context, lamina_fluid* fluid,
                                        lamina_array drags,
                                        const lamina_fluid_particles* particles) {
  return on_fluid(__func__, context, fluid, [&](Call& call, auto& own) {
    const auto& p = call.required("particles", particles);
    coupled_step(
        call, own, call.array(drags),
        {call.array(p.positions), call.array(p.velocities), call.array(p.forces),
         call.array(p.masses), call.array(p.frictions), call.array(p.tags), p.mass, p.friction});
  });
}

lamina_status lamina_fluid_velocity_at(lamina_context* context, const lamina_fluid* fluid,
                                       lamina_array velocities, lamina_array positions) {
  return on_fluid(__func__, context, fluid, [&](Call& call, auto& own) {
    velocity_at(call, own, call.array(velocities), call.array(positions));
  });
}

lamina_status lamina_fluid_spread_forces(lamina_context* context, lamina_fluid* fluid,
                                         lamina_array positions, lamina_array forces) {
  return on_fluid(__func__, context, fluid, [&](Call& call, auto& own) {
    spread_forces(call, own, call.array(positions), call.array(forces));
  });
}
