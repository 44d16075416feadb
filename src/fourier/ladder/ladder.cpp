#include "fourier/ladder/ladder.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

namespace lamina::fourier::detail {

namespace {

/// Particles and nodes are counted in ints.
constexpr Index most_in_int = std::numeric_limits<int>::max();

/// The fit is ill-conditioned below this.
constexpr double narrowest_band = 0.01;

/// The next multiple of 4 that both FFT libraries are quick at.
int quick_size(double least) {
  for (int size = 4 * static_cast<int>(std::ceil(least / 4 - 1e-9));; size += 4) {
    int rest = size % 7 == 0 ? size / 7 : size;
    for (const int factor : {2, 3, 5}) {
      while (rest % factor == 0) rest /= factor;
    }
    if (rest == 1) return size;
  }
}

}  // namespace

Reach::Reach(const WaveSurvey& survey) : waves(survey.count) {
  const Vector& by_axis = survey.largest;
  // Lists run fastest along their last index. An axis with no wave along it has one node, and is
  // least in the way as y.
  if (by_axis[axes[0]] == 0) std::swap(axes[0], axes[by_axis[axes[1]] > 0 ? 1 : 2]);
  if (by_axis[axes[2]] == 0) std::swap(axes[1], axes[2]);
  for (int i = 0; i < 3; ++i)
    largest[i] = static_cast<int>(std::min<double>(by_axis[axes[i]], most_in_int));
  for (const Vector& wave : survey.sample)
    sample.push_back({wave[axes[0]], wave[axes[1]], wave[axes[2]]});
}

Extents GridShape::bins() const {
  return {ceil_div(size[0], option.bin[0]), ceil_div(size[1], option.bin[1]),
          ceil_div(size[2], option.bin[2])};
}

int GridShape::chunk_for(Index particles) const {
  return static_cast<int>(
      std::clamp<Index>(ceil_div(particles, option.busy_chunks), chunk / 8, chunk));
}

Index GridShape::most_chunks(Index particles) const {
  const Index full_chunks =
      std::max(particles / chunk, std::min<Index>(particles / (chunk / 8), option.busy_chunks));
  return std::min(particles, volume_of(bins()) + full_chunks);
}

double GridShape::bins_around_node() const {
  double count = 1;
  for (int i = 0; i < 3; ++i) {
    // The last bin may be short, and a short axis meets a window more than once.
    count *= std::min(bins()[i], ceil_div(option.width - 1, option.bin[i]) + 2) *
             ceil_div(option.width, size[i]);
  }
  return count;
}

double GridKernels::cost(const GridShape& shape, Index particles) const {
  const auto count = static_cast<double>(particles);
  const auto bins = static_cast<double>(volume_of(shape.bins()));
  const double chunks = -bins * std::expm1(-count / bins) + count / shape.chunk_for(particles);
  const double scatter = costs.scatter * std::min(1.0, bins / 4096) * std::min(1.0, count / 4e6);
  return costs.call + costs.node * static_cast<double>(volume_of(shape.size)) +
         count * (costs.particle + scatter + costs.term * shape.option.terms) +
         costs.tile_node * chunks * shape.option.tile_nodes;
}

Ladder::Ladder(GridKernels kernels, Reach reach, int ranks)
    : kernels_(std::move(kernels)), reach_(std::move(reach)), ranks_(ranks) {
  std::vector<double> quiet_bands;
  quiet_bands.reserve(kernels_.options.size());
  for (const WidthOption& option : kernels_.options)
    quiet_bands.push_back(widest_quiet_band(option.width));
  // From the top down, as a shape is accurate enough for all smaller counts.
  for (too_few_ = most_in_int; too_few_ > 0; too_few_ /= 2) {
    const Index last = too_few_;
    const Index most_nodes =
        std::min(most_in_int, (Index{1} << 26) + 128 * reach_.waves + 32 * last);
    const auto cost_of = [&](const GridShape& shape) {
      return volume_of(shape.size) > most_nodes ? HUGE_VAL : kernels_.cost(shape, last - last / 4);
    };
    std::optional<GridShape> best;
    for (std::size_t i = 0; i < quiet_bands.size(); ++i) {
      const WidthOption& option = kernels_.options[i];
      const Extents size = size_for(std::min(
          quiet_bands[i], Window::band_for(option.width, allowed_error(last), kernels_.of_forces)));
      const GridShape shape{size, option, kernels_.fraction_bits, kernels_.chunk};
      if (size[0] > 0 && cost_of(shape) < (best ? cost_of(*best) : HUGE_VAL)) best = shape;
    }
    if (!best) break;
    // Each rung costs a plan of the FFT library, so a new one must gain something.
    if (rungs_.empty() || cost_of(rungs_.back().shape) > 1.05 * cost_of(*best))
      rungs_.push_back({last, *best, allowed_error(last)});
  }
  std::reverse(rungs_.begin(), rungs_.end());
}

int Ladder::rung_for(Index particles) const {
  const auto found =
      std::ranges::find_if(rungs_, [&](const Rung& rung) { return particles <= rung.last; });
  return particles <= too_few_ || found == rungs_.end() ? -1
                                                        : static_cast<int>(found - rungs_.begin());
}

double Ladder::cost(Index particles) const {
  const int rung = rung_for(particles);
  return rung < 0 ? HUGE_VAL : kernels_.cost(rungs_[rung].shape, particles);
}

std::pair<GridShape, Window> Ladder::fit(const Rung& rung) const {
  const WidthOption& option = rung.shape.option;
  for (Extents size = rung.shape.size;;) {
    const double band = band_of(size);
    Window window({option.width, kernels_.degree, band, kernels_.of_forces});
    if (window.error() <= rung.allowed_error) return {shape_of(option, size), std::move(window)};
    size = size_for(0.99 * band);
    require(size[0] > 0 && band > narrowest_band, "lamina::fourier", "the largest Miller index",
            reach_.largest[0], "no grid is accurate enough for it");
  }
}

Extents Ladder::long_wave_reach(const Extents& size) const {
  Extents indices{};
  for (int i = 0; i < 3; ++i)
    indices[reach_.axes[i]] = static_cast<int>(size[i] * rounding() / (0.33 * tolerance()));
  return indices;
}

double Ladder::tolerance() const {
  if (!kernels_.is_float) return 3e-12;
  return std::max({reach_.largest[0], reach_.largest[1], reach_.largest[2]}) <= 32 ? 2e-5 : 4e-5;
}

double Ladder::allowed_error(Index particles) const {
  if (kernels_.of_forces) return 0.9 * tolerance();
  // Three axes err, and rounding needs its share. A cubic crystal has three first Bragg peaks,
  // which stand against the norm √(K N). Beyond a factor of 200 the precision has no digits left.
  const double crystal =
      std::sqrt(3.0 * ranks_ * static_cast<double>(particles) / static_cast<double>(reach_.waves));
  return tolerance() / std::clamp(crystal, 2.9, 200.0);
}

Extents Ladder::size_for(double band) const {
  Extents size{4, 1, 1};
  double nodes = 1;
  for (int i = 0; i < 3; ++i) {
    if (reach_.largest[i] / band > 1 << 24) return {};
    if (reach_.largest[i] > 0) size[i] = quick_size(reach_.largest[i] / band);
    nodes *= size[i];
  }
  return nodes > most_in_int ? Extents{} : size;
}

double Ladder::band_of(const Extents& size) const {
  double band = narrowest_band;
  for (int i = 0; i < 3; ++i) band = std::max(band, 1.0 * reach_.largest[i] / size[i]);
  return band;
}

int Ladder::bits_needed(int width, const Extents& size) const {
  const double band = band_of(size);
  const auto gain = [&](const auto& wave) {
    double product = 1;
    for (int i = 0; i < 3; ++i) product *= Window::gain(width, band, 1.0 * wave[i] / size[i]);
    return product;
  };
  if (kernels_.of_forces) {
    return rounding() * gain(reach_.largest) <= 0.4 * tolerance() ? 0 : kernels_.extra_bits + 1;
  }
  double mean_square = 0;
  for (const Vector& wave : reach_.sample)
    mean_square += std::pow(gain(wave), 2) / std::ssize(reach_.sample);
  // Each term is rounded to its last bit, and the weights along an axis add up to 0.82 √width.
  const double noise =
      unit_over_rms * std::ldexp(1, -kernels_.fraction_bits) / std::sqrt(12) / std::pow(0.82, 3);
  const double excess =
      noise / tolerance() * std::max(std::sqrt(mean_square) / 0.55, gain(reach_.largest) / 5);
  return std::max(0, static_cast<int>(std::ceil(std::log2(excess))));
}

double Ladder::widest_quiet_band(int width) const {
  double band = 0.4;
  for (Extents size = size_for(band); size[0] > 0 && bits_needed(width, size) > kernels_.extra_bits;
       size = size_for(band))
    band = 0.96 * band_of(size);
  return band;
}

GridShape Ladder::shape_of(const WidthOption& option, const Extents& size) const {
  const int extra = std::min(bits_needed(option.width, size), kernels_.extra_bits);
  return {size, option, kernels_.fraction_bits + extra, kernels_.chunk >> extra};
}

}  // namespace lamina::fourier::detail
