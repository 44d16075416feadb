#include "fourier/grid/grid.hpp"

#include <string>

#include "core/instantiate.hpp"
#include "fourier/grid/gather.hpp"
#include "fourier/grid/node_kernels.hpp"

namespace lamina::fourier::detail {

template <class Real, class Space>
std::optional<Grid<Real, Space>> Grid<Real, Space>::if_useful(const ModeList& modes,
                                                              const WaveSurvey& waves,
                                                              Direction direction, double rival,
                                                              const PlanOptions& options,
                                                              const Memory& memory) {
  if (!modes.box_bound || waves.count == 0 || !options.allows(Method::grid) ||
      !Transform<Real, Space>::exists())
    return std::nullopt;
  GridKernels kernels = GridKernels::of<Real, Space>(direction == Direction::to_nodes);
  if (!options.forced && rival <= kernels.least_cost_of_particle()) return std::nullopt;
  return Grid(Ladder(std::move(kernels), Reach(waves), options.ranks), direction,
              options.is_for_one_call, memory);
}

template <class Real, class Space>
Grid<Real, Space>::Grid(Ladder ladder, Direction direction, bool is_for_one_call, Memory memory)
    : ladder_(std::move(ladder)),
      direction_(direction),
      is_for_one_call_(is_for_one_call),
      memory_(std::move(memory)),
      stages_(ladder_.rungs().size()),
      room_(stages_.size()) {}

template <class Real, class Space>
void Grid<Real, Space>::prepare(const Space& exec, Index particles,
                                const std::function<bool(Index)>& is_chosen) {
  // From the largest down, so that the memory grows once.
  for (int rung = ladder_.rung_for(particles); rung >= 0; --rung) {
    const Index most = std::min(particles, ladder_.rungs()[rung].last);
    if (most > room_[rung] && is_chosen(most)) prepare_rung(exec, rung, most);
    if (is_for_one_call_) return;
  }
}

template <class Real, class Space>
void Grid<Real, Space>::prepare_rung(const Space& exec, int rung, Index particles) {
  if (!stages_[rung]) {
    auto [shape, window] = ladder_.fit(ladder_.rungs()[rung]);
    const Extents& largest = ladder_.reach().largest;
    std::vector<double> inverses;
    for (int i = 0; i < 3; ++i) {
      for (int n = 0; n <= largest[i]; ++n)
        inverses.push_back(1 / window.response(1.0 * n / shape.size[i]));
    }
    const std::vector<ForceWave<Real>> zeros(
        direction_ == Direction::to_nodes
            ? LongWaves<Real>::count_within(ladder_.long_wave_reach(shape.size))
            : 0);
    stages_[rung] = std::make_shared<Stage>(Stage{shape,
                                                  std::move(window),
                                                  {shape.size, largest, direction_},
                                                  {"lamina::fourier::responses", exec, inverses},
                                                  {"lamina::fourier::long_waves", exec, zeros}});
  }
  const Stage& stage = *stages_[rung];
  // Room to spare once the count has grown, so that one that drifts soon stops allocating.
  const Index room = room_[rung] > 0 ? particles + particles / 8 : particles;
  const bool is_forward = direction_ == Direction::to_spectrum;
  const Index sum_reals =
      is_forward ? volume_of(stage.shape.size) * Index{sizeof(std::uint64_t) / sizeof(Real)} : 0;
  memory_->reserve(exec, stage.shape, room,
                   std::max(stage.spectrum_reals(), sum_reals) + wide_bytes,
                   stage.transform.work_bytes);
  if (!is_forward) memory_->places.reserve("lamina::fourier::places", exec, room);
  room_[rung] = room;
}

template <class Real, class Space>
HalfSpectrum<Real> Grid<Real, Space>::spectrum_of(const Stage& stage) const {
  const Reach& reach = ladder_.reach();
  const double* along_x = stage.inverse_responses.data();
  const double* along_y = along_x + reach.largest[0] + 1;
  return {reinterpret_cast<Kokkos::complex<Real>*>(memory_->spectrum.data()),
          stage.shape.size,
          reach.axes,
          stage.transform.pitch,
          {along_x, along_y, along_y + reach.largest[1] + 1}};
}

template <class Real, class Space>
BinMap Grid<Real, Space>::map_for(const GridShape& shape, const ListedWaves<Real>& waves) const {
  const PhaseCoordinates<double> exact("lamina::fourier", waves.box(), waves.list());
  BinMap map{};
  for (int i = 0; i < 3; ++i) {
    const int axis = ladder_.reach().axes[i];
    std::copy_n(exact.from_position[axis], 3, map.to_fraction[i]);
    // The map adds half a turn. The rest puts the middle of a particle's window at the particle.
    map.to_fraction[i][3] =
        exact.at_zero[axis] - 0.5 - (shape.option.width - 2) / (2.0 * shape.size[i]);
    map.size[i] = shape.size[i];
    map.bin_size[i] = shape.option.bin[i];
    map.per_bin[i] = (1 - 0x1p-48) / shape.option.bin[i];
    map.bins[i] = shape.bins()[i];
  }
  return map;
}

template <class Real, class Space>
BinnedParticles<Real, Space> Grid<Real, Space>::bin(const Space& exec, const GridShape& shape,
                                                    const ParticleReader<Real>& reader,
                                                    const ListedWaves<Real>& waves) const {
  static const std::string count_label = "lamina::fourier::count_in_bins";
  static const std::string share_label = "lamina::fourier::share_out_room";
  static const std::string place_label = "lamina::fourier::place_in_bins";
  using Base = Binning<Real, Space>;
  constexpr int threads = Base::threads;
  const GridMemory<Real, Space>& memory = *memory_;
  const auto bins = static_cast<int>(volume_of(shape.bins()));
  const Index span = Base::span_for(bins);
  const Base base{.reader = reader,
                  .map = map_for(shape, waves),
                  .span = span,
                  .teams = static_cast<int>(ceil_div(reader.count(), span)),
                  .bins = bins,
                  .scratch_bins = Base::counts_in_scratch(bins) ? bins : 0,
                  .counts = memory.counts.data(),
                  .starts = memory.starts.data(),
                  .team_offsets = memory.team_offsets.data(),
                  .squares = memory.squares.data(),
                  .tally = memory.tally.data(),
                  .census = memory.census.data()};
  const CountParticles<Real, Space> count{base};
  for_each_team<threads, 4>(count_label, exec, {base.teams, threads, count.scratch()}, count);
  using Share = ShareOutRoom<Real, Space>;
  for_each_team<threads>(
      share_label, exec, {ceil_div(bins, Share::bins_per_team), threads, Share::scratch},
      Share{base, memory.chunks.data(), shape.chunk_for(reader.count()), shape.bins_around_node()});
  const PlaceParticles<Real, Space> place{
      base, memory.binned.data(),
      direction_ == Direction::to_nodes ? memory.places.data() : nullptr};
  for_each_team<threads, 4>(place_label, exec, {base.teams, threads, place.scratch()}, place);
  return {memory.binned.data(),
          memory.chunks.data(),
          memory.census.data(),
          BinnedParticles<Real, Space>::teams_for(shape, reader.count()),
          {Divisor(shape.size[0]), Divisor(shape.size[1]), Divisor(shape.size[2])},
          {Divisor(shape.bins()[0]), Divisor(shape.bins()[1])}};
}

template <class Real, class Space>
SpreadSpectrum<Real> Grid<Real, Space>::spread_and_transform(const Space& exec,
                                                             const ParticleReader<Real>& reader,
                                                             const ListedWaves<Real>& waves) const {
  const Stage& stage = stage_for(reader.count());
  const GridMemory<Real, Space>& memory = *memory_;
  const Index node_count = volume_of(stage.shape.size);
  const NodeSums sums{reinterpret_cast<std::uint64_t*>(memory.spectrum.data()),
                      reinterpret_cast<std::uint64_t*>(memory.nodes.data()), memory.locks.data()};
  const auto binned = bin(exec, stage.shape, reader, waves);
  for_each_pair(exec, node_count, ClearSums{sums, binned.census});
  spread<Real>(exec, sums, binned, stage.shape, stage.window);
  for_each_pair(exec, node_count, RoundSums<Real>{memory.nodes.data(), sums, binned.census});
  stage.transform.run(exec, memory.nodes.data(), memory.spectrum.data(), memory.work.data());
  return {spectrum_of(stage), binned.census, std::ldexp(1, -stage.shape.fraction_bits)};
}

template <class Real, class Space>
HalfSpectrum<Real> Grid<Real, Space>::cleared_spectrum(const Space& exec, Index particles) const {
  const Stage& stage = stage_for(particles);
  const Index words = stage.spectrum_reals() * Index{sizeof(Real)} / Index{sizeof(std::uint64_t)};
  for_each_pair(
      exec, words,
      ClearSums{{reinterpret_cast<std::uint64_t*>(memory_->spectrum.data()), nullptr, nullptr},
                nullptr});
  return spectrum_of(stage);
}

template <class Real, class Space>
LongWaves<Real> Grid<Real, Space>::long_waves(Index particles) const {
  const Stage& stage = stage_for(particles);
  return {stage.long_waves.data(), static_cast<int>(stage.long_waves.size()),
          ladder_.long_wave_reach(stage.shape.size)};
}

template <class Real, class Space>
Gathered<Real> Grid<Real, Space>::transform_and_gather(const Space& exec,
                                                       const ParticleReader<Real>& reader,
                                                       const ListedWaves<Real>& waves) const {
  const Stage& stage = stage_for(reader.count());
  const GridMemory<Real, Space>& memory = *memory_;
  stage.transform.run(exec, memory.nodes.data(), memory.spectrum.data(), memory.work.data());
  gather<Real>(exec, bin(exec, stage.shape, reader, waves), memory.nodes.data(), stage.shape,
               stage.window);
  Gathered<Real> gathered{memory.binned.data(), memory.places.data(), {}};
  for (int i = 0; i < 3; ++i) {
    const bool has_waves = ladder_.reach().largest[i] > 0;
    gathered.to_fractional[ladder_.reach().axes[i]][i] =
        has_waves ? static_cast<Real>(stage.shape.size[i]) : 0;
  }
  return gathered;
}

LAMINA_CLASS_OF_REALS(Grid);

}  // namespace lamina::fourier::detail
