#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>

#include "python/src/biased_step.hpp"
#include "python/src/particles.hpp"

namespace lamina::bindings::python {

namespace {

using Plan = Distributed<fourier::Plan>;
using Potential = std::variant<fourier::HarmonicUmbrella*, fourier::Metadynamics<>*>;
LAMINA_NAMED_OBJECT(Wanted, "lamina._types.Wanted");

void create_plan(Plan* self, const fourier::Box& box, const ArrayLike& miller,
                 const ArrayLike& wave_vectors, const ArrayLike& phases,
                 const std::string& normalization, const DType& dtype, const Comm& comm) {
  const Communicator ranks = communicator_of(comm);
  Call call("lamina.fourier.Plan", ranks);
  const ModeArrays modes(call, miller, wave_vectors);
  const Array angles = call.input("phases", phases, Type::float64);
  const auto factor = static_cast<fourier::Normalization>(
      chosen("normalization", normalization, {"per_particle", "per_volume", "none"}));
  with_real(precision_of(dtype), [&]<class Real>(Real /*zero*/) {
    call.run([&](Arguments& a) {
      with_modes(a, modes.vectors, modes.are_miller, angles,
                 [&](const auto& vectors, const auto& radians) {
                   new (self) Plan(
                       fourier::Plan<Real>(a.exec(), box, vectors, radians, factor, ranks), ranks);
                 });
    });
  });
}

/// Runs work(arguments, plan, Real{}, particles).
template <class Work>
void run_on_particles(Call& call, const Plan& self, const ParticleArrays& arrays,
                      const Work& work) {
  call.run([&](Arguments& a) {
    self.visit([&]<class Real>(fourier::Plan<Real>& plan, Real zero) {
      with_particles<Real>(a, arrays,
                           [&](const auto& particles) { work(a, plan, zero, particles); });
    });
  });
}

Index size_of(const Plan& self) {
  return self.get([](const auto& plan) { return plan.size(); });
}

struct ForceResults {
  ForceResults(Call& call, Type real, Index count, const AnyArray& out, const Wanted& total,
               const Wanted& each, bool accumulate)
      : forces(call.result("out", out, real, {count, 3})),
        virial(call.result_if("virial", total, real, {3, 3})),
        particle_virials(call.result_if("particle_virials", each, real, {count, 3, 3})),
        arrays{forces.array, virial.array, particle_virials.array, accumulate} {
    if (accumulate && (out.is_none() || total.is(Py_True) || each.is(Py_True)))
      throw nb::type_error("lamina.fourier: to accumulate, pass the arrays to add to");
  }

  /// The forces alone, unless a virial was asked for.
  AnyArray give(Call& call) const {
    if (!virial.array.is_given() && !particle_virials.array.is_given()) return call.give(forces);
    return python_helper("_types", "Forces")(call.give(forces), call.give(virial),
                                             call.give(particle_virials));
  }

