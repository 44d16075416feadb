#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <lamina/fourier/structure_factor.hpp>

namespace lamina::fourier::detail {

/// Sums are kept in channels of K numbers: the total, then one for each pair of types a ≥ b.
KOKKOS_INLINE_FUNCTION Index pair_channel(Index a, Index b) { return 1 + a * (a + 1) / 2 + b; }

/// The sums over all frames, on the host.
class FrameSums {
 public:
  FrameSums(Index modes, const StructureFactorOptions& options)
      : modes_(modes),
        channels_(pair_channel(options.partial_types, 0)),
        edges_(options.shell_edges),
        shells_(std::max<Index>(0, std::ssize(edges_) - 1)) {
    reset();
  }

  Index size() const { return channels_ * modes_; }
  Index frames() const { return frames_; }

  void reset() {
    frames_ = 0;
    by_mode_.assign(size(), 0);
    by_shell_.assign(channels_ * shells_, 0);
    lengths_.assign(shells_, 0);
    counts_.assign(shells_, 0);
  }

  /// Adds the channels of some frames that had the same box.
  void add(const std::vector<double>& channels, Index frames,
           const std::vector<Vector>& wave_vectors) {
    frames_ += frames;
    for (Index i = 0; i < size(); ++i) by_mode_[i] += channels[i];
    for (Index mode = 0; mode < modes_ && shells_ > 0; ++mode) {
      const Vector& q = wave_vectors[mode];
      const double length = std::sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2]);
      // Vectors of equal length on an edge all go above it, however their lengths round.
      const auto above = std::upper_bound(edges_.begin(), edges_.end(), length * (1 + 1e-12));
      if (above == edges_.begin() || above == edges_.end()) continue;
      const Index shell = above - edges_.begin() - 1;
      counts_[shell] += frames;
      lengths_[shell] += static_cast<double>(frames) * length;
      for (Index channel = 0; channel < channels_; ++channel) {
        by_shell_[channel * shells_ + shell] += channels[channel * modes_ + mode];
      }
    }
  }

  Spectrum means(const char* function, Index channel) const {
    require(frames_ > 0, function, "frames", frames_, "add a frame first");
    Spectrum spectrum{std::vector<double>(modes_), {}};
    for (Index mode = 0; mode < modes_; ++mode) {
      spectrum.values[mode] = by_mode_[channel * modes_ + mode] / static_cast<double>(frames_);
    }
    for (Index i = 0; i < shells_; ++i) {
      Shell& shell = spectrum.shells.emplace_back(Shell{edges_[i], edges_[i + 1], counts_[i]});
      if (shell.count == 0) continue;
      shell.q = lengths_[i] / static_cast<double>(shell.count);
      shell.mean = by_shell_[channel * shells_ + i] / static_cast<double>(shell.count);
    }
    return spectrum;
  }

 private:
  Index modes_;
  Index channels_;
  std::vector<double> edges_;
  Index shells_;
  Index frames_ = 0;
  std::vector<double> by_mode_, by_shell_, lengths_;
  std::vector<Index> counts_;
};

}  // namespace lamina::fourier::detail
