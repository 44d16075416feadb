#pragma once

#include <initializer_list>

#include <lamina/fourier/particles.hpp>

#include "core/checks/arrays.hpp"

namespace lamina::fourier::detail {

/// Throws unless the extents of the particles' Views fit each other.
template <class Real>
void check_particles(const char* function, const ParticleData<Real>& particles) {
  const auto& extents = particles.positions.extent;
  const Index amplitudes = particles.amplitudes.extent[0];
  if (particles.source == AmplitudeOf::type_in_w) {
    require(extents[1] == 4, function, "positions.extent(1)", extents[1],
            "must be 4 when the type is in w; pass types with three columns");
  } else {
    require(extents[1] == 3 || extents[1] == 4, function, "positions.extent(1)", extents[1],
            "must be 3 or 4");
    require(particles.source != AmplitudeOf::particle || amplitudes == extents[0], function,
            "weights.extent(0)", amplitudes, "must equal the number of positions, ", extents[0]);
    require(particles.source != AmplitudeOf::type || particles.types.extent[0] == extents[0],
            function, "types.extent(0)", particles.types.extent[0],
            "must equal the number of positions, ", extents[0]);
  }
  require(extents[0] == 0 || amplitudes > 0 || particles.source == AmplitudeOf::none, function,
          "amplitudes.extent(0)", 0, "every type needs an amplitude");
  check_array(function, "positions", particles.positions);
  check_array(function, "types", particles.types);
  check_array(function, "amplitudes", particles.amplitudes);
}

template <class Real>
void require_apart_from(const ParticleData<Real>& particles, const char* function,
                        std::initializer_list<Footprint> outputs) {
  require_apart(function, outputs,
                {{"positions", particles.positions},
                 {"types", particles.types},
                 {"amplitudes", particles.amplitudes}});
}

}  // namespace lamina::fourier::detail
