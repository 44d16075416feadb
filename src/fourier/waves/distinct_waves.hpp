// The layouts of mode_layout.hpp in the memory of the kernels.
#pragma once

#include <vector>

#include "core/device_array.hpp"
#include "fourier/waves/mode_layout.hpp"
#include "fourier/waves/phase_coordinates.hpp"

namespace lamina::fourier::detail {

/// A Membership, as kernels see it.
struct Members {
  const Member* list;
  const Index* first;
};

template <class Space>
class DeviceMembership {
 public:
  DeviceMembership(const Space& exec, const Membership& membership)
      : list_("lamina::fourier::members", exec, membership.members),
        first_("lamina::fourier::slots", exec, membership.first) {}

  Members members() const { return {list_.data(), first_.data()}; }

 private:
  DeviceArray<Member, Space> list_;
  DeviceArray<Index, Space> first_;
};

/// What the direct methods sum over. Copies share the memory.
template <class Real, class Space>
class DistinctWaves {
 public:
  DistinctWaves(const Space& exec, const ModeList& modes)
      : DistinctWaves(exec, distinct_waves(modes)) {}

  Index size() const { return waves_.size(); }
  const Wave<Real>* data() const { return waves_.data(); }
  Members members() const { return membership_.members(); }

 private:
  DistinctWaves(const Space& exec, const WaveLayout& layout)
      : waves_("lamina::fourier::waves", exec, waves_of(layout)),
        membership_(exec, layout.membership) {}

  static std::vector<Wave<Real>> waves_of(const WaveLayout& layout) {
    std::vector<Wave<Real>> waves;
    waves.reserve(layout.waves.size());
    for (const Vector& vector : layout.waves) waves.push_back(to_wave<Real>(vector, 0));
    return waves;
  }

  DeviceArray<Wave<Real>, Space> waves_;
  DeviceMembership<Space> membership_;
};

}  // namespace lamina::fourier::detail
