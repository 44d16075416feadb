#include "fourier/modes/mode_sums.hpp"
#include "core/instantiate.hpp"

namespace lamina::fourier::detail {

template <class Real, class Space>
ModeSums<Real, Space>::ModeSums(const Space& exec, const ModeList& modes,
                                const DistinctWaves<Real, Space>& waves)
    : direct_(exec, waves) {
  using Separable = SeparableModes<Real, Space>;
  if (!modes.box_bound) return;
  const auto direct_cost = static_cast<double>(waves.size());
  const std::optional<TileLayout> layout = cover_with_tiles(
      modes, Separable::limits, static_cast<Index>(direct_cost / Separable::tile_cost));
  const double saving = layout ? direct_cost - Separable::cost(*layout) : 0;
  if (!layout || saving < 1) return;
  separable_.emplace(exec, *layout);
  separable_from_ = 1 + static_cast<Index>(Tuning<Real, Space>::tiling_cost / saving);
}

template <class Real, class Space>
void ModeSums<Real, Space>::sum(const Space& exec, const ModeTargets<Real>& targets,
                                const ParticleData<Real>& particles,
                                const PhaseCoordinates<Real>& coordinates) const {
  const ParticleReader<Real> reader(particles, coordinates);
  if (separable_ && method(reader.count()) == Method::separable) {
    separable_->sum(exec, targets, reader);
  } else {
    direct_.sum(exec, targets, reader);
  }
}

LAMINA_CLASS_OF_REALS(ModeSums);

}  // namespace lamina::fourier::detail
