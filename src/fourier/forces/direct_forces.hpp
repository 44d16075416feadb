#pragma once

#include <string>
#include <vector>

#include "fourier/forces/force_sweep.hpp"

namespace lamina::fourier::detail {

/// Merges the modes of each distinct wave, and picks the sweep that suits the call.
template <class Real, class Space>
class DirectForces {
  using Kernel = TeamForces<Real, Space>;
  using Derivatives = Strided<const Kokkos::complex<Real>, 1>;
  using Table = DeviceArray<ForceWave<Real>, Space>;
  static constexpr int resident = Tuning<Real, Space>::virial_teams;
  static constexpr int light_waves = Tuning<Real, Space>::light_force_waves;

 public:
  DirectForces(const Space& exec, const DistinctWaves<Real, Space>& waves)
      : waves_(waves),
        bias_table_("lamina::fourier::bias_waves", exec, waves.size()),
        derivative_table_("lamina::fourier::derivative_waves", exec, waves.size()),
        busy_(busy_teams(exec, resident)),
        partials_("lamina::fourier::partial_virials", exec, 9 * busy_),
        arrivals_("lamina::fourier::arrivals", exec, std::vector<unsigned>(1)) {
    merge(exec, bias_table_, {});
  }

  void apply(const Space& exec, const ForceRequest<Real>& request, const Derivatives& derivatives,
             const ParticleReader<Real>& reader) const {
    const bool is_general = derivatives.data != nullptr;
    if (is_general) merge(exec, derivative_table_, derivatives);
    launch(exec, {request, (is_general ? derivative_table_ : bias_table_).data(), waves_.size()},
           reader);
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
      const Slicing<Space> slicing(reader.count(), Kernel::full_batch >> split, busy_,
                                   Tuning<Real, Space>::least_batches);
      const Kernel kernel{.reader = reader,
                          .job = job,
                          .slicing = slicing,
                          .split = split,
                          .sums_virials = sums_virials,
                          .packed = packed,
                          .partials = partials_.data(),
                          .arrivals = arrivals_.data()};
      for_each_team<Kernel::threads, resident>(
          label, exec, {slicing.slices, Kernel::threads, kernel.scratch()}, kernel);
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
           (2 * particles << split) <= busy_ * Kernel::full_batch) {
      ++split;
    }
    return split;
  }

  DistinctWaves<Real, Space> waves_;
  Table bias_table_, derivative_table_;
  Index busy_;
  DeviceArray<double, Space> partials_;
  DeviceArray<unsigned, Space> arrivals_;
};

}  // namespace lamina::fourier::detail
