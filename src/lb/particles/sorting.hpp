// Puts many points roughly in the order of their nodes, so that neighbours share what they read.
// The order differs from run to run, and no result depends on it.
#pragma once

#include <bit>

#include "core/launch.hpp"
#include "lb/particles/point_reader.hpp"

namespace lamina::lb::detail {

struct PlaceInBin {
  std::int32_t bin, rank;
};

struct CountInBins {
  PointReader points;
  Stencil stencil;
  int shift;
  std::int32_t* counts;
  PlaceInBin* places;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const Vector<double> position = points.position(i);
    std::int32_t bin = 0;
    if (Stencil::reaches(position)) {
      const Vector<Index> node = stencil.corner(position, 0).node;
      if (stencil.is_in_block(node))
        bin = static_cast<std::int32_t>(stencil.slot(stencil.in_block(node)) >> shift);
    }
    places[i] = {bin, Kokkos::atomic_fetch_add(counts + bin, 1)};
  }
};

struct StartBins {
  std::int32_t* counts;
  std::int32_t* starts;

  KOKKOS_FUNCTION void operator()(int bin, std::int32_t& before, bool is_final) const {
    if (is_final) starts[bin] = before;
    before += counts[bin];
  }
};

struct PlaceInOrder {
  PointReader points;
  const std::int32_t* starts;
  const PlaceInBin* places;
  PointData* sorted;

  KOKKOS_FUNCTION void operator()(Index i) const {
    sorted[starts[places[i].bin] + places[i].rank] = points(i);
  }
};

template <class Space>
class PointSorter {
 public:
  /// The same points, sorted if that pays.
  PointReader arrange(const Space& exec, PointReader points, const Stencil& stencil, Index slots) {
    if (points.count < Tuning<Space>::sorts_from_points || slots < Tuning<Space>::sorts_from_slots)
      return points;
    const std::string label = "lamina::lb::sort_points";
    counts_.reserve(label, exec, bins);
    starts_.reserve(label, exec, bins);
    places_.reserve_with_slack(label, exec, points.count);
    sorted_.reserve_with_slack(label, exec, points.count);
    counts_.set_zero(exec);
    const auto shift =
        static_cast<int>(std::bit_width(static_cast<std::uint64_t>(slots - 1) / bins));
    for_each(label, exec, points.count,
             CountInBins{points, stencil, shift, counts_.data(), places_.data()});
    Kokkos::parallel_scan(label, Kokkos::RangePolicy<Space>(exec, 0, bins),
                          StartBins{counts_.data(), starts_.data()});
    for_each(label, exec, points.count,
             PlaceInOrder{points, starts_.data(), places_.data(), sorted_.data()});
    points.sorted = sorted_.data();
    return points;
  }

  Index bytes() const {
    return counts_.bytes() + starts_.bytes() + places_.bytes() + sorted_.bytes();
  }

 private:
  static constexpr int bins = 1 << 14;

  DeviceArray<std::int32_t, Space> counts_, starts_;
  DeviceArray<PlaceInBin, Space> places_;
  DeviceArray<PointData, Space> sorted_;
};

}  // namespace lamina::lb::detail
