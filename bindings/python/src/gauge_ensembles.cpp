// The heat bath, smearing, the flow, and what is measured on an ensemble.
#include <nanobind/stl/variant.h>

#include "python/src/gauge.hpp"

namespace lamina::bindings::python {

namespace {

using Flow = Distributed<gauge::Flow>;
using Smearer = Distributed<gauge::Smearer>;
using gauge::Action;

void bind_heat_bath(nb::module_& scope) {
  scope.def(
      "heat_bath",
      [](const Links& links, double beta, std::uint64_t seed, std::uint64_t sweep) {
        on_own(links, [&](auto& own, const Exec& exec, auto /*zero*/) {
          gauge::heat_bath(exec, own, beta, seed, sweep);
        });
      },
      "links"_a, "beta"_a, "seed"_a, "sweep"_a,
      "Draw each link anew, for the Wilson action. Each sweep of a chain needs its own number.");
  scope.def(
      "overrelaxation",
      [](const Links& links, int sweeps) {
        on_own(links, [&](auto& own, const Exec& exec, auto /*zero*/) {
          gauge::overrelaxation(exec, own, sweeps);
        });
      },
      "links"_a, "sweeps"_a = 1, "Reflect each link so that the Wilson action stays the same.");
}

Links smeared_links(const Links& links, const gauge::Smearing& smearing, int steps) {
  std::optional<Links> smeared;
  on_own(links, [&](const auto& own, const Exec& exec, auto /*zero*/) {
    smeared.emplace(gauge::smear(exec, own, smearing, steps), links.ranks);
  });
  return std::move(*smeared);
}

void bind_smearing(nb::module_& scope) {
  using Alphas = std::vector<double>;
  nb::class_<gauge::Stout>(scope, "Stout", "For a Smearer; see stout().")
      .def(nb::init<double, bool>(), "rho"_a, "spatial"_a = false);
  nb::class_<gauge::Ape>(scope, "Ape", "For a Smearer; see ape().")
      .def(nb::init<double, bool>(), "alpha"_a, "spatial"_a = false);
  nb::class_<gauge::Hyp>(scope, "Hyp", "For a Smearer; see hyp().")
      .def(nb::init<Alphas, bool>(), "alphas"_a = Alphas{}, "spatial"_a = false);
  nb::class_<Smearer>(scope, "Smearer", "Keeps the scratch of one kind of smearing, for loops.")
      .def(
          "__init__",
          [](Smearer* self, const gauge::Lattice& lattice, const gauge::Smearing& smearing,
             const DType& dtype) { create_on(self, lattice, dtype, smearing); },
          "lattice"_a, "smearing"_a, nb::kw_only(), "dtype"_a = "float64")
      .def(
          "apply",
          [](const Smearer& self, const Links& smeared, const Links& links, int steps) {
            on_own(self, [&]<class Real>(auto& own, const Exec& exec, Real /*zero*/) {
              own.apply(exec, in_precision<Real>("smeared", smeared),
                        in_precision<Real>("links", links), steps);
            });
          },
          "smeared"_a, "links"_a, "steps"_a = 1,
          "Write the smeared links to `smeared`, which may be `links`.");
  scope.def("smear", smeared_links, "links"_a, "smearing"_a, "steps"_a = 1, "Return new links.");
  scope.def(
      "stout",
      [](const Links& links, double rho, int steps, bool spatial) {
        return smeared_links(links, gauge::Stout{rho, spatial}, steps);
      },
      "links"_a, "rho"_a, "steps"_a = 1, nb::kw_only(), "spatial"_a = false,
      "Return stout-smeared links. With `spatial`, time takes no part.");
  scope.def(
      "ape",
      [](const Links& links, double alpha, int steps, bool spatial) {
        return smeared_links(links, gauge::Ape{alpha, spatial}, steps);
      },
      "links"_a, "alpha"_a, "steps"_a = 1, nb::kw_only(), "spatial"_a = false,
      "Return the SU(3) matrices nearest to (1 - alpha) U + alpha (the mean staple).");
  scope.def(
      "hyp",
      [](const Links& links, const Alphas& alphas, int steps, bool spatial) {
        return smeared_links(links, gauge::Hyp{alphas, spatial}, steps);
      },
      "links"_a, "alphas"_a = Alphas{}, "steps"_a = 1, nb::kw_only(), "spatial"_a = false,
      "Return HYP-smeared links. The alphas default to (0.75, 0.6, 0.3), or (0.6, 0.3) in space.");
}

void bind_measurements(nb::module_& scope) {
  using gauge::CloverParts;
  nb::class_<CloverParts>(
      scope, "CloverParts",
      "The energy density from the planes without time and with it, and the charge.")
      .def_ro("spatial_energy", &CloverParts::spatial_energy)
      .def_ro("temporal_energy", &CloverParts::temporal_energy)
      .def_ro("topological_charge", &CloverParts::topological_charge)
      .def_prop_ro("energy_density", &CloverParts::energy_density)
      .def("__repr__", repr_of({"spatial_energy", "temporal_energy", "topological_charge"}));
  scope.def(
      "clover_parts",
      [](const Links& links) {
        return measure<CloverParts>(links,
                                    [](const auto&... on) { return gauge::clover_parts(on...); });
      },
      "links"_a, "As clover(), with the energy density in its two parts.");
  scope.def(
      "clover_slices",
      [](const Links& links) {
        return measure<std::vector<CloverParts>>(
            links, [](const auto&... on) { return gauge::clover_slices(on...); });
      },
      "links"_a, "For each time slice, the mean energy density and the sum of the charge.");
  scope.def(
      "wilson_loops",
      [](const Links& links, int largest_r, int largest_t) {
        const auto loops = measure<gauge::WilsonLoops>(links, [&](const auto&... on) {
          return gauge::wilson_loops(on..., largest_r, largest_t);
        });
        return to_numpy(loops.values.data(), Type::float64, {largest_r, largest_t});
      },
      "links"_a, "largest_r"_a, "largest_t"_a,
      "W(r, t) at [r - 1, t - 1], with the side r along an axis of space.");
}

void bind_flow(nb::module_& scope) {
  using gauge::FlowRecord;
  nb::class_<FlowRecord>(scope, "FlowRecord", "E and Q at a flow time.")
      .def_ro("time", &FlowRecord::time)
      .def_ro("clover", &FlowRecord::clover)
      .def("__repr__", repr_of({"time", "clover"}));
  nb::class_<Flow>(scope, "Flow", "The gradient flow of an action.")
      .def(
          "__init__",
          [](Flow* self, const gauge::Lattice& lattice, const Action& action, const DType& dtype) {
            create_on(self, lattice, dtype, action);
          },
          "lattice"_a, "action"_a.sig("wilson()") = gauge::wilson(), nb::kw_only(),
          "dtype"_a = "float64")
      .def(
          "step",
          [](const Flow& self, const Links& links, double epsilon, int steps) {
            on_own(self, [&]<class Real>(auto& own, const Exec& exec, Real /*zero*/) {
              own.step(exec, in_precision<Real>("links", links), epsilon, steps);
            });
          },
          "links"_a, "epsilon"_a, "steps"_a = 1,
          "Advance the flow time by steps * epsilon, in place.")
      .def(
          "advance",
          [](const Flow& self, const Links& links, double time, double tolerance, double interval) {
            std::vector<FlowRecord> records;
            on_own(self, [&]<class Real>(auto& own, const Exec& exec, Real /*zero*/) {
              records = own.advance(exec, in_precision<Real>("links", links), time,
                                    {tolerance, interval});
            });
            return records;
          },
          "links"_a, "time"_a, nb::kw_only(), "tolerance"_a = gauge::FlowOptions().tolerance,
          "interval"_a = 0.0,
          "Flow in place, in steps chosen for the tolerance. Return E and Q after each interval, "
          "or each step.");
}

void bind_analysis(nb::module_& scope) {
  using gauge::Estimate;
  nb::class_<Estimate>(scope, "Estimate",
                       "A value, with an error that includes the autocorrelation time tau.")
      .def_ro("value", &Estimate::value)
      .def_ro("error", &Estimate::error)
      .def_ro("tau", &Estimate::tau)
      .def_ro("is_reliable", &Estimate::is_reliable, "Whether the chain is over 50 tau long.")
      .def("__repr__", repr_of({"value", "error", "tau", "is_reliable"}));
  nb::class_<gauge::FlowScales>(scope, "FlowScales",
                                "In lattice units. None if the flow is too short.")
      .def_ro("t0", &gauge::FlowScales::t0)
      .def_ro("w0", &gauge::FlowScales::w0)
      .def("__repr__", repr_of({"t0", "w0"}));
  scope.def(
      "estimate",
      [](const std::vector<double>& measurements) { return gauge::estimate(measurements); },
      "measurements"_a, "The mean of a chain's measurements, in their order.");
  scope.def(
      "flow_scales", gauge::flow_scales, "flows"_a,
      "t0 and w0, from what Flow.advance gave for each configuration, with one time and interval.");
}

}  // namespace

void bind_gauge_ensembles(nb::module_ scope) {
  bind_heat_bath(scope);
  bind_smearing(scope);
  bind_measurements(scope);
  bind_flow(scope);
  bind_analysis(scope);
}

}  // namespace lamina::bindings::python
