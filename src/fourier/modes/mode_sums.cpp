#include "fourier/modes/mode_sums.hpp"

namespace lamina::fourier::detail {

template <class Real, class Space>
ModeSums<Real, Space>::ModeSums(const Space& exec, const ModeList& modes)
    : direct_(exec, distinct_waves(modes)) {
  using Separable = SeparableModes<Real, Space>;
  if (!modes.box_bound) return;
  const auto direct_cost = static_cast<double>(direct_.wave_count());
  const std::optional<TileLayout> layout = cover_with_tiles(
      modes, Separable::limits, static_cast<Index>(direct_cost / Separable::tile_cost));
  const double saving = layout ? direct_cost - Separable::cost(*layout) : 0;
  if (!layout || saving < 1) return;
  separable_.emplace(exec, *layout);
  separable_from_ = 1 + static_cast<Index>(Traits<Real, Space>::tiling_cost / saving);
}

template <class Real, class Space>
void ModeSums<Real, Space>::sum(const Space& exec, const ModeTargets<Real>& targets,
                                const ParticleData<Real>& particles,
                                const Frame<Real>& frame) const {
  const ParticleReader<Real> reader(particles, frame);
  if (separable_ && method(reader.count()) == Method::separable) {
    separable_->sum(exec, targets, reader);
  } else {
    direct_.sum(exec, targets, reader);
  }
}

#define LAMINA_INSTANTIATE(Space)        \
  template class ModeSums<float, Space>; \
  template class ModeSums<double, Space>;
LAMINA_FOR_EACH_SPACE(LAMINA_INSTANTIATE)
#undef LAMINA_INSTANTIATE

}  // namespace lamina::fourier::detail
