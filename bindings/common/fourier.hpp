// The Fourier module's arguments from arrays.
#pragma once

#include <vector>

#include <lamina/fourier.hpp>

#include "common/arguments.hpp"

namespace lamina::bindings {

struct ParticleArrays {
  Array positions, types, amplitudes, weights{};
};

struct ForceArrays {
  Array forces, virial, particle_virials;
  bool accumulates = false;

  fourier::Write write() const {
    return accumulates ? fourier::Write::accumulate : fourier::Write::overwrite;
  }
};

/// Calls work(particles).
template <class Real, class Work>
void with_particles(Arguments& call, const ParticleArrays& arrays, const Work& work) {
  const auto positions = call.in<Real, 2>("positions", arrays.positions);
  if (arrays.weights.is_given()) {
    call.require(!arrays.types.is_given() && !arrays.amplitudes.is_given(), "weights", "given",
                 "take the place of types and amplitudes");
    return work(fourier::Particles(positions,
                                   fourier::Weights(call.in<Real, 1>("weights", arrays.weights))));
  }
  if (!arrays.types.is_given() && !arrays.amplitudes.is_given())
    return work(fourier::Particles(positions));
  const auto amplitudes = call.in<Real, 1>("amplitudes", arrays.amplitudes);
  if (!arrays.types.is_given()) return work(fourier::Particles(positions, amplitudes));
  // The kernels read the bits of a type, whether it is signed or not.
  Array types = arrays.types;
  if (types.type == Type::uint32) types.type = Type::int32;
  if (types.type == Type::uint64) types.type = Type::int64;
  call.with_type<std::int32_t, std::int64_t>("types", types, [&]<class T>(T /*zero*/) {
    work(fourier::Particles(positions, call.in<T, 1>("types", types), amplitudes));
  });
}

template <class Real>
fourier::ForceOutputs<Real, Exec> force_outputs(Arguments& call, const ForceArrays& arrays) {
  const auto forces = call.out<Real, 2>("forces", arrays.forces, arrays.accumulates);
  const auto with_virial = [&](const auto& virial) -> fourier::ForceOutputs<Real, Exec> {
    const Array& each = arrays.particle_virials;
    if (!each.is_given()) return {forces, virial};
    if (each.rank == 3)
      return {forces, virial, call.out<Real, 3>("particle_virials", each, arrays.accumulates)};
    return {forces, virial, call.out<Real, 2>("particle_virials", each, arrays.accumulates)};
  };
  if (!arrays.virial.is_given()) return with_virial(fourier::detail::Omitted{});
  return with_virial(call.out<Real, 2>("virial", arrays.virial, arrays.accumulates));
}

/// Calls work(vectors, phases) with Miller indices, or else with wave vectors.
template <class Work>
void with_modes(Arguments& call, const Array& vectors, bool are_miller, const Array& phases,
                const Work& work) {
  std::vector<double> angles;
  if (phases.is_given()) {
    call.with_type<float, double>("phases", phases, [&]<class T>(T /*zero*/) {
      angles = fourier::detail::rows_of(call.exec(), call.in<T, 1>("phases", phases)).values;
    });
  }
  const char* name = are_miller ? "miller" : "wave_vectors";
  const auto typed = [&]<class T>(T /*zero*/) { work(call.in<T, 2>(name, vectors), angles); };
  if (are_miller) return call.with_type<std::int32_t, std::int64_t>(name, vectors, typed);
  call.with_type<float, double>(name, vectors, typed);
}

}  // namespace lamina::bindings
