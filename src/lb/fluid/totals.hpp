// From the sums over a block's planes to what a caller gets, over all ranks.
#pragma once

#include <algorithm>
#include <vector>

#include "lb/fluid/observables.hpp"
#include "lb/grid/checks.hpp"

namespace lamina::lb::detail {

/// Adds up the planes of `all`.
inline std::vector<double> total_of(const std::vector<double>& all) {
  std::vector<double> total(sums::count);
  for (std::size_t at = 0; at < all.size(); ++at) total[at % sums::count] += all[at];
  return total;
}

inline void require_sound(std::string_view function, const std::vector<double>& total, Index step) {
  require<ErrorKind::blow_up>(total[sums::unphysical] == 0, function, "step", step,
                              "the fluid has blown up: ", total[sums::unphysical],
                              " nodes have a density that is not positive or a speed of over 1.4");
  require<ErrorKind::blow_up>(
      std::ranges::all_of(total, [](double x) { return is_finite(x); }), function, "step", step,
      "the fluid has blown up: its populations have overflowed their storage");
}

/// Totals are sums of planes, which should be few enough to add on the host.
inline int axis_for_totals(const Point& extent) {
  constexpr int plenty = 4096;
  return extent[2] <= plenty || extent[2] <= extent[1] ? 2 : 1;
}

/// Over all ranks, after prepare_plane_sums. Throws if the fluid has blown up.
template <class Real, class Space>
std::vector<double> sound_totals(std::string_view function, const Space& exec,
                                 FluidStorage<Real, Space>& storage) {
  std::vector<double> sum =
      total_of(sum_planes(exec, storage, axis_for_totals(storage.geometry.extent)));
  storage.geometry.ranks.communicator().sum(sum);
  require_sound(function, sum, storage.state.step);
  return sum;
}

inline std::array<double, 3> vector_of(const double* sum, double scale, const AxisOrder& axes) {
  return axes.outward(std::array{sum[0] * scale, sum[1] * scale, sum[2] * scale});
}

inline Stress stress_of(const double* sum, double scale, const AxisOrder& axes) {
  Stress stress{};
  for (int a = 0; a < 3; ++a) {
    const int i = axes.axis[a];
    const int j = axes.axis[(a + 1) % 3];
    stress[i][i] = sum[a] * scale;
    stress[i][j] = stress[j][i] = sum[3 + a] * scale;
  }
  return stress;
}

template <class Real, class Space>
Totals totals_of(std::string_view function, const Space& exec, FluidStorage<Real, Space>& storage) {
  const std::vector<double> sum = sound_totals(function, exec, storage);
  const AxisOrder& axes = storage.geometry.axes;
  const double nodes = volume(storage.geometry.size) - sum[sums::solid];
  const double per_unit = 1 / storage.mass_unit;
  return {nodes * storage.state.density + sum[sums::excess] * per_unit,
          vector_of(&sum[sums::momentum], per_unit, axes),
          stress_of(&sum[sums::stress], per_unit / std::max(nodes, 1.0), axes),
          static_cast<Index>(nodes)};
}

template <class Real, class Space>
std::vector<PlaneAverage> plane_averages_of(std::string_view function, const Space& exec,
                                            FluidStorage<Real, Space>& storage, Axis axis) {
  const AxisOrder& axes = storage.geometry.axes;
  const int normal = axes.of_caller(axis);
  const std::vector<double> own = sum_planes(exec, storage, normal);
  std::vector<double> all(storage.geometry.size[normal] * sums::count);
  std::ranges::copy(own, all.begin() + storage.geometry.block.origin[normal] * sums::count);
  storage.geometry.ranks.communicator().sum(all);
  require_sound(function, total_of(all), storage.state.step);

  std::vector<PlaneAverage> averages(all.size() / sums::count);
  for (std::size_t plane = 0; plane < averages.size(); ++plane) {
    const double* sum = &all[plane * sums::count];
    const double nodes =
        volume(storage.geometry.size) / static_cast<double>(averages.size()) - sum[sums::solid];
    const double per_node = 1 / std::max(nodes, 1.0);
    const double per_unit = per_node / storage.mass_unit;
    averages[plane] = {storage.state.density + sum[sums::excess] * per_unit,
                       vector_of(sum + sums::velocity, per_node, axes),
                       stress_of(sum + sums::stress, per_unit, axes), static_cast<Index>(nodes)};
  }
  return averages;
}

}  // namespace lamina::lb::detail
