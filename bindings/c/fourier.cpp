#include "common/fourier.hpp"

#include "c/potential.hpp"

using namespace lamina;
using namespace lamina::bindings;
using namespace lamina::bindings::c;

struct lamina_plan : Object, InEitherPrecision<fourier::Plan> {
  using InEitherPrecision::InEitherPrecision;
};

namespace {

/// Lamina's cell has the vectors as its columns.
fourier::Box box_of(const lamina_box& box) {
  fourier::Matrix cell{};
  for (int i = 0; i < 9; ++i) cell[i % 3][i / 3] = box.vectors[i / 3][i % 3];
  return fourier::Box::from_cell(cell, std::to_array(box.origin));
}

ForceArrays arrays_of(Call& call, const lamina_force_outputs* given) {
  const auto& outputs = call.required("outputs", given);
  return {call.array(outputs.forces), call.array(outputs.virial),
          call.array(outputs.particle_virials), outputs.accumulate != 0};
}

lamina_status create_plan(const char* function, lamina_context* context, lamina_plan** plan,
                          lamina_type real, const lamina_box* box, const lamina_array& vectors,
                          bool are_miller, const lamina_array& phases,
                          lamina_normalization normalization) {
  return run(function, context, [&](Call& call) {
    auto& made = call.emptied("plan", plan);
    const fourier::Box cell = call.alone([&] { return box_of(call.required("box", box)); });
    const auto factor = static_cast<unsigned>(normalization);
    call.require(factor <= LAMINA_UNNORMALIZED, "normalization", factor, "is none of the three");
    call.with_real(real, [&]<class Real>(Real /*zero*/) {
      with_modes(call, call.array(vectors), are_miller, call.array(phases),
                 [&](const auto& modes, const auto& angles) {
                   made = new lamina_plan(fourier::Plan<Real>(
                       call.exec(), cell, modes, angles,
                       static_cast<fourier::Normalization>(factor), call.ranks()));
                 });
    });
  });
}

/// Calls work(call, plan, Real{}, particles).
template <class Work>
lamina_status on_particles(const char* function, lamina_context* context, lamina_plan* handle,
                           const lamina_particles* given, const Work& work) {
  return run(function, context, [&](Call& call) {
    const auto& p = call.required("particles", given);
    const ParticleArrays arrays{call.array(p.positions), call.array(p.types),
                                call.array(p.amplitudes)};
    call.required("plan", handle).visit([&]<class Real>(fourier::Plan<Real>& plan, Real zero) {
      with_particles<Real>(call, arrays,
                           [&](const auto& particles) { work(call, plan, zero, particles); });
    });
  });
}

template <class Work>
lamina_status on_plan(const char* function, const lamina_plan* handle, const Work& work) {
  return guarded([&] {
    required(function, "plan", handle).visit([&](auto& plan, auto /*zero*/) {
      work(plan, function);
    });
  });
}

}  // namespace

lamina_status lamina_plan_from_miller(lamina_context* context, lamina_plan** plan, lamina_type real,
                                      const lamina_box* box, lamina_array miller,
                                      lamina_array phases, lamina_normalization normalization) {
  return create_plan(__func__, context, plan, real, box, miller, true, phases, normalization);
}

lamina_status lamina_plan_from_wave_vectors(lamina_context* context, lamina_plan** plan,
                                            lamina_type real, const lamina_box* box,
                                            lamina_array wave_vectors, lamina_array phases,
                                            lamina_normalization normalization) {
  return create_plan(__func__, context, plan, real, box, wave_vectors, false, phases,
                     normalization);
}

lamina_status lamina_plan_follow_box(lamina_plan* plan, const lamina_box* box) {
  return on_plan(__func__, plan, [&](auto& own, const char* function) {
    own.follow_box(box_of(required(function, "box", box)));
  });
}

lamina_status lamina_plan_set_box(lamina_plan* plan, const lamina_box* box) {
  return on_plan(__func__, plan, [&](auto& own, const char* function) {
    own.set_box(box_of(required(function, "box", box)));
  });
}

