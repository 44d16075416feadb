#pragma once

#include "fourier/grid/spread.hpp"

namespace lamina::fourier::detail {

/// What the modes and the forces of one plan work in, by turns. It only grows.
template <class Real, class Space>
struct GridMemory {
  template <class T>
  using Array = DeviceArray<T, Space>;

  /// `spectrum_reals` and `work_bytes` are those of the shape's transform.
  void reserve(const Space& exec, const GridShape& shape, Index particles, Index spectrum_reals,
               Index work_bytes) {
    using Kernels = Binning<Real, Space>;
    const Index bins = volume_of(shape.bins());
    const Index teams = ceil_div(particles, Kernels::span_for(bins));
    const Index node_count = volume_of(shape.size);
    binned.reserve("lamina::fourier::binned", exec, particles);
    chunks.reserve("lamina::fourier::chunks", exec, shape.most_chunks(particles));
    starts.reserve("lamina::fourier::bin_starts", exec, bins);
    team_offsets.reserve("lamina::fourier::bin_offsets", exec,
                         Kernels::counts_in_scratch(bins) ? teams * bins : 0);
    squares.reserve("lamina::fourier::squares", exec, teams);
    census.reserve("lamina::fourier::census", exec, 1);
    nodes.reserve("lamina::fourier::nodes", exec, node_count);
    spectrum.reserve("lamina::fourier::spectrum", exec, spectrum_reals);
    work.reserve("lamina::fourier::transform", exec, work_bytes);
    if (counts.reserve("lamina::fourier::bin_counts", exec, bins)) counts.set_zero(exec);
    if (tally.reserve("lamina::fourier::tally", exec, 1)) tally.set_zero(exec);
    if (locks.reserve("lamina::fourier::planes", exec,
                      Backend<Space>::is_device ? 0 : shape.size[2]))
      locks.set_zero(exec);
  }

  Array<Binned<Real>> binned;
  Array<Chunk> chunks;
  Array<int> counts, starts, team_offsets, places;
  Array<double> squares;
  Array<Tally> tally;
  Array<Census> census;
  Array<PlaneLock> locks;
  /// While particles are spread, these two hold the upper and the lower NodeSums.
  Array<Real> nodes, spectrum;
  Array<char> work;
};

}  // namespace lamina::fourier::detail
