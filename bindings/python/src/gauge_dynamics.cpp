// Actions, observables, the force and the dynamics.
#include <complex>

#include <nanobind/stl/complex.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/variant.h>

#include "python/src/gauge.hpp"

namespace lamina::bindings::python {

namespace {

using Force = Distributed<gauge::Force>;
using Hmc = Distributed<gauge::Hmc>;

using gauge::Action;
using gauge::PathTable;
using Line = std::pair<gauge::Steps, double>;
using TableOrAction = std::variant<const Action*, const PathTable*>;

template <class To, class From>
std::vector<To> lines_as(const std::vector<From>& lines) {
  std::vector<To> result;
  result.reserve(lines.size());
  for (const auto& [steps, coefficient] : lines) result.push_back({steps, coefficient});
  return result;
}

void bind_actions(nb::module_& scope) {
  nb::class_<PathTable>(scope, "PathTable",
                        "For each of the four directions, a list of (steps, coefficient) that lead "
                        "from x + mu back to x.")
      .def(
          "__init__",
          [](PathTable* self, const std::array<std::vector<Line>, 4>& paths) {
            new (self)
                PathTable({lines_as<gauge::Path>(paths[0]), lines_as<gauge::Path>(paths[1]),
                           lines_as<gauge::Path>(paths[2]), lines_as<gauge::Path>(paths[3])});
          },
          "paths"_a)
      .def(
          "paths", [](const PathTable& self, int mu) { return lines_as<Line>(self.paths(mu)); },
          "mu"_a, "Those of one direction.");
  nb::class_<Action>(scope, "Action",
                     "A list of closed loops (steps, coefficient). Steps 0 to 3 go along x, y, z "
                     "and t, and 7 to 4 back.")
      .def(
          "__init__",
          [](Action* self, const std::vector<Line>& loops) {
            new (self) Action(lines_as<gauge::Loop>(loops));
          },
          "loops"_a)
      .def_prop_ro("loops", [](const Action& self) { return lines_as<Line>(self.loops()); })
      .def("path_table", &Action::path_table, "The paths of its force.");
  scope.def(
      "all_orientations",
      [](const gauge::Steps& steps, double coefficient) {
        return lines_as<Line>(gauge::all_orientations({steps, coefficient}));
      },
      "steps"_a, "coefficient"_a = 1.0,
      "The distinct loops that rotations and reflections make of one.");
  scope.def("improved_action", gauge::improved_action, "plaquette"_a, "rectangle"_a,
            "twisted"_a = 0.0, "The action with these coefficients of the three kinds of loop.");
  for (const auto& [name, action] : {std::pair{"wilson", &gauge::wilson},
                                     {"tree_symanzik", gauge::tree_symanzik},
                                     {"iwasaki", gauge::iwasaki},
                                     {"dbw2", gauge::dbw2}})
    scope.def(name, action, "For beta = 6 / g**2.");
  scope.def("tadpole_symanzik", gauge::tadpole_symanzik, "u0"_a, "For beta = 10 / g**2.");
  scope.def("one_loop_symanzik", gauge::one_loop_symanzik, "u0"_a, "For beta = 10 / g**2.");
  scope.def("one_loop_symanzik_hisq", gauge::one_loop_symanzik_hisq, "u0"_a, "flavours"_a,
            "For beta = 10 / g**2.");
}

void bind_observables(nb::module_& scope) {
  nb::class_<gauge::Plaquettes>(scope, "Plaquettes", "Means of Re Tr W / 3.")
      .def_ro("spatial", &gauge::Plaquettes::spatial)
      .def_ro("temporal", &gauge::Plaquettes::temporal)
      .def("__repr__", repr_of({"spatial", "temporal"}));
  nb::class_<gauge::Clover>(scope, "Clover", "What the clover leaves measure.")
      .def_ro("energy_density", &gauge::Clover::energy_density)
      .def_ro("topological_charge", &gauge::Clover::topological_charge)
      .def("__repr__", repr_of({"energy_density", "topological_charge"}));
  scope.def(
      "plaquette",
      [](const Links& links) {
        return measure<double>(links, [&](const auto&... on) { return gauge::plaquette(on...); });
      },
      "links"_a, "The mean of Re Tr W / 3 over all plaquettes.");
  scope.def(
      "plaquettes",
      [](const Links& links) {
        return measure<gauge::Plaquettes>(
            links, [&](const auto&... on) { return gauge::plaquettes(on...); });
      },
      "links"_a, "The same over the planes without time, and over those with it.");
  scope.def(
      "rectangle",
      [](const Links& links) {
        return measure<double>(links, [&](const auto&... on) { return gauge::rectangle(on...); });
      },
      "links"_a, "The mean of Re Tr W / 3 over the 2 x 1 loops.");
  scope.def(
      "link_trace",
      [](const Links& links) {
        return measure<double>(links, [&](const auto&... on) { return gauge::link_trace(on...); });
      },
      "links"_a, "The mean of Re Tr U / 3.");
  scope.def(
      "polyakov_loop",
      [](const Links& links, int axis) {
        return measure<std::complex<double>>(
            links, [&](const auto&... on) { return gauge::polyakov_loop(on..., axis); });
      },
      "links"_a, "axis"_a = 3, "The mean of Tr L / 3 over the lines that wind round an axis.");
  scope.def(
      "action_value",
      [](const Links& links, const Action& action, double beta) {
        return measure<double>(
            links, [&](const auto&... on) { return gauge::action_value(on..., action, beta); });
      },
      "links"_a, "action"_a, "beta"_a, "beta sum c (1 - Re Tr W / 3).");
  scope.def(
      "clover",
      [](const Links& links) {
        return measure<gauge::Clover>(links,
                                      [&](const auto&... on) { return gauge::clover(on...); });
      },
      "links"_a, "The energy density and the topological charge, from the clover leaves.");
  scope.def(
      "kinetic_energy",
      [](const Momenta& momenta) {
        return measure<double>(momenta,
                               [](const auto&... on) { return gauge::kinetic_energy(on...); });
      },
      "momenta"_a, "-sum Tr P**2 / 2.");
}

void bind_force(nb::module_& scope) {
  nb::class_<Force>(scope, "Force",
                    "The force of an action or of a path table, planned once for a lattice.")
      .def(
          "__init__",
          [](Force* self, const gauge::Lattice& lattice, const TableOrAction& action,
             const DType& dtype) {
            std::visit([&](const auto* paths) { create_on(self, lattice, dtype, *paths); }, action);
          },
          "lattice"_a, "action"_a, nb::kw_only(), "dtype"_a = "float64")
      .def(
          "update",
          [](const Force& self, const Momenta& momenta, const Links& links, double eb3,
             std::optional<int> mu) {
            on_own(self, [&]<class Real>(auto& own, const Exec& exec, Real /*zero*/) {
              const auto update = [&](auto... direction) {
                own.update(exec, in_precision<Real>("momenta", momenta),
                           in_precision<Real>("links", links), eb3, direction...);
              };
              mu ? update(*mu) : update();
            });
          },
          "momenta"_a, "links"_a, "eb3"_a, "mu"_a = nb::none(),
          "P <- TA(P - eb3 U sum c Q), for all links or those of one direction.");
  scope.def(
      "update_momenta",
      [](const Momenta& momenta, const Links& links, const TableOrAction& action, double eb3) {
        on_own(momenta, [&]<class Real>(auto& own, const Exec& exec, Real /*zero*/) {
          std::visit(
              [&](const auto* paths) {
                gauge::update_momenta(exec, own, in_precision<Real>("links", links), *paths, eb3);
              },
              action);
        });
      },
      "momenta"_a, "links"_a, "action"_a, "eb3"_a, "Plan a Force, and apply it once.");
}

void bind_hmc(nb::module_& scope) {
  using gauge::Trajectory;
  nb::class_<Trajectory>(scope, "Trajectory", "The outcome of one trajectory.")
      .def_ro("accepted", &Trajectory::accepted)
      .def_ro("delta_h", &Trajectory::delta_h)
      .def_ro("action", &Trajectory::action)
      .def("__repr__", repr_of({"accepted", "delta_h", "action"}));
  nb::class_<Hmc>(scope, "Hmc", R"(Hybrid Monte Carlo. `integrator` is "omelyan" or "leapfrog".)")
      .def(
          "__init__",
          [](Hmc* self, const gauge::Lattice& lattice, const Action& action, double beta,
             std::uint64_t seed, double length, int steps, const std::string& integrator,
             const DType& dtype) {
            create_on(self, lattice, dtype, action,
                      gauge::HmcOptions{beta, seed, length, steps,
                                        static_cast<gauge::Integrator>(chosen(
                                            "integrator", integrator, {"leapfrog", "omelyan"}))});
          },
          "lattice"_a, "action"_a, nb::kw_only(), "beta"_a, "seed"_a = 0, "length"_a = 1.0,
          "steps"_a = 20, "integrator"_a = "omelyan", "dtype"_a = "float64")
      .def(
          "trajectory",
          [](const Hmc& self, const Links& links, std::uint64_t number, const std::string& accept) {
            const auto rule =
                static_cast<gauge::Accept>(chosen("accept", accept, {"metropolis", "always"}));
            Trajectory result;
            on_own(self, [&]<class Real>(auto& own, const Exec& exec, Real /*zero*/) {
              result = own.trajectory(exec, in_precision<Real>("links", links), number, rule);
            });
            return result;
          },
          "links"_a, "number"_a, "accept"_a = "metropolis",
          R"(Make one trajectory. Each of a chain needs its own number. To thermalise, accept "always".)")
      .def(
          "integrate",
          [](const Hmc& self, const Links& links, const Momenta& momenta, double length) {
            on_own(self, [&]<class Real>(auto& own, const Exec& exec, Real /*zero*/) {
              own.integrate(exec, in_precision<Real>("links", links),
                            in_precision<Real>("momenta", momenta), length);
            });
          },
          "links"_a, "momenta"_a, "length"_a, "The molecular dynamics alone.");
}

}  // namespace

void bind_gauge_dynamics(nb::module_ scope) {
  bind_actions(scope);
  bind_observables(scope);
  bind_force(scope);
  bind_hmc(scope);
  scope.def(
      "hot_start",
      [](const Links& links, std::uint64_t seed) {
        on_own(links, [&](auto& own, const Exec& exec, auto /*zero*/) {
          gauge::hot_start(exec, own, seed);
        });
      },
      "links"_a, "seed"_a, "Draw every link from the Haar measure.");
  scope.def(
      "refresh_momenta",
      [](const Momenta& momenta, std::uint64_t seed, std::uint64_t trajectory) {
        on_own(momenta, [&](auto& own, const Exec& exec, auto /*zero*/) {
          gauge::refresh_momenta(exec, own, seed, trajectory);
        });
      },
      "momenta"_a, "seed"_a, "trajectory"_a, "Draw every momentum from its Gaussian.");
  scope.def(
      "update_links",
      [](const Links& links, const Momenta& momenta, double epsilon) {
        on_own(links, [&]<class Real>(auto& own, const Exec& exec, Real /*zero*/) {
          gauge::update_links(exec, own, in_precision<Real>("momenta", momenta), epsilon);
        });
      },
      "links"_a, "momenta"_a, "epsilon"_a, "U <- exp(epsilon P) U.");
}

}  // namespace lamina::bindings::python
