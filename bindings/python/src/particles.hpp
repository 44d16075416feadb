// The arguments that Plan and StructureFactor share.
#pragma once

#include "common/fourier.hpp"
#include "python/src/call.hpp"

namespace lamina::bindings::python {

#define LAMINA_PARTICLE_KEYWORDS \
  "weights"_a = nb::none(), "types"_a = nb::none(), "amplitudes"_a = nb::none()

struct ParticleObjects {
  const ArrayLike &positions, &weights, &types, &amplitudes;

  ParticleArrays arrays(Call& call, Type real) const {
    if (!types.is_none() && amplitudes.is_none())
      throw nb::type_error("lamina.fourier: with types, give the amplitudes of the types too");
    ParticleArrays found{call.input("positions", positions, real), call.input(types),
                         call.input("amplitudes", amplitudes, real),
                         call.input("weights", weights, real)};
    if (facts_of(found.types.type).bytes < 4 || facts_of(found.types.type).name[0] == 'f')
      found.types = call.input("types", types, Type::int32);
    return found;
  }
};

struct ModeArrays {
  ModeArrays(Call& call, const ArrayLike& miller, const ArrayLike& wave_vectors)
      : are_miller(!miller.is_none()) {
    if (are_miller != wave_vectors.is_none())
      throw nb::type_error("lamina.fourier: give either miller or wave_vectors");
    vectors = are_miller ? call.input("miller", miller, Type::int64)
                         : call.input("wave_vectors", wave_vectors, Type::float64);
    if (vectors.rank != 1) return;
    // One triple, or an empty list.
    vectors = {vectors.data,
               vectors.type,
               2,
               {vectors.extent[0] == 0 ? 0 : 1, vectors.extent[0] == 0 ? 3 : vectors.extent[0]},
               {0, vectors.stride[0]},
               vectors.is_on_device};
  }

  bool are_miller;
  Array vectors;
};

inline NumPyArray rows_of(const std::vector<fourier::Vector>& vectors) {
  return to_numpy(vectors.data(), Type::float64, {std::ssize(vectors), 3});
}

}  // namespace lamina::bindings::python
