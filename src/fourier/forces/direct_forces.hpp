#pragma once

#include <string>

#include "fourier/forces/force_sweep.hpp"

namespace lamina::fourier::detail {

/// Merges the modes of each distinct wave, and picks the sweep that suits the call.
template <class Real, class Space>
class DirectForces {
  using Kernel = TeamForces<Real, Space>;
  using Derivatives = Strided<const Kokkos::complex<Real>, 1>;
  using Table = DeviceArray<ForceWave<Real>, Space>;
  static constexpr int resident = ForceWriter<Real, Space>::resident;
  static constexpr int light_waves = Tuning<Real, Space>::light_force_waves;

 public:
  /// It uploads the arena. `keeps_bias` spends a table on saving the order parameter's forces a
  /// launch.
  DirectForces(Arena<Space>& arena, const DistinctWaves<Real, Space>& waves,
               const ForceWriters<Real, Space>& writers, bool keeps_bias)
      : waves_(waves),
        writers_(writers),
        table_(
            arena.template array<ForceWave<Real>>("lamina::fourier::merged_waves", waves.size())),
        bias_table_(arena.template array<ForceWave<Real>>("lamina::fourier::bias_waves",
                                                          keeps_bias ? waves.size() : 0)) {
    arena.upload();
    merge(arena.exec(), bias_table_, {});
  }

  void apply(const Space& exec, const ForceRequest<Real>& request, const Derivatives& derivatives,
             const ParticleReader<Real>& reader) const {
    const bool is_kept = derivatives.data == nullptr && bias_table_.size() > 0;
    if (!is_kept) merge(exec, table_, derivatives);
    launch(exec, {request, (is_kept ? bias_table_ : table_).data(), waves_.size()}, reader);
  }

 private:
  void merge(const Space& exec, const Table& table, const Derivatives& derivatives) const {
    static const std::string label = "lamina::fourier::merge_modes";
    for_each(label, exec, table.size(),
             MergeModes<Real>{table.data(), waves_.data(), waves_.members(), derivatives});
  }

  void launch(const Space& exec, const ForceJob<Real>& job,
              const ParticleReader<Real>& reader) const {
    static const std::string label = "lamina::fourier::forces";
    const int split = split_for(reader.count(), job.wave_count);
    const bool sums_virials = job.sums_virials(reader.coordinates());
    const bool packed = is_packed(job.outputs.forces);
    if (sums_virials || split > 0 || reader.count() == 0) {
      const Kernel kernel{writers_.writer(job, reader, split), job.waves, job.wave_count, split};
      for_each_team<Kernel::threads, resident>(
          label, exec, {kernel.writer.slicing.slices, Kernel::threads, kernel.scratch()}, kernel);
    } else if (packed && job.wave_count < light_waves) {
      StreamForces<Real, Space, true, (light_waves > 0)>{reader, job}.launch(label, exec);
    } else if (packed) {
      StreamForces<Real, Space, true>{reader, job}.launch(label, exec);
    } else {
      StreamForces<Real, Space, false>{reader, job}.launch(label, exec);
    }
  }

  int split_for(Index particles, Index waves) const {
    constexpr int least_waves = 16;
    constexpr int least_owners = 4;
    int split = 0;
    while ((2 * least_owners << split) <= Kernel::threads && (2 * least_waves << split) <= waves &&
           (2 * particles << split) <= writers_.capacity()) {
      ++split;
    }
    return split;
  }

  DistinctWaves<Real, Space> waves_;
  ForceWriters<Real, Space> writers_;
  Table table_, bias_table_;
};

}  // namespace lamina::fourier::detail
