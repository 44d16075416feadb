// Sweeps that stream the populations in without storing them, and look at their moments.
#include <algorithm>
#include <utility>

#include "lb/fluid/thermal_noise.hpp"
#include "lb/storage/storage.hpp"
#include "lb/sweep/interleaved_store.hpp"
#include "reduce/ordered_sum.hpp"

namespace lamina::lb::detail {
namespace {

/// The stress of nodes that have streamed, with its random part.
template <class Real, class Medium, class Run, class Nodes>
KOKKOS_FORCEINLINE_FUNCTION auto stress_at(const Medium& medium, const ThermalNoise<Real>& noise,
                                           const Run& run, const Nodes& nodes) {
  auto stress = viscous_stress(nodes.f, nodes.moments, nodes.force, medium.rate.even);
  noise.add_random_stress(run, nodes.links.y, nodes.links.z, nodes.moments.density, stress);
  return stress;
}

template <class Real, class Medium>
struct ReadFields {
  Medium medium;
  ThermalNoise<Real> noise;
  Hydrodynamics<Real> fields;
  Real inverse_unit;

  template <class Run>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Run& run, int y, int z) const {
    const auto nodes = medium.stream(run, y, z, noise);
    if (fields.density.data != nullptr) {
      fields.density.store(run, y, z, {nodes.moments.density * inverse_unit});
    }
    if (fields.velocity.data != nullptr) fields.velocity.store(run, y, z, nodes.moments.velocity);
    if (fields.stress.data != nullptr) {
      const auto stress = stress_at(medium, noise, run, nodes);
      Kokkos::Array<typename Run::Value, 9> flat;
      LAMINA_UNROLL
      for (int k = 0; k < 9; ++k) flat[k] = stress[k / 3][k % 3] * inverse_unit;
      fields.stress.store(run, y, z, flat);
    }
  }
};

/// Each plane's runs are dealt out to `workers` threads, whose partial sums are then added.
/// The shares depend on the block alone, so the result does not depend on the number of threads.
template <class Real, class Run, class Medium>
struct SumShares {
  Medium medium;
  ThermalNoise<Real> noise;
  /// As [plane][quantity][worker].
  double* partial;
  /// The planes' normal.
  int axis;
  /// Planes, or along x runs of planes.
  int groups;
  int workers;
  /// A plane's runs, and those of worker w: `share` of them, from w * spacing, `stride` apart.
  Numbering numbering;
  Index runs;
  Index share;
  Index spacing;
  Index stride;

  using Lanes = double[sums::count][Run::width];

  KOKKOS_FORCEINLINE_FUNCTION void add(Lanes& sum, const Run& run, int y, int z) const {
    const auto nodes = medium.stream(run, y, z, noise);
    const auto& m = nodes.moments;
    const auto stress = stress_at(medium, noise, run, nodes);
    Kokkos::Array<typename Run::Value, sums::count> terms{};
    terms[sums::excess] = m.excess;
    typename Run::Value speed_squared{};
    LAMINA_UNROLL
    for (int a = 0; a < 3; ++a) {
      terms[sums::momentum + a] = m.momentum[a];
      terms[sums::velocity + a] = m.velocity[a];
      terms[sums::stress + a] = stress[a][a];
      terms[sums::stress + 3 + a] = stress[a][(a + 1) % 3];
      speed_squared += m.velocity[a] * m.velocity[a];
    }
    // No population is faster than sqrt(2), so a faster node has negative ones. NaN fails too.
    const typename Run::Value zero{};
    terms[sums::unphysical] = m.density > 0 && speed_squared < 2 ? zero : zero + 1;
    LAMINA_UNROLL
    for (int k = 0; k < sums::count; ++k) {
      Real term[Run::width];
      store_pack(term, run.pad(terms[k], 0));
#pragma omp simd
      for (int lane = 0; lane < Run::width; ++lane) sum[k][lane] += term[lane];
    }
  }

  KOKKOS_FUNCTION void operator()(Index item) const {
    // Neighbouring threads take neighbouring runs of a row.
    const auto number = static_cast<int>(item);
    const int group = axis == 0 ? number % groups : number / workers;
    const int worker = axis == 0 ? number / groups : number % workers;
    Lanes sum = {};
    Index next = worker * spacing;
    for (Index done = 0; done < share && next < runs; ++done, next += stride) {
      Point at = numbering(static_cast<int>(next));
      LAMINA_UNROLL
      for (int a = 0; a < 3; ++a) at[a] += a == axis ? group : 0;
      add(sum, run_at<Run>(at[0], medium.lattice.size[0]), at[1], at[2]);
    }

    const Run planes = axis == 0 ? run_at<Run>(group, medium.lattice.size[0]) : Run{group, 1};
    LAMINA_UNROLL
    for (int k = 0; k < sums::count; ++k) {
      for (int lane = 1; axis != 0 && lane < Run::width; ++lane) sum[k][0] += sum[k][lane];
      for (int lane = 0; lane < Run::width && lane < planes.count; ++lane) {
        partial[offset(worker, k, planes.x + lane, workers, sums::count)] = sum[k][lane];
      }
    }
  }
};

struct PartialSum {
  KOKKOS_FUNCTION double operator()(Index result, Index worker) const {
    return partial[result * workers + worker];
  }
  const double* partial;
  int workers;
};

/// How the planes normal to an axis are shared out.
struct PlaneShares {
  /// The runs of one plane along each axis, and their product.
  Point count;
  Index runs;
  int groups;
  int workers;
  Index results;

