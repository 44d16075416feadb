#pragma once

#include <optional>

#include "fourier/grid/grid.hpp"
#include "fourier/modes/direct_modes.hpp"
#include "fourier/modes/separable_modes.hpp"

namespace lamina::fourier::detail {

/// One rank's part of the modes, by whichever method is cheapest.
template <class Real, class Space>
class ModeSums {
 public:
  ModeSums(Arena<Space>& arena, const ModeList& modes, const DistinctWaves<Real, Space>& waves,
           const PlanOptions& options, const typename Grid<Real, Space>::Memory& memory);

  Method method(Index particles) const;

  /// Allocates what a sum over this many particles, or fewer, still lacks.
  void prepare(const Space& exec, Index particles);

  void sum(const Space& exec, const ModeTargets<Real>& targets, const ParticleData<Real>& particles,
           const ListedWaves<Real>& listed);

 private:
  /// In nanoseconds, and infinite for a method that the plan lacks.
  double cost(Method method, Index particles) const;
  /// Whether the separable method would win anywhere with this many tiles.
  bool is_worth(double tiles) const;

  PlanOptions options_;
  DistinctWaves<Real, Space> waves_;
  DirectModes<Real, Space> direct_;
  std::optional<Grid<Real, Space>> grid_;
  std::optional<SeparableModes<Real, Space>> separable_;
  double tiles_ = 0;
};

}  // namespace lamina::fourier::detail
