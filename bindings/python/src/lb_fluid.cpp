#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/variant.h>

#include "python/src/lb.hpp"

namespace lamina::bindings::python {

namespace {

LAMINA_NAMED_OBJECT(Totals, "lamina._types.Totals");
LAMINA_NAMED_OBJECT(PlaneAverages, "lamina._types.PlaneAverages");

/// One of Lamina's own protocols, which a step evaluates without Python.
struct Shear {
  lb::Shear motion;
};

using MotionFunction = std::function<std::pair<double, double>(double)>;
using AnyShear = std::optional<std::variant<Shear, MotionFunction>>;

lb::Shear shear_of(const AnyShear& given) {
  if (!given) return {};
  if (const auto* own = std::get_if<Shear>(&*given)) return own->motion;
  return [function = std::get<MotionFunction>(*given)](double time) {
    try {
      const auto [displacement, velocity] = function(time);
      return lb::Motion{displacement, velocity};
    } catch (const nb::cast_error&) {
      throw WrongType("lamina.lb.Fluid: shear must return (displacement, velocity)");
    }
  };
}

void create_fluid(Fluid* self, const lb::Size& size, double viscosity, const AnyShear& shear,
                  double offset, const std::string& flow, const std::string& gradient,
                  const std::array<double, 3>& force, double kT, std::uint64_t seed, double density,
                  const std::string& storage, const DType& dtype, const Comm& comm,
                  const std::vector<int>& grid) {
  const Communicator ranks = communicator_of(comm);
  const lb::Parameters parameters{
      .viscosity = viscosity,
      .shear = shear_of(shear),
      .offset = offset,
      .flow = axis_of("flow", flow),
      .gradient = axis_of("gradient", gradient),
      .force = force,
      .kT = kT,
      .seed = seed,
      .density = density,
      .storage = static_cast<lb::Storage>(chosen("storage", storage, {"full", "half"}))};
  with_real(precision_of(dtype), [&]<class Real>(Real /*zero*/) {
    run("lamina.lb.Fluid", [&](const Exec& exec) {
      new (self) Fluid(lb::Fluid<Real>(exec, size, parameters, {ranks, grid}), ranks);
    });
  });
}

Fluid load_fluid(const std::filesystem::path& path, const AnyShear& shear, const Comm& comm,
                 const std::vector<int>& grid) {
  const Communicator ranks = communicator_of(comm);
  const lb::Shear protocol = shear_of(shear);
  std::optional<Fluid> loaded;
  run("lamina.lb.Fluid.load", [&](const Exec& exec) {
    bool is_double = false;
    ranks.agree([&] { is_double = lb::checkpoint_info(path).is_double; });
    with_real(is_double ? Type::float64 : Type::float32, [&]<class Real>(Real /*zero*/) {
      loaded.emplace(lb::Fluid<Real>::load(exec, path, {ranks, grid}, protocol), ranks);
    });
  });
  return std::move(*loaded);
}

/// Calls write(fluid, exec, view) with a field of the block whose nodes have the shape
/// `components`.
template <int Rank, class Write>
AnyArray read(const char* function, const Fluid& self, const AnyArray& out,
              const std::vector<Index>& components, const Write& write) {
  Call call(function, self.ranks);
  const auto [x, y, z] = block_of(self).second;
  std::vector<Index> shape{x, y, z};
  shape.insert(shape.end(), components.begin(), components.end());
  const Result field = call.result("out", out, self.real(), shape);
  call.run([&](Arguments& a) {
    self.visit([&]<class Real>(auto& own, Real /*zero*/) {
      write(own, a.exec(), a.out<Real, Rank>("out", field.array));
    });
  });
  return call.give(field);
}

/// Calls take(fluid, exec, view).
template <class Take>
void write(const char* function, const Fluid& self, const char* name, const ArrayLike& given,
           const Take& take) {
  Call call(function, self.ranks);
  const Array field = call.input(name, given, self.real());
  call.run([&](Arguments& a) {
    self.visit([&]<class Real>(auto& own, Real /*zero*/) {
      take(own, a.exec(), a.in<Real, 4>(name, field));
    });
  });
}

void initialize(const Fluid& self, const ArrayLike& density, const ArrayLike& velocity) {
  Call call("lamina.lb.Fluid.initialize", self.ranks);
  const auto [x, y, z] = block_of(self).second;
  const Array rho = broadcast(call.input("density", density, self.real()), {x, y, z});
  const Array u = broadcast(call.input("velocity", velocity, self.real()), {x, y, z, 3});
  call.run([&](Arguments& a) {
    self.visit([&]<class Real>(auto& own, Real /*zero*/) {
      own.initialize(a.exec(), a.in<Real, 3>("density", rho), a.in<Real, 4>("velocity", u));
    });
  });
}

Totals totals(const Fluid& self) {
  lb::Totals found;
  on_own(self, [&](auto& own, const Exec& exec) { found = own.totals(exec); });
  return python_helper("_types", "Totals")(
      found.mass, to_numpy(found.momentum.data(), Type::float64, {3}),
      to_numpy(found.stress.data(), Type::float64, {3, 3}), found.fluid_nodes);
}

PlaneAverages plane_averages(const Fluid& self, const std::string& axis) {
  const lb::Axis normal = axis_of("axis", axis);
  std::vector<lb::PlaneAverage> planes;
  on_own(self, [&](auto& own, const Exec& exec) { planes = own.plane_averages(exec, normal); });

  return python_helper("_types", "PlaneAverages")
      .attr("from_rows")(
          to_numpy(table_of(planes).data(), Type::float64, {std::ssize(planes), plane_columns}));
}

std::pair<AnyArray, lb::State> export_state(const Fluid& self, const AnyArray& out) {
  lb::State state;
  return {read<4>("lamina.lb.Fluid.export_state", self, out, {lb::directions},
                  [&](auto& own, const auto&... to) { state = own.export_state(to...); }),
          state};
}

void bind_shear_and_state(nb::module_& scope) {
  nb::class_<Shear>(
      scope, "Shear",
      "A protocol. Any function from a time to (displacement, velocity) serves as one too.")
      .def(
          "__call__",
          [](const Shear& self, double time) {
            return std::pair(self.motion(time).displacement, self.motion(time).velocity);
          },
          "time"_a);
  scope.def(
      "no_shear", [] { return Shear{lb::linear(0)}; }, "The images stand still.");
  scope.def(
      "linear", [](double velocity) { return Shear{lb::linear(velocity)}; }, "velocity"_a,
      "displacement = velocity * time");
  scope.def(
      "oscillatory",
      [](double amplitude, double angular_frequency) {
        return Shear{lb::oscillatory(amplitude, angular_frequency)};
      },
      "amplitude"_a, "angular_frequency"_a,
      "displacement = amplitude * sin(angular_frequency * time)");

  using lb::State;
  using Saved = std::tuple<Index, double, std::uint64_t, Index, double>;
  nb::class_<State>(scope, "State",
                    "The part of a checkpoint that is not populations. It can be pickled.")
      .def(nb::init<Index, double, std::uint64_t, Index, double>(), "step"_a, "offset"_a, "seed"_a,
           "shear_start"_a, "density"_a)
      .def_rw("step", &State::step)
      .def_rw("offset", &State::offset)
      .def_rw("seed", &State::seed)
      .def_rw("shear_start", &State::shear_start)
      .def_rw("density", &State::density)
      .def("__repr__", repr_of({"step", "offset", "seed", "shear_start", "density"}))
      .def("__getstate__",
           [](const State& s) { return Saved(s.step, s.offset, s.seed, s.shear_start, s.density); })
      .def("__setstate__", [](State* s, const Saved& saved) {
        std::apply([&](auto... parts) { new (s) State{parts...}; }, saved);
      });
}

}  // namespace

void bind_lb_fluid(nb::module_ scope) {
  bind_shear_and_state(scope);
  nb::class_<Fluid> fluid(
      scope, "Fluid",
      R"(A periodic D3Q19 fluid under Lees-Edwards shear, in lattice units. It starts at rest.

Fields are indexed (x, y, z[, component]) over this rank's block. `storage="half"` keeps the
populations of a float32 fluid in 16 bits. `grid` has the ranks along each axis.)");
  bind_walls(scope, fluid);
  bind_particles(fluid);
  fluid
      .def("__init__", create_fluid, "size"_a, nb::kw_only(), "viscosity"_a, "shear"_a = nb::none(),
           "offset"_a = 0.0, "flow"_a = "x", "gradient"_a = "y",
           "force"_a = std::array<double, 3>{}, "kT"_a = 0.0, "seed"_a = 0, "density"_a = 1.0,
           "storage"_a = "full", "dtype"_a = "float64", "comm"_a = nb::none(),
           "grid"_a = std::vector<int>{})
      .def(
          "step",
          [](const Fluid& self, Index count) {
            on_own(self, [&](auto& own, const Exec& exec) { own.step(exec, count); });
          },
          "count"_a = 1, "Stream and collide. After Ctrl-C, `state.step` says how far it got.")
      .def(
          "set_shear",
          [](const Fluid& self, const AnyShear& shear) {
            on_own(self, [&](auto& own, const Exec& /*exec*/) { own.set_shear(shear_of(shear)); });
          },
          "shear"_a.none(), "The new protocol's time starts now, and the offset carries on.")
      .def(
          "set_force",
          [](const Fluid& self, const std::array<double, 3>& force) {
            on_own(self, [&](auto& own, const Exec& /*exec*/) { own.set_force(force); });
          },
          "force"_a, "Replace the uniform force density.")
      .def(
          "set_viscosity",
          [](const Fluid& self, double viscosity) {
            on_own(self, [&](auto& own, const Exec& /*exec*/) { own.set_viscosity(viscosity); });
          },
          "viscosity"_a, "Replace the kinematic viscosity.")
      .def(
          "set_kT",
          [](const Fluid& self, double kT) {
            on_own(self, [&](auto& own, const Exec& /*exec*/) { own.set_kT(kT); });
          },
          "kT"_a, "Replace the thermal energy.")
      .def(
          "set_force_field",
          [](const Fluid& self, const ArrayLike& force) {
            write("lamina.lb.Fluid.set_force_field", self, "force", force,
                  [](auto& own, const auto&... from) { own.set_force_field(from...); });
          },
          "force"_a, "Copy a force density for each node, which acts besides the uniform one.")
      .def(
          "clear_force_field",
          [](const Fluid& self) {
            on_own(self, [](auto& own, const Exec& /*exec*/) { own.clear_force_field(); });
          },
          "Leave only the uniform force.")
      .def("initialize", initialize, "density"_a, "velocity"_a,
           "Set the equilibrium of these fields, or of one number and one vector.")
      .def(
          "initialize_steady_shear",
          [](const Fluid& self) {
            on_own(self, [](auto& own, const Exec& exec) { own.initialize_steady_shear(exec); });
          },
          "Set the steady profile of the present shear velocity.")
      .def(
          "density",
          [](const Fluid& self, const AnyArray& out) {
            return read<3>("lamina.lb.Fluid.density", self, out, {},
                           [](auto& own, const auto&... to) { own.density(to...); });
          },
          nb::kw_only(), "out"_a = nb::none(), "(x, y, z).")
      .def(
          "velocity",
          [](const Fluid& self, const AnyArray& out) {
            return read<4>("lamina.lb.Fluid.velocity", self, out, {3},
                           [](auto& own, const auto&... to) { own.velocity(to...); });
          },
          nb::kw_only(), "out"_a = nb::none(), "(x, y, z, 3).")
      .def(
          "stress",
          [](const Fluid& self, const AnyArray& out) {
            return read<5>("lamina.lb.Fluid.stress", self, out, {3, 3},
                           [](auto& own, const auto&... to) { own.stress(to...); });
          },
          nb::kw_only(), "out"_a = nb::none(), "The viscous stress, (x, y, z, 3, 3).")
      .def(
          "populations",
          [](const Fluid& self, const AnyArray& out) {
            return read<4>("lamina.lb.Fluid.populations", self, out, {lb::directions},
                           [](auto& own, const auto&... to) { own.populations(to...); });
          },
          nb::kw_only(), "out"_a = nb::none(),
          "The full populations as the last collision left them, (x, y, z, 19).")
      .def(
          "set_populations",
          [](const Fluid& self, const ArrayLike& pdfs) {
            write("lamina.lb.Fluid.set_populations", self, "pdfs", pdfs,
                  [](auto& own, const auto&... from) { own.set_populations(from...); });
          },
          "pdfs"_a, "Replace the full populations, (x, y, z, 19).")
      .def("totals", totals,
           "Over the whole grid. Raises FloatingPointError if the fluid has blown up.")
      .def("plane_averages", plane_averages, "axis"_a = "y",
           "The means over each plane of the whole grid normal to an axis.")
      .def("export_state", export_state, nb::kw_only(), "out"_a = nb::none(),
           "A checkpoint: the stored deviations, (x, y, z, 19), and the State.")
      .def(
          "import_state",
          [](const Fluid& self, const ArrayLike& deviations, const lb::State& state) {
            write("lamina.lb.Fluid.import_state", self, "deviations", deviations,
                  [&](auto& own, const auto&... from) { own.import_state(from..., state); });
          },
          "deviations"_a, "state"_a,
          "With the same parameters, protocol and forces, the run then goes on bit for bit.")
      .def(
          "save",
          [](const Fluid& self, const std::filesystem::path& path) {
            on_own(self, [&](auto& own, const Exec& exec) { own.save(exec, path); });
          },
          "path"_a,
          "Write a whole checkpoint. An existing file is replaced once the new one is complete.")
      .def_static("load", load_fluid, "path"_a, nb::kw_only(), "shear"_a = nb::none(),
                  "comm"_a = nb::none(), "grid"_a = std::vector<int>{},
                  "The fluid that was saved. Pass `shear` again if it was a function of your own.")
      .def(
          "write_vtk",
          [](const Fluid& self, const std::filesystem::path& path) {
            on_own(self, [&](auto& own, const Exec& exec) { own.write_vtk(exec, path); });
          },
          "path"_a, "Write density, velocity, stress and labels to a .vti file, for ParaView.")
      .def_prop_ro("viscosity",
                   [](const Fluid& self) {
                     return self.get([](const auto& own) { return own.parameters().viscosity; });
                   })
      .def_prop_ro("kT",
                   [](const Fluid& self) {
                     return self.get([](const auto& own) { return own.parameters().kT; });
                   })
      .def_prop_ro(
          "state",
          [](const Fluid& self) { return self.get([](const auto& own) { return own.state(); }); })
      .def_prop_ro("shear_velocity",
                   [](const Fluid& self) {
                     return self.get([](const auto& own) { return own.shear_velocity(); });
                   })
      .def_prop_ro("size",
                   [](const Fluid& self) {
                     return triple_of(self.get([](const auto& own) { return own.size(); }));
                   })
      .def_prop_ro("block", block_of<Fluid>,
                   "The origin and the extent of the nodes that this rank holds.")
      .def_prop_ro(
          "bytes",
          [](const Fluid& self) { return self.get([](const auto& own) { return own.bytes(); }); })
      .def_prop_ro("dtype", [](const Fluid& self) -> DType { return dtype_of(self.real()); });
}

}  // namespace lamina::bindings::python