  Result forces, virial, particle_virials;
  ForceArrays arrays;
};

AnyArray modes(const Plan& self, const ArrayLike& positions, const ArrayLike& weights,
               const ArrayLike& types, const ArrayLike& amplitudes, const AnyArray& out) {
  Call call("lamina.fourier.Plan.modes", self.ranks);
  const auto arrays =
      ParticleObjects{positions, weights, types, amplitudes}.arrays(call, self.real());
  const Result rho = call.result("out", out, complex_of(self.real()), {size_of(self)});
  run_on_particles(call, self, arrays,
                   [&]<class Real>(Arguments& a, auto& plan, Real /*zero*/, const auto& particles) {
                     plan.modes(a.exec(), a.out<Kokkos::complex<Real>, 1>("out", rho.array),
                                particles);
                   });
  return call.give(rho);
}

AnyArray order_parameter(const Plan& self, const ArrayLike& positions, const ArrayLike& weights,
                         const ArrayLike& types, const ArrayLike& amplitudes, const AnyArray& out) {
  Call call("lamina.fourier.Plan.order_parameter", self.ranks);
  const auto arrays =
      ParticleObjects{positions, weights, types, amplitudes}.arrays(call, self.real());
  const Result s = call.result("out", out, self.real(), {});
  run_on_particles(call, self, arrays,
                   [&]<class Real>(Arguments& a, auto& plan, Real /*zero*/, const auto& particles) {
                     plan.order_parameter(a.exec(), a.out<Real, 0>("out", s.array), particles);
                   });
  return call.give(s);
}

AnyArray forces(const Plan& self, const ArrayLike& positions, const ArrayLike& bias,
                const ArrayLike& weights, const ArrayLike& types, const ArrayLike& amplitudes,
                const AnyArray& out, const Wanted& virial, const Wanted& particle_virials,
                bool accumulate) {
  Call call("lamina.fourier.Plan.forces", self.ranks);
  const auto arrays =
      ParticleObjects{positions, weights, types, amplitudes}.arrays(call, self.real());
  const bool is_on_device =
      !PyFloat_Check(bias.ptr()) && !PyLong_Check(bias.ptr()) && call.input(bias).is_on_device;
  const Array on_device = is_on_device ? call.input("bias", bias, self.real()) : Array{};
  const double number = is_on_device ? 0 : static_cast<double>(nb::float_(bias));
  const ForceResults results(call, self.real(), arrays.positions.extent[0], out, virial,
                             particle_virials, accumulate);
  run_on_particles(call, self, arrays,
                   [&]<class Real>(Arguments& a, auto& plan, Real /*zero*/, const auto& particles) {
                     using Bias = fourier::Bias<Real, Exec>;
                     plan.forces(
                         a.exec(), force_outputs<Real>(a, results.arrays), particles,
                         is_on_device ? Bias(a.in<Real, 0>("bias", on_device)) : Bias(number),
                         results.arrays.write());
                   });
  return results.give(call);
}

AnyArray mode_forces(const Plan& self, const ArrayLike& positions, const ArrayLike& derivatives,
                     const ArrayLike& weights, const ArrayLike& types, const ArrayLike& amplitudes,
                     const AnyArray& out, const Wanted& virial, const Wanted& particle_virials,
                     bool accumulate) {
  Call call("lamina.fourier.Plan.mode_forces", self.ranks);
  const auto arrays =
      ParticleObjects{positions, weights, types, amplitudes}.arrays(call, self.real());
  const Array slopes = call.input("derivatives", derivatives, complex_of(self.real()));
  const ForceResults results(call, self.real(), arrays.positions.extent[0], out, virial,
                             particle_virials, accumulate);
  run_on_particles(call, self, arrays,
                   [&]<class Real>(Arguments& a, auto& plan, Real /*zero*/, const auto& particles) {
                     plan.mode_forces(a.exec(), force_outputs<Real>(a, results.arrays), particles,
                                      a.in<Kokkos::complex<Real>, 1>("derivatives", slopes),
                                      results.arrays.write());
                   });
  return results.give(call);
}

BiasedStep biased_step(const Plan& self, const ArrayLike& positions, const Potential& potential,
                       const ArrayLike& weights, const ArrayLike& types,
                       const ArrayLike& amplitudes, const AnyArray& out, const Wanted& virial,
                       const Wanted& particle_virials, bool accumulate) {
  Call call("lamina.fourier.Plan.biased_step", self.ranks);
  const auto arrays =
      ParticleObjects{positions, weights, types, amplitudes}.arrays(call, self.real());
  const ForceResults results(call, self.real(), arrays.positions.extent[0], out, virial,
                             particle_virials, accumulate);
  const StepScalars scalars(self.real());
  run_on_particles(call, self, arrays,
                   [&]<class Real>(Arguments& a, auto& plan, Real /*zero*/, const auto& particles) {
                     std::visit(
                         [&](auto* bias) {
                           plan.biased_step(a.exec(), force_outputs<Real>(a, results.arrays),
                                            scalars.view<Real>(0), scalars.view<Real>(1), particles,
                                            *bias, results.arrays.write());
                         },
                         potential);
                   });
  return {call.give(results.forces), call.give(results.virial), call.give(results.particle_virials),
          scalars};
}

std::tuple<AnyArray, AnyArray> squared_modes(const ArrayLike& rho, double weight,
                                             const AnyArray& out) {
  Call call("lamina.fourier.squared_modes");
  const Type real = call.input(rho).type == Type::complex64 ? Type::float32 : Type::float64;
  const Array given = call.input("rho", rho, complex_of(real));
  const Result energy = call.result("energy", nb::none(), real, {});
  const Result derivatives = call.result("out", out, complex_of(real), {given.extent[0]});
  with_real(real, [&]<class Real>(Real /*zero*/) {
    using Complex = Kokkos::complex<Real>;
    call.run([&](Arguments& a) {
      fourier::squared_modes(a.exec(), a.out<Real, 0>("energy", energy.array),
                             a.out<Complex, 1>("out", derivatives.array),
                             a.in<Complex, 1>("rho", given), weight);
    });
  });
  return {call.give(energy), call.give(derivatives)};
}

template <class Change>
void change_box(const Plan& self, const Change& change) {
  run("lamina.fourier.Plan", [&](const Exec& /*exec*/) { self.get(change); });
}

}  // namespace

#define LAMINA_FORCE_KEYWORDS                                                        \
  nb::kw_only(), LAMINA_PARTICLE_KEYWORDS, "out"_a = nb::none(), "virial"_a = false, \
                                           "particle_virials"_a = false, "accumulate"_a = false

void bind_fourier(nb::module_ scope) {
  nb::class_<BiasedStep>(scope, "BiasedStep",
                         "The forces and virials as in Forces, with s and the energy of the bias.")
      .def_ro("forces", &BiasedStep::forces)
      .def_ro("virial", &BiasedStep::virial)
      .def_ro("particle_virials", &BiasedStep::particle_virials)
      .def_prop_ro(
          "s", [](const BiasedStep& self) { return self.scalars.read(0); },
          "The order parameter. Reading it waits for the GPU.")
      .def_prop_ro(
          "energy", [](const BiasedStep& self) { return self.scalars.read(1); },
          "Reading it waits for the GPU.");

  nb::class_<Plan>(scope, "Plan", R"(A list of modes, ready for a loop.

Give K triples as `miller`, which follow the box, or as fixed `wave_vectors`. `normalization`
is "per_particle", "per_volume" or "none". Calls take N x 3 positions, whose amplitudes are
their `weights`, or the `amplitudes` of their `types`, or else 1. Types count from 0, and one with
no amplitude gives NaN.)")
      .def("__init__", create_plan, "box"_a, nb::kw_only(), "miller"_a = nb::none(),
           "wave_vectors"_a = nb::none(), "phases"_a = nb::none(),
           "normalization"_a = "per_particle", "dtype"_a = "float64", "comm"_a = nb::none())
      .def("modes", modes, "positions"_a, nb::kw_only(), LAMINA_PARTICLE_KEYWORDS,
           "out"_a = nb::none(), "rho_k = sum_j a_j exp(i (q_k . r_j + phase_k)).")
      .def("order_parameter", order_parameter, "positions"_a, nb::kw_only(),
           LAMINA_PARTICLE_KEYWORDS, "out"_a = nb::none(),
           "s = c sum_k Re rho_k: a float, or for positions on a GPU an array of no axes.")
      .def("forces", forces, "positions"_a, "bias"_a = 1.0, LAMINA_FORCE_KEYWORDS,
           "F_j = -bias ds/dr_j. If `virial` or `particle_virials` is True or an array, the result "
           "is a Forces.")
      .def("mode_forces", mode_forces, "positions"_a, "derivatives"_a, LAMINA_FORCE_KEYWORDS,
           "The same for any U(rho), from dU/dRe(rho_k) + i dU/dIm(rho_k).")
      .def("biased_step", biased_step, "positions"_a, "potential"_a, LAMINA_FORCE_KEYWORDS,
           "Measure s, and find the energy and the forces of an umbrella or of metadynamics.")
      .def(
          "follow_box",
          [](const Plan& self, const fourier::Box& box) {
            change_box(self, [&](auto& plan) { plan.follow_box(box); });
          },
          "box"_a,
          "Take the next box of a running simulation. The waves carry on through a small strain or "
          "a flip.")
      .def(
          "set_box",
          [](const Plan& self, const fourier::Box& box) {
            change_box(self, [&](auto& plan) { plan.set_box(box); });
          },
          "box"_a, "Take any box, in whose cell the Miller indices count from now on.")
      .def(
          "box_state",
          [](const Plan& self) {
            return self.get([](const auto& plan) { return plan.box_state(); });
          },
          "The box and its flips so far, for a restart.")
      .def(
          "restore_box",
          [](const Plan& self, const fourier::BoxState& state) {
            change_box(self, [&](auto& plan) { plan.restore_box(state); });
          },
          "state"_a, "Go on from what box_state gave.")
      .def_prop_ro(
          "box",
          [](const Plan& self) { return self.get([](const auto& plan) { return plan.box(); }); })
      .def_prop_ro(
          "wave_vectors",
          [](const Plan& self) {
            return rows_of(self.get([](const auto& plan) { return plan.wave_vectors(); }));
          },
          "K x 3, in the present box.")
      .def_prop_ro("dtype", [](const Plan& self) -> DType { return dtype_of(self.real()); })
      .def("__len__", size_of);

  scope.def("squared_modes", squared_modes, "rho"_a, "weight"_a = 1.0, nb::kw_only(),
            "out"_a = nb::none(),
            "U = weight sum |rho|**2, and its derivatives for Plan.mode_forces.");
}

}  // namespace lamina::bindings::python
