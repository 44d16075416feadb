#pragma once

#include <memory>
#include <optional>

#include "fourier/forces/force_writer.hpp"
#include "fourier/grid/grid.hpp"

namespace lamina::fourier::detail {

template <class Real, class Space>
class DirectForces;

/// One rank's forces. As ModeSums does for modes, it holds the methods and picks one for each call.
template <class Real, class Space>
class ModeForces {
 public:
  /// It uploads the arena.
  ModeForces(Arena<Space>& arena, const ModeList& modes, const DistinctWaves<Real, Space>& waves,
             const PlanOptions& options, const typename Grid<Real, Space>::Memory& memory);
  ~ModeForces();

  Method method(Index particles) const;

  /// Allocates what the forces on this many particles, or fewer, still lack.
  void prepare(const Space& exec, Index particles);

  /// After `prepare`. With null `derivatives` the forces are those of the order parameter.
  void apply(const Space& exec, const ForceRequest<Real>& request,
             const Strided<const Kokkos::complex<Real>, 1>& derivatives,
             const ParticleData<Real>& particles, const ListedWaves<Real>& listed) const;

 private:
  PlanOptions options_;
  DistinctWaves<Real, Space> waves_;
  ForceWriters<Real, Space> writers_;

  std::unique_ptr<DirectForces<Real, Space>> direct_;
  std::optional<Grid<Real, Space>> grid_;
};

}  // namespace lamina::fourier::detail
