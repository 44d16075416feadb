#include <vector>

#include <lamina/lb.hpp>

#include "c/lb_block.hpp"
#include "c/lb_fluid.hpp"

using namespace lamina;
using namespace lamina::bindings;
using namespace lamina::bindings::c;

namespace {

lb::Shear shear_of(Call& call, const lamina_shear& shear) {
  const int protocols = (shear.velocity != 0 ? 1 : 0) + (shear.amplitude != 0 ? 1 : 0) +
                        (shear.motion != nullptr ? 1 : 0);
  call.require(protocols <= 1, "shear", "several protocols",
               "set one of velocity, amplitude and motion");
  return call.alone([&]() -> lb::Shear {
    if (shear.amplitude != 0) return lb::oscillatory(shear.amplitude, shear.angular_frequency);
    if (shear.motion == nullptr) return lb::linear(shear.velocity);
    return [shear](double time) {
      lb::Motion motion;
      shear.motion(time, &motion.displacement, &motion.velocity, shear.data);
      return motion;
    };
  });
}

lamina_fluid_state c_state(const lb::State& s) {
  return {s.step, s.offset, s.seed, s.shear_start, s.density};
}

}  // namespace

lamina_fluid_parameters lamina_default_fluid_parameters() {
  const lb::Parameters p;
  lamina_fluid_parameters parameters{};
  parameters.flow = static_cast<int>(p.flow);
  parameters.gradient = static_cast<int>(p.gradient);
  parameters.density = p.density;
  return parameters;
}

lamina_status lamina_fluid_create(lamina_context* context, lamina_fluid** fluid, lamina_type real,
                                  const int64_t size[3], const lamina_fluid_parameters* parameters,
                                  const int grid[3]) {
  return run(__func__, context, [&](Call& call) {
    auto& made = call.emptied("fluid", fluid);
    call.required("size", size);
    const auto& p = call.required("parameters", parameters);
    const lb::Parameters options{
        .viscosity = p.viscosity,
        .shear = shear_of(call, p.shear),
        .offset = p.offset,
        .flow = lb::Axis{p.flow},
        .gradient = lb::Axis{p.gradient},
        .force = std::to_array(p.force),
        .kT = p.kT,
        .seed = p.seed,
        .density = p.density,
        .storage = p.half_storage != 0 ? lb::Storage::half : lb::Storage::full};
    call.with_real(real, [&]<class Real>(Real /*zero*/) {
      made = new lamina_fluid(lb::Fluid<Real>(call.exec(), {size[0], size[1], size[2]}, options,
                                              call.distribution(grid, 3)));
    });
  });
}

lamina_status lamina_fluid_block(const lamina_fluid* fluid, lamina_block* block) {
  return block_of(__func__, fluid, block);
}

lamina_status lamina_fluid_get_state(const lamina_fluid* fluid, lamina_fluid_state* state) {
  const char* function = __func__;
  return guarded([&] {
    required(function, "fluid", fluid).visit([&](const auto& own, auto /*zero*/) {
      required(function, "state", state) = c_state(own.state());
    });
  });
}

lamina_status lamina_fluid_step(lamina_context* context, lamina_fluid* fluid, int64_t count) {
  return on_fluid(__func__, context, fluid, [&]<class Real>(Call& call, lb::Fluid<Real>& own) {
    own.step(call.exec(), count);
  });
}

lamina_status lamina_fluid_set_shear(lamina_context* context, lamina_fluid* fluid,
                                     const lamina_shear* shear) {
  return on_fluid(__func__, context, fluid, [&]<class Real>(Call& call, lb::Fluid<Real>& own) {
    own.set_shear(shear_of(call, call.required("shear", shear)));
  });
}

lamina_status lamina_fluid_set_force(lamina_context* context, lamina_fluid* fluid,
                                     const double force[3]) {
  return on_fluid(__func__, context, fluid, [&]<class Real>(Call& call, lb::Fluid<Real>& own) {
    call.required("force", force);
    own.set_force({force[0], force[1], force[2]});
  });
}

lamina_status lamina_fluid_set_force_field(lamina_context* context, lamina_fluid* fluid,
                                           lamina_array force) {
  return on_fluid(__func__, context, fluid, [&]<class Real>(Call& call, lb::Fluid<Real>& own) {
    if (force.type == LAMINA_NONE) return own.clear_force_field();
    own.set_force_field(call.exec(), call.in<Real, 4>("force", call.array(force)));
  });
}

lamina_status lamina_fluid_initialize(lamina_context* context, lamina_fluid* fluid,
                                      lamina_array density, lamina_array velocity) {
  return on_fluid(__func__, context, fluid, [&]<class Real>(Call& call, lb::Fluid<Real>& own) {
    own.initialize(call.exec(), call.in<Real, 3>("density", call.array(density)),
                   call.in<Real, 4>("velocity", call.array(velocity)));
  });
}

lamina_status lamina_fluid_initialize_steady_shear(lamina_context* context, lamina_fluid* fluid) {
  return on_fluid(__func__, context, fluid, [&]<class Real>(Call& call, lb::Fluid<Real>& own) {
    own.initialize_steady_shear(call.exec());
  });
}

lamina_status lamina_fluid_density(lamina_context* context, const lamina_fluid* fluid,
                                   lamina_array density) {
  return on_fluid(__func__, context, fluid, [&]<class Real>(Call& call, lb::Fluid<Real>& own) {
    own.density(call.exec(), call.out<Real, 3>("density", call.array(density)));
  });
}

