#pragma once

#include <limits>
#include <optional>

#include <lamina/fourier/plan.hpp>

#include "core/checks/arrays.hpp"
#include "fourier/modes/direct_modes.hpp"
#include "fourier/modes/separable_modes.hpp"

namespace lamina::fourier::detail {

/// One rank's part of the modes, by whichever method is cheaper.
template <class Real, class Space>
class ModeSums {
 public:
  ModeSums(const Space& exec, const ModeList& modes);

  Method method(Index particles) const {
    return particles >= separable_from_ ? Method::separable : Method::direct;
  }

  void sum(const Space& exec, const ModeTargets<Real>& targets, const ParticleData<Real>& particles,
           const Frame<Real>& frame) const;

  const DirectModes<Real, Space>& direct() const { return direct_; }

 private:
  DirectModes<Real, Space> direct_;
  std::optional<SeparableModes<Real, Space>> separable_;
  Index separable_from_ = std::numeric_limits<Index>::max();
};

/// Throws unless the extents of the particles' Views fit each other.
template <class Real>
void check_particles(const char* function, const ParticleData<Real>& particles) {
  const auto& extents = particles.positions.extent;
  if (particles.type_in_w) {
    require(extents[1] == 4, function, "positions.extent(1)", extents[1],
            "must be 4 when the type is in w; pass types with three columns");
  } else {
    require(extents[1] == 3 || extents[1] == 4, function, "positions.extent(1)", extents[1],
            "must be 3 or 4");
    require(particles.types.extent[0] == extents[0], function, "types.extent(0)",
            particles.types.extent[0], "must equal the number of positions, ", extents[0]);
  }
  require(extents[0] == 0 || particles.amplitudes.extent[0] > 0, function, "amplitudes.extent(0)",
          0, "every type needs an amplitude");
  check_array(function, "positions", particles.positions);
  check_array(function, "types", particles.types);
  check_array(function, "amplitudes", particles.amplitudes);
}

/// Fixed wave vectors are the same in any box, so they follow every change.
inline FollowedBox follow(const char* function, const ModeList& modes, const FollowedBox& box,
                          const Box& next) {
  return modes.box_bound ? box.followed(function, next) : FollowedBox(next);
}

inline Vector wave_vector(const ModeList& modes, const FollowedBox& box, Index mode) {
  return modes.box_bound ? box.wave_vector(modes.vectors[mode]) : modes.vectors[mode];
}

std::vector<Vector> wave_vectors(const ModeList& modes, const FollowedBox& box);

void add_to(SharedArguments& shared, const ModeList& modes);

}  // namespace lamina::fourier::detail