lamina_status lamina_plan_box_state(const lamina_plan* plan, lamina_box_state* state) {
  return on_plan(__func__, plan, [&](auto& own, const char* function) {
    lamina_box_state& out = required(function, "state", state);
    const fourier::BoxState found = own.box_state();
    for (int i = 0; i < 9; ++i) {
      out.box.vectors[i / 3][i % 3] = found.cell[i % 3][i / 3];
      out.box.origin[i % 3] = found.origin[i % 3];
      out.flips[i / 3][i % 3] = found.flips[i / 3][i % 3];
    }
  });
}

lamina_status lamina_plan_restore_box(lamina_plan* plan, const lamina_box_state* state) {
  return on_plan(__func__, plan, [&](auto& own, const char* function) {
    const auto& [box, flips] = required(function, "state", state);
    own.restore_box({box_of(box).cell(),
                     std::to_array(box.origin),
                     {std::to_array(flips[0]), std::to_array(flips[1]), std::to_array(flips[2])}});
  });
}

lamina_status lamina_plan_modes(lamina_context* context, lamina_plan* plan, lamina_array rho,
                                const lamina_particles* particles) {
  return on_particles(
      __func__, context, plan, particles,
      [&]<class Real>(Call& call, auto& own, Real /*zero*/, const auto& input) {
        own.modes(call.exec(), call.out<Kokkos::complex<Real>, 1>("rho", call.array(rho)), input);
      });
}

lamina_status lamina_plan_order_parameter(lamina_context* context, lamina_plan* plan,
                                          lamina_array s, const lamina_particles* particles) {
  return on_particles(__func__, context, plan, particles,
                      [&]<class Real>(Call& call, auto& own, Real /*zero*/, const auto& input) {
                        own.order_parameter(call.exec(), call.out<Real, 0>("s", call.array(s)),
                                            input);
                      });
}

lamina_status lamina_plan_forces(lamina_context* context, lamina_plan* plan,
                                 const lamina_force_outputs* outputs,
                                 const lamina_particles* particles, lamina_array bias) {
  return on_particles(__func__, context, plan, particles,
                      [&]<class Real>(Call& call, auto& own, Real /*zero*/, const auto& input) {
                        const ForceArrays arrays = arrays_of(call, outputs);
                        const Array slope = call.array(bias);
                        const auto apply = [&](const auto& b) {
                          own.forces(call.exec(), force_outputs<Real>(call, arrays), input, b,
                                     arrays.write());
                        };
                        if (slope.is_on_device) return apply(call.in<Real, 0>("bias", slope));
                        call.with_type<float, double>("bias", slope, [&]<class T>(T /*zero*/) {
                          apply(static_cast<double>(call.read<T>("bias", slope, 0)[0]));
                        });
                      });
}

lamina_status lamina_plan_mode_forces(lamina_context* context, lamina_plan* plan,
                                      const lamina_force_outputs* outputs,
                                      const lamina_particles* particles, lamina_array derivatives) {
  return on_particles(
      __func__, context, plan, particles,
      [&]<class Real>(Call& call, auto& own, Real /*zero*/, const auto& input) {
        const ForceArrays arrays = arrays_of(call, outputs);
        own.mode_forces(call.exec(), force_outputs<Real>(call, arrays), input,
                        call.in<Kokkos::complex<Real>, 1>("derivatives", call.array(derivatives)),
                        arrays.write());
      });
}

lamina_status lamina_plan_biased_step(lamina_context* context, lamina_plan* plan,
                                      const lamina_force_outputs* outputs, lamina_array s,
                                      lamina_array energy, const lamina_particles* particles,
                                      lamina_potential* potential) {
  return on_particles(__func__, context, plan, particles,
                      [&]<class Real>(Call& call, auto& own, Real /*zero*/, const auto& input) {
                        const ForceArrays arrays = arrays_of(call, outputs);
                        const auto forces = force_outputs<Real>(call, arrays);
                        const auto value = call.out<Real, 0>("s", call.array(s));
                        const auto step = [&](auto& bias) {
                          if (energy.type == LAMINA_NONE)
                            return own.biased_step(call.exec(), forces, value, input, bias,
                                                   arrays.write());
                          own.biased_step(call.exec(), forces, value,
                                          call.out<Real, 0>("energy", call.array(energy)), input,
                                          bias, arrays.write());
                        };
                        std::visit(step, call.required("potential", potential).potential);
                      });
}
