#pragma once

#include <lamina/fourier/forces.hpp>

#include "fourier/particles/checks.hpp"

namespace lamina::fourier::detail {

template <class Real>
bool overlaps_outputs(const Footprint& input, const ForceData<Real>& outputs) {
  return overlap(input, {"", outputs.forces}) || overlap(input, {"", outputs.virial}) ||
         overlap(input, {"", outputs.full_virials}) || overlap(input, {"", outputs.upper_virials});
}

/// `s` and `energy` are empty where the call has none.
template <class Real>
void check_outputs(const char* function, const ForceData<Real>& outputs,
                   const ParticleData<Real>& particles, const Footprint& s,
                   const Footprint& energy) {
  check_particles(function, particles);
  const Index count = particles.positions.extent[0];
  const auto& forces = outputs.forces.extent;
  require(forces[0] == count && (forces[1] == 3 || forces[1] == 4), function, "forces.extents",
          forces, "must be (", count, ", 3) or (", count, ", 4)");
  const auto& virial = outputs.virial.extent;
  require(!outputs.has_virial || (virial[0] == 3 && virial[1] == 3), function, "virial.extents",
          virial, "must be (3, 3)");
  const auto check_each = [&](bool holds, const auto& extents) {
    require(holds, function, "particle_virials.extents", extents, "must be (", count,
            ", 3, 3) or (", count, ", 6)");
  };
  const auto& full = outputs.full_virials.extent;
  const auto& upper = outputs.upper_virials.extent;
  check_each(!outputs.has_full_virials || (full[0] == count && full[1] == 3 && full[2] == 3), full);
  check_each(!outputs.has_upper_virials || (upper[0] == count && upper[1] == 6), upper);
  check_array(function, "forces", outputs.forces);
  check_array(function, "virial", outputs.virial);
  check_array(function, "particle_virials", outputs.full_virials);
  check_array(function, "particle_virials", outputs.upper_virials);
  require_apart_from(particles, function,
                     {{"forces", outputs.forces},
                      {"virial", outputs.virial},
                      {"particle_virials", outputs.full_virials},
                      {"particle_virials", outputs.upper_virials},
                      s,
                      energy});
}

}  // namespace lamina::fourier::detail
