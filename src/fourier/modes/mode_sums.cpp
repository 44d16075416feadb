#include "fourier/modes/mode_sums.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "core/instantiate.hpp"

namespace lamina::fourier::detail {

template <class Real>
struct ReadSpectrum {
  KOKKOS_FUNCTION void operator()(Index wave) const {
    const Kokkos::complex<double> value = spectrum.mode_of(waves[wave]);
    for (Index i = members.first_of(wave); i < members.first_of(wave + 1); ++i) {
      const Member member = members[i];
      targets.store(member.mode,
                    members.rotated(member.mode, member.sign[0] < 0 ? Kokkos::conj(value) : value));
    }
  }

  SpreadSpectrum<Real> spectrum;
  const Wave<Real>* waves;
  Members members;
  ModeTargets<Real> targets;
};

template <class Real, class Space>
ModeSums<Real, Space>::ModeSums(Arena<Space>& arena, const ModeList& modes,
                                const DistinctWaves<Real, Space>& waves, const PlanOptions& options,
                                const typename Grid<Real, Space>::Memory& memory)
    : options_(options),
      waves_(waves),
      direct_(arena, waves),
      grid_(Grid<Real, Space>::if_useful(
          modes, waves.survey(), Direction::to_spectrum,
          Costs<Real, Space>::direct_modes.pair * static_cast<double>(waves.size()), options,
          memory)) {
  using Separable = SeparableModes<Real, Space>;
  // A slot serves at most four distinct waves.
  const Index fewest_tiles = std::max<Index>(
      team_size<Space> / 2, waves.size() / (4 * Separable::limits.width * Separable::limits.depth));
  if (!modes.box_bound || !options.allows(Method::separable) ||
      !is_worth(static_cast<double>(fewest_tiles)))
    return;
  const std::optional<TileLayout> layout = cover_with_tiles(modes, Separable::limits, waves.size());
  if (!layout || !is_worth(Separable::paid_tiles(*layout))) return;
  tiles_ = Separable::paid_tiles(*layout);
  separable_.emplace(arena, *layout, waves.membership());
}

template <class Real, class Space>
bool ModeSums<Real, Space>::is_worth(double tiles) const {
  // A smaller gain, or one for fewer particles, does not pay for the tiles' memory and set-up.
  for (Index particles = 1000; particles < Index{1} << 31; particles *= 2) {
    const double rival = std::min(cost(Method::direct, particles), cost(Method::grid, particles));
    if (Costs<Real, Space>::separable_modes.of(particles, tiles) < 0.9 * rival) return true;
  }
  return options_.forced.has_value();
}

template <class Real, class Space>
double ModeSums<Real, Space>::cost(Method method, Index particles) const {
  if (method == Method::direct)
    return Costs<Real, Space>::direct_modes.of(particles, static_cast<double>(waves_.size()));
  if (method == Method::grid) return grid_ ? grid_->cost(particles) : HUGE_VAL;
  return separable_ && particles > 0 ? Costs<Real, Space>::separable_modes.of(particles, tiles_)
                                     : HUGE_VAL;
}

template <class Real, class Space>
Method ModeSums<Real, Space>::method(Index particles) const {
  if (options_.forced)
    return std::isfinite(cost(*options_.forced, particles)) ? *options_.forced : Method::direct;
  if (particles <= few_particles) return Method::direct;
  return std::min({Method::direct, Method::separable, Method::grid},
                  [&](Method a, Method b) { return cost(a, particles) < cost(b, particles); });
}

template <class Real, class Space>
void ModeSums<Real, Space>::prepare(const Space& exec, Index particles) {
  if (grid_)
    grid_->prepare(exec, particles, [this](Index count) { return method(count) == Method::grid; });
}

template <class Real, class Space>
void ModeSums<Real, Space>::sum(const Space& exec, const ModeTargets<Real>& targets,
                                const ParticleData<Real>& particles,
                                const ListedWaves<Real>& listed) {
  static const std::string label = "lamina::fourier::read_spectrum";
  const ParticleReader<Real> reader(particles, listed.coordinates());
  const Method chosen = method(reader.count());
  if (grid_ && chosen == Method::grid) {
    prepare(exec, reader.count());
    for_each(label, exec, waves_.size(),
             ReadSpectrum<Real>{grid_->spread_and_transform(exec, reader, listed), waves_.data(),
                                waves_.members(), targets});
  } else if (separable_ && chosen == Method::separable) {
    separable_->sum(exec, targets, reader);
  } else {
    direct_.sum(exec, targets, reader);
  }
}

LAMINA_CLASS_OF_REALS(ModeSums);

}  // namespace lamina::fourier::detail