  Index scratch() const { return results * (workers + 1); }
};

template <class Real, class Space>
PlaneShares share_planes(const Geometry& geometry, int axis) {
  using Traits = Backend<Space>;
  const int planes = geometry.extent[axis];
  Point count = whole<RunOf<Real, Space>>(geometry.extent).count;
  const int groups = std::exchange(count[axis], 1);
  const Index runs = Index{count[0]} * count[1] * count[2];
  const auto workers = static_cast<int>(std::clamp<Index>(
      runs / Traits::lb_min_share, 1, ceil_div(Traits::lb_partial_sums, std::max(planes, 1))));
  return {count, runs, groups, workers, Index{planes} * sums::count};
}

/// Calls work(medium) once the face buffers are up to date.
template <class Real, class Space, class Work>
void with_next_streaming(const Space& exec, Solver<Real, Space>& solver, int advancing_axis,
                         const Work& work) {
  solver.start_exchange(exec);
  solver.finish_exchange(exec);
  solver.with_storage([&]<class Stored>(Stored /*stored*/) {
    work(solver.template medium<Stored>(Solver<Real, Space>::Turn::next, advancing_axis));
  });
}

}  // namespace

template <class Real, class Space>
void read_fields(const Space& exec, Solver<Real, Space>& solver,
                 const Hydrodynamics<Real>& fields) {
  auto stride = fields.density.stride;
  if (fields.velocity.data != nullptr) stride = fields.velocity.stride;
  if (fields.stress.data != nullptr) stride = fields.stress.stride;
  const Walk walk(solver.geometry, stride);
  with_next_streaming(exec, solver, walk.axis, [&]<class Medium>(const Medium& medium) {
    sweep_into<Real>("lamina::lb::read_fields", exec, solver.geometry.extent, walk.order,
                     fields.velocity.is_interleaved || fields.stress.is_interleaved,
                     ReadFields<Real, Medium>{medium, ThermalNoise<Real>(solver), fields,
                                              static_cast<Real>(1 / solver.mass_unit)});
  });
}

template <class Real, class Space>
void prepare_plane_sums(const Space& exec, Solver<Real, Space>& solver, int axis) {
  solver.scratch(exec, share_planes<Real, Space>(solver.geometry, axis).scratch());
  Workspace<Space>::prepare(exec);
}

template <class Real, class Space>
std::vector<double> sum_planes(const Space& exec, Solver<Real, Space>& solver, int axis) {
  using Run = RunOf<Real, Space>;
  constexpr bool interleaves = Backend<Space>::is_device;
  const PlaneShares shares = share_planes<Real, Space>(solver.geometry, axis);
  const Index results = shares.results;
  const int workers = shares.workers;
  std::vector<double> totals(results);
  if (solver.is_empty()) return totals;

  const Index share = ceil_div(shares.runs, workers);
  double* total = solver.scratch(exec, shares.scratch());
  double* partial = total + results;

  const int advancing_axis = (axis + 1) % 3;
  with_next_streaming(exec, solver, advancing_axis, [&]<class Medium>(const Medium& medium) {
    for_each<128>("lamina::lb::sum_shares", exec, Index{shares.groups} * workers,
                  SumShares<Real, Run, Medium>{
                      medium, ThermalNoise<Real>(solver), partial, axis, shares.groups, workers,
                      Numbering(shares.count[0], shares.count[1]), shares.runs, share,
                      interleaves ? 1 : share, interleaves ? workers : 1});
  });
  if (workers > 1) {
    ordered_sums("lamina::lb::add_partials", exec, results, workers, PartialSum{partial, workers},
                 StoreInArray<double>{total});
  }
  Kokkos::deep_copy(
      exec, Kokkos::View<double*, Kokkos::HostSpace>(totals.data(), results),
      Kokkos::View<double*, typename Space::memory_space>(workers > 1 ? total : partial, results));
  exec.fence("lamina::lb::sum_planes");
  return totals;
}

#define LAMINA_INSTANTIATE(Real, Space)                                                      \
  template void read_fields(const Space&, Solver<Real, Space>&, const Hydrodynamics<Real>&); \
  template void prepare_plane_sums(const Space&, Solver<Real, Space>&, int);                 \
  template std::vector<double> sum_planes(const Space&, Solver<Real, Space>&, int);
LAMINA_FOR_EACH_SPACE(LAMINA_LB_FOR_EACH_REAL)
#undef LAMINA_INSTANTIATE

}  // namespace lamina::lb::detail
