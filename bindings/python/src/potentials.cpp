// The box, and what can bias a plan.
#include <nanobind/operators.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/tuple.h>

#include "python/src/particles.hpp"

namespace lamina::bindings::python {

namespace {

using fourier::Box;
using fourier::BoxState;
using Metadynamics = fourier::Metadynamics<>;

void bind_box(nb::module_& scope) {
  nb::class_<Box>(scope, "Box",
                  "A periodic cell, with HOOMD's tilt ratios. The phases of Miller indices count "
                  "from `origin`.")
      .def(nb::init<double, double, double, double, double, double, fourier::Vector>(), "lx"_a,
           "ly"_a, "lz"_a, "xy"_a = 0.0, "xz"_a = 0.0, "yz"_a = 0.0, nb::kw_only(),
           "origin"_a = fourier::Vector{})
      .def_static("from_cell", &Box::from_cell, "cell"_a, nb::kw_only(),
                  "origin"_a = fourier::Vector{}, "Any cell, with the cell vectors as its columns.")
      .def_prop_ro(
          "cell",
          [](const Box& box) {
            return to_numpy(box.cell().data(), Type::float64, {3, 3});
          },
          "The cell vectors, as columns.")
      .def_prop_ro("origin",
                   [](const Box& box) { return to_numpy(box.origin().data(), Type::float64, {3}); })
      .def_prop_ro("volume", &Box::volume)
      .def(
          "wave_vector",
          [](const Box& box, const fourier::Vector& miller) {
            return to_numpy(box.wave_vector(miller).data(), Type::float64, {3});
          },
          "miller"_a, "The Cartesian q of three Miller indices.")
      .def("__eq__",
           [](const Box& box, nb::handle other) {
             return nb::isinstance<Box>(other) && box == nb::cast<Box>(other);
           })
      .def("__repr__",
           [](const Box& box) {
             return nb::str("Box.from_cell({}, origin={})").format(box.cell(), box.origin());
           })
      .def("__getstate__", [](const Box& box) { return std::tuple(box.cell(), box.origin()); })
      .def("__setstate__", [](Box* box, const std::tuple<fourier::Matrix, fourier::Vector>& state) {
        new (box) Box(std::apply(Box::from_cell, state));
      });

  using Saved = std::tuple<fourier::Matrix, fourier::Vector, std::array<fourier::Miller, 3>>;
  nb::class_<BoxState>(scope, "BoxState",
                       "What Plan.follow_box has learnt, for a restart. It can be pickled.")
      .def(nb::init<fourier::Matrix, fourier::Vector, std::array<fourier::Miller, 3>>(), "cell"_a,
           "origin"_a, "flips"_a)
      .def_ro("cell", &BoxState::cell)
      .def_ro("origin", &BoxState::origin)
      .def_ro("flips", &BoxState::flips)
      .def("__getstate__",
           [](const BoxState& state) { return Saved(state.cell, state.origin, state.flips); })
      .def("__setstate__", [](BoxState* state, const Saved& saved) {
        new (state) BoxState{std::get<0>(saved), std::get<1>(saved), std::get<2>(saved)};
      });
}

void create_metadynamics(Metadynamics* self, double s_min, double s_max, double sigma,
                         double height, Index stride, std::optional<double> bias_factor, double kT,
                         std::optional<Index> nodes, std::optional<double> wall_stiffness,
                         double time_step, const Comm& comm) {
  const Communicator ranks = communicator_of(comm);
  run("lamina.fourier.Metadynamics", [&](const Exec& exec) {
    new (self) Metadynamics(
        exec,
        {s_min, s_max, sigma, height, stride, bias_factor, kT, nodes, wall_stiffness, time_step},
        ranks);
  });
}

NumPyArray vector_of(const std::vector<double>& values) {
  return to_numpy(values.data(), Type::float64, {std::ssize(values)});
}

}  // namespace

void bind_potentials(nb::module_ scope) {
  bind_box(scope);
  using Umbrella = fourier::HarmonicUmbrella;
  nb::class_<Umbrella>(scope, "HarmonicUmbrella", "U = stiffness * (s - center)**2 / 2.")
      .def(nb::init<double, double>(), "stiffness"_a, "center"_a = 0.0)
      .def_rw("stiffness", &Umbrella::stiffness)
      .def_rw("center", &Umbrella::center)
      .def("energy", &Umbrella::energy, "s"_a, "U at s.")
      .def("__repr__", repr_of({"stiffness", "center"}))
      .def("__getstate__",
           [](const Umbrella& self) { return std::tuple(self.stiffness, self.center); })
      .def("__setstate__", [](Umbrella* self, const std::tuple<double, double>& state) {
        new (self) Umbrella{std::get<0>(state), std::get<1>(state)};
      });

  nb::class_<Metadynamics>(
      scope, "Metadynamics",
      "Metadynamics in s, on a grid from s_min to s_max. Every `stride` steps add a hill of width "
      "`sigma`. With `bias_factor` and `kT` it is well-tempered.")
      .def("__init__", create_metadynamics, nb::kw_only(), "s_min"_a, "s_max"_a, "sigma"_a,
           "height"_a, "stride"_a, "bias_factor"_a = nb::none(), "kT"_a = 0.0,
           "nodes"_a = nb::none(), "wall_stiffness"_a = nb::none(), "time_step"_a = 1.0,
           "comm"_a = nb::none())
      .def_prop_rw("frozen", &Metadynamics::is_frozen, &Metadynamics::freeze,
                   "While it is frozen, steps add no hill and are not counted.")
      .def_prop_ro("steps", &Metadynamics::steps)
      .def(
          "free_energy",
          [](const Metadynamics& self) {
            fourier::FreeEnergy curve;
            run("lamina.fourier.Metadynamics.free_energy",
                [&](const Exec& exec) { curve = self.free_energy(exec); });
            return std::tuple(vector_of(curve.s), vector_of(curve.values));
          },
          "s on the grid, and the free energy above its minimum.")
      .def(
          "hills",
          [](const Metadynamics& self) {
            std::vector<fourier::Hill> hills;
            run("lamina.fourier.Metadynamics.hills",
                [&](const Exec& exec) { hills = self.hills(exec); });
            return to_numpy(hills.data(), Type::float64, {std::ssize(hills), 3});
          },
          "A row for each hill: its time, centre and height.")
      .def(
          "write_hills",
          [](const Metadynamics& self, const std::filesystem::path& path) {
            run("lamina.fourier.Metadynamics.write_hills",
                [&](const Exec& exec) { self.write_hills(exec, path); });
          },
          "path"_a, "Write all hills, for `plumed sum_hills`.")
      .def(
          "save",
          [](const Metadynamics& self) {
            std::vector<double> numbers;
            run("lamina.fourier.Metadynamics.save",
                [&](const Exec& exec) { numbers = self.save(exec); });
            return vector_of(numbers);
          },
          "The whole state as plain numbers, for numpy.save.")
      .def(
          "restore",
          [](Metadynamics& self, const ArrayLike& numbers) {
            Call call("lamina.fourier.Metadynamics.restore");
            const Array saved = call.input("numbers", numbers, Type::float64);
            call.run(
                [&](Arguments& a) { self.restore(a.exec(), a.read<double>("numbers", saved, 1)); });
          },
          "numbers"_a, "Go on from what save gave, with the same grid, sigma, bias factor and kT.");
}

}  // namespace lamina::bindings::python