lamina_status lamina_fluid_velocity(lamina_context* context, const lamina_fluid* fluid,
                                    lamina_array velocity) {
  return on_fluid(__func__, context, fluid, [&]<class Real>(Call& call, lb::Fluid<Real>& own) {
    own.velocity(call.exec(), call.out<Real, 4>("velocity", call.array(velocity)));
  });
}

lamina_status lamina_fluid_stress(lamina_context* context, const lamina_fluid* fluid,
                                  lamina_array stress) {
  return on_fluid(__func__, context, fluid, [&]<class Real>(Call& call, lb::Fluid<Real>& own) {
    own.stress(call.exec(), call.out<Real, 5>("stress", call.array(stress)));
  });
}

lamina_status lamina_fluid_populations(lamina_context* context, const lamina_fluid* fluid,
                                       lamina_array pdfs) {
  return on_fluid(__func__, context, fluid, [&]<class Real>(Call& call, lb::Fluid<Real>& own) {
    own.populations(call.exec(), call.out<Real, 4>("pdfs", call.array(pdfs)));
  });
}

lamina_status lamina_fluid_totals(lamina_context* context, const lamina_fluid* fluid,
                                  lamina_totals* totals) {
  return on_fluid(__func__, context, fluid, [&]<class Real>(Call& call, lb::Fluid<Real>& own) {
    lamina_totals& out = call.required("totals", totals);
    const lb::Totals found = own.totals(call.exec());
    out.mass = found.mass;
    out.fluid_nodes = found.fluid_nodes;
    std::ranges::copy(found.momentum, out.momentum);
    for (int a = 0; a < 3; ++a) std::ranges::copy(found.stress[a], out.stress[a]);
  });
}

lamina_status lamina_fluid_plane_averages(lamina_context* context, const lamina_fluid* fluid,
                                          lamina_array averages, int axis) {
  std::vector<double> rows;
  const lamina_status status = on_fluid(__func__, context, fluid, [&](Call& call, auto& own) {
    rows = table_of(own.plane_averages(call.exec(), lb::Axis{axis}));
  });

  const auto write = [&](Call& call) {
    call.write("averages", call.array(averages), rows,
               {std::ssize(rows) / plane_columns, plane_columns});
  };
  return status != LAMINA_OK ? status : run(__func__, context, write, Scope::own_rank);
}

lamina_status lamina_fluid_set_populations(lamina_context* context, lamina_fluid* fluid,
                                           lamina_array pdfs) {
  return on_fluid(__func__, context, fluid, [&]<class Real>(Call& call, lb::Fluid<Real>& own) {
    own.set_populations(call.exec(), call.in<Real, 4>("pdfs", call.array(pdfs)));
  });
}

lamina_status lamina_fluid_export_state(lamina_context* context, const lamina_fluid* fluid,
                                        lamina_array deviations, lamina_fluid_state* state) {
  return on_fluid(__func__, context, fluid, [&]<class Real>(Call& call, lb::Fluid<Real>& own) {
    lamina_fluid_state& out = call.required("state", state);
    out = c_state(
        own.export_state(call.exec(), call.out<Real, 4>("deviations", call.array(deviations))));
  });
}

lamina_status lamina_fluid_import_state(lamina_context* context, lamina_fluid* fluid,
                                        lamina_array deviations, const lamina_fluid_state* state) {
  return on_fluid(__func__, context, fluid, [&]<class Real>(Call& call, lb::Fluid<Real>& own) {
    const auto& s = call.required("state", state);
    own.import_state(call.exec(), call.in<Real, 4>("deviations", call.array(deviations)),
                     {s.step, s.offset, s.seed, s.shear_start, s.density});
  });
}

lamina_status lamina_fluid_set_viscosity(lamina_context* context, lamina_fluid* fluid,
                                         double viscosity) {
  return on_fluid(__func__, context, fluid,
                  [&](Call& /*call*/, auto& own) { own.set_viscosity(viscosity); });
}

lamina_status lamina_fluid_set_kT(lamina_context* context, lamina_fluid* fluid, double kT) {
  return on_fluid(__func__, context, fluid, [&](Call& /*call*/, auto& own) { own.set_kT(kT); });
}

lamina_status lamina_fluid_save(lamina_context* context, const lamina_fluid* fluid,
                                const char* path) {
  return on_fluid(__func__, context, fluid, [&](Call& call, auto& own) {
    own.save(call.exec(), &call.required("path", path));
  });
}

lamina_status lamina_fluid_load(lamina_context* context, lamina_fluid** fluid, const char* path,
                                const lamina_shear* shear, const int grid[3]) {
  return run(__func__, context, [&](Call& call) {
    auto& made = call.emptied("fluid", fluid);
    call.required("path", path);
    const lb::Shear protocol = shear != nullptr ? shear_of(call, *shear) : lb::Shear();
    const bool is_double = call.alone([&] { return lb::checkpoint_info(path).is_double; });
    call.with_real(is_double ? LAMINA_DOUBLE : LAMINA_FLOAT, [&]<class Real>(Real /*zero*/) {
      made = new lamina_fluid(
          lb::Fluid<Real>::load(call.exec(), path, call.distribution(grid, 3), protocol));
    });
  });
}

lamina_status lamina_fluid_write_vtk(lamina_context* context, const lamina_fluid* fluid,
                                     const char* path) {
  return on_fluid(__func__, context, fluid, [&](Call& call, auto& own) {
    own.write_vtk(call.exec(), &call.required("path", path));
  });
}
