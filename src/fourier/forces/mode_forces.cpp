#include "fourier/forces/mode_forces.hpp"

#include <cmath>
#include <string>

#include "core/instantiate.hpp"
#include "fourier/forces/direct_forces.hpp"
#include "fourier/forces/grid_forces.hpp"

namespace lamina::fourier::detail {

template <class Real, class Space>
ModeForces<Real, Space>::ModeForces(Arena<Space>& arena, const ModeList& modes,
                                    const DistinctWaves<Real, Space>& waves,
                                    const PlanOptions& options,
                                    const typename Grid<Real, Space>::Memory& memory)
    : options_(options),
      waves_(waves),
      writers_(arena),

      grid_(Grid<Real, Space>::if_useful(
          modes, waves.survey(), Direction::to_nodes,
          Costs<Real, Space>::direct_forces.pair * static_cast<double>(waves.size()), options,
          memory)) {
  // Long lists mostly serve for modes alone, so their tables wait for the first forces.
  constexpr Index most_waves_up_front = Index{1} << 14;
  if (grid_ && waves.size() > most_waves_up_front) {
    arena.upload();
    return;
  }
  direct_ =
      std::make_unique<DirectForces<Real, Space>>(arena, waves, writers_, !options.is_for_one_call);
}

template <class Real, class Space>
ModeForces<Real, Space>::~ModeForces() = default;

template <class Real, class Space>
Method ModeForces<Real, Space>::method(Index particles) const {
  if (particles <= few_particles && !options_.forced) return Method::direct;
  const double direct = options_.forced ? HUGE_VAL
                                        : Costs<Real, Space>::direct_forces.of(
                                              particles, static_cast<double>(waves_.size()));
  return grid_ && grid_->cost(particles) < direct ? Method::grid : Method::direct;
}

template <class Real, class Space>
void ModeForces<Real, Space>::prepare(const Space& exec, Index particles) {
  if (!direct_ && !(options_.is_for_one_call && method(particles) == Method::grid)) {
    Arena<Space> arena("lamina::fourier::forces", exec);
    direct_ = std::make_unique<DirectForces<Real, Space>>(arena, waves_, writers_, false);
  }
  if (grid_)
    grid_->prepare(exec, particles, [this](Index count) { return method(count) == Method::grid; });
}

template <class Real, class Space>
void ModeForces<Real, Space>::apply(const Space& exec, const ForceRequest<Real>& request,
                                    const Strided<const Kokkos::complex<Real>, 1>& derivatives,
                                    const ParticleData<Real>& particles,
                                    const ListedWaves<Real>& listed) const {
  static const std::string fill_label = "lamina::fourier::fill_spectrum";
  static const std::string write_label = "lamina::fourier::write_gathered";
  const ParticleReader<Real> reader(particles, listed.coordinates());
  if (!grid_ || method(reader.count()) == Method::direct)
    return direct_->apply(exec, request, derivatives, reader);

  const LongWaves<Real> long_waves = grid_->long_waves(reader.count());
  for_each(fill_label, exec, waves_.size(),
           FillSpectrum<Real>{grid_->cleared_spectrum(exec, reader.count()), long_waves,
                              waves_.data(), waves_.members(), derivatives});
  using Writer = ForceWriter<Real, Space>;
  const WriteGathered<Real, Space> write{writers_.writer(request, reader),
                                         grid_->transform_and_gather(exec, reader, listed),
                                         long_waves};
  for_each_team<Writer::threads, Writer::resident>(
      write_label, exec, {write.writer.slicing.slices, Writer::threads, write.writer.scratch()},
      write);
}

LAMINA_CLASS_OF_REALS(ModeForces);

}  // namespace lamina::fourier::detail
