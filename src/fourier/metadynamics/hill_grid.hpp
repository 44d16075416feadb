#pragma once

#include <vector>

#include <lamina/fourier/plan.hpp>

#include "core/device_array.hpp"
#include "core/ranks/agreement.hpp"
#include "fourier/metadynamics/bias_grid.hpp"

namespace lamina::fourier::detail {

/// What is behind a Metadynamics. Its calls neither check nor communicate.
template <class Space>
class HillGrid {
 public:
  /// The options have their defaults filled in.
  HillGrid(const Space& exec, const MetadynamicsOptions& its_options);

  /// Among the checks of a step: makes room for its hill.
  void prepare_step(const Space& exec, SharedArguments& shared);
  /// Adds a hill if one is due, and then finds the slope, and the energy unless that is null.
  template <class Real>
  void step(const Space& exec, const Step& step, Real* energy) {
    launch_step(exec, step, energy, sizeof(Real) == sizeof(float));
  }

  BiasGrid grid() const;
  std::vector<BiasValue> read_values(const Space& exec) const;
  /// One for each step that was due to add a hill; its height is 0 if s was outside the grid.
  std::vector<Hill> read_records(const Space& exec) const;
  Index records() const { return records_; }
  void assign(const Space& exec, const std::vector<BiasValue>& values,
              const std::vector<Hill>& records, Index steps_so_far);

  const MetadynamicsOptions options;
  bool is_frozen = false;
  Index steps = 0;

 private:
  /// Records are kept in pages, so that none has to move while kernels are queued.
  static constexpr Index page_records = 1 << 16;

  void launch_step(const Space& exec, const Step& step, void* energy, bool is_float);

  DeviceArray<BiasValue, Space> values_;
  std::vector<DeviceArray<Hill, Space>> pages_;
  Index records_ = 0;
};

}  // namespace lamina::fourier::detail
